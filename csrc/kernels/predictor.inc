/* See predictor.h. */
#include "links.inc"
#include "text_bag.inc"

/* So many documents are scored together, so that they share the reading of the outputs. */
enum { GROUP = 16 };

static inline fe_span text_from(const fe_texts *texts, const uint8_t *start) {
    const int64_t left = texts->text.bytes + texts->text.length - start;
    const uint8_t *stop = left > 0 ? memchr(start, 0xFF, (size_t)left) : NULL;
    return (fe_span){start, stop ? stop - start : max_i64(left, 0)};
}

static inline fe_span token_at(const fe_texts *texts, int64_t position) {
    const int64_t *bounds = texts->bounds + texts->documents.tokens[position];
    return (fe_span){texts->text.bytes + bounds[0], bounds[1] - bounds[0]};
}

/* As if each token, even an empty one, had a gap on both sides. */
static inline int64_t bytes_of_tokens(const fe_texts *texts, int64_t document) {
    const int64_t *offsets = texts->documents.offsets + document;
    int64_t n_bytes = 0;
    for (int64_t position = offsets[0]; position < offsets[1]; position++)
        n_bytes += token_at(texts, position).length + 2;
    return n_bytes;
}

static int64_t longest_text(const fe_texts *texts) {
    int64_t longest = 0;
    const uint8_t *start = texts->text.bytes;
    for (int64_t document = 0; document < texts->documents.count; document++) {
        const bool is_text = texts->splitter.roles;
        const int64_t length =
            is_text ? text_from(texts, start).length : bytes_of_tokens(texts, document);
        longest = max_i64(longest, length);
        start += is_text ? length + 1 : 0;
    }
    return longest;
}

static void bag_text(text_bag *bag, const fe_texts *texts, const fe_scanner *scanner,
                     fe_span text) {
    const uint8_t *at = text.bytes, *end = at + text.length;
    for (bool goes_on = true; goes_on && at < end;) {
        fe_span words[FE_LEXICON_BATCH];
        const int n_words = fe_next_words(scanner, &at, end, words, NULL);
        goes_on = n_words && add_words(bag, words, n_words, texts->text.bytes + texts->text.length);
    }
}

static void bag_tokens(text_bag *bag, const fe_texts *texts, int64_t document) {
    int64_t at = texts->documents.offsets[document];
    const int64_t end = texts->documents.offsets[document + 1];
    for (bool goes_on = true; goes_on && at < end;) {
        fe_span words[FE_LEXICON_BATCH];
        int n_words = 0;
        while (n_words < FE_LEXICON_BATCH && at < end)
            words[n_words++] = token_at(texts, at++);
        goes_on = add_words(bag, words, n_words, texts->text.bytes + texts->text.length);
    }
}

/* Writes the hidden vector of the next document, whose text is at `start`, and moves that on. */
static void read_document(text_bag *bag, const fe_texts *texts, const fe_scanner *scanner,
                          int64_t document, const uint8_t **start, float *hidden) {
    if (texts->splitter.roles) {
        const fe_span text = text_from(texts, *start);
        open_bag(bag, hidden, text.length);
        bag_text(bag, texts, scanner, text);
        *start += text.length + 1;
    } else {
        open_bag(bag, hidden, bytes_of_tokens(texts, document));
        bag_tokens(bag, texts, document);
    }
    close_bag(bag);
}

/* Here and below, `room` has the labels' scores; or for a tree, room for a guess about each. */
static void write_row(const fe_predictor *model, const float *hidden, void *room,
                      bool as_probabilities, float *row) {
    const int64_t n_labels = model->network.n_labels;
    if (model->link == FE_TREE_LINK) {
        walk_tree(model, hidden, room, (fe_shortlist){0}, row);
        for (int64_t k = 0; !as_probabilities && k < n_labels; k++)
            row[k] = __builtin_logf(row[k] + 1e-37f);
        return;
    }
    if (as_probabilities)
        apply_link(model->link, room, n_labels);
    memcpy(row, room, (size_t)n_labels * sizeof *row);
}

static int compare_guesses(const void *first, const void *second) {
    const fe_guess *a = first, *b = second;
    const int order = (a->probability < b->probability) - (a->probability > b->probability);
    return order ? order : a->label - b->label;
}

/* Returns how many there are. */
static int64_t write_guesses(const fe_predictor *model, const float *hidden, void *room,
                             fe_shortlist best, float to_beat, fe_guess *guesses) {
    for (int64_t i = 0; i < best.size; i++)
        best.scores[i] = to_beat;
    if (model->link == FE_TREE_LINK) {
        walk_tree(model, hidden, room, best, NULL);
    } else {
        float *probabilities = room;
        apply_link(model->link, probabilities, model->network.n_labels);
        for (int64_t first = 0; first < model->network.n_labels; first += LANES) {
            uint32_t better = mask_bits(vec_load(probabilities + first) > best.scores[0]);
            better &= (1u << min_i64(LANES, model->network.n_labels - first)) - 1;
            for (; better; better &= better - 1)
                offer(best, probabilities[first + __builtin_ctz(better)],
                      first + __builtin_ctz(better));
        }
    }
    int64_t count = 0;
    for (int64_t i = 0; i < best.size; i++)
        if (best.scores[i] > to_beat)
            guesses[count++] = (fe_guess){best.scores[i], (int32_t)best.candidates[i]};
    if (count > 1)
        qsort(guesses, (size_t)count, sizeof *guesses, compare_guesses);
    return count;
}

static fe_status predict_labels(const fe_predictor *model, const fe_texts *texts,
                                fe_answers *answers) {
    const fe_network *network = &model->network;
    const int64_t longest = longest_text(texts), count = texts->documents.count;
    const bool is_tree = model->link == FE_TREE_LINK;
    const int64_t group = network->outputs && !is_tree ? min_i64(GROUP, count) : 1;
    const int64_t hidden_stride = round_up(network->stride, LINE_FLOATS);
    const int64_t room_stride = round_up(network->n_labels << is_tree, LINE_FLOATS);

    _Alignas(LINE_BYTES) char spare[1 << 14];
    scratch memory = {.spare = spare, .spare_bytes = sizeof spare};
    float *hidden = scratch_zeros(&memory, group * hidden_stride, sizeof *hidden);
    float *room = scratch_zeros(&memory, group * room_stride, sizeof *room);
    const fe_shortlist best = {scratch_zeros(&memory, answers->k, sizeof(float)),
                               scratch_zeros(&memory, answers->k, sizeof(int64_t)), answers->k};
    const float to_beat = answers->threshold > 0 ? __builtin_nextafterf(answers->threshold, 0) : -1;
    const fe_scanner scanner = fe_scanner_for(texts->splitter, texts->text.length);
    text_bag bag;
    start_bag(&bag, model, &memory, longest);

    const uint8_t *start = texts->text.bytes;
    int64_t n_guesses = 0;
    for (int64_t first = 0; first < count && !memory.failed; first += group) {
        const int64_t size = min_i64(group, count - first);
        for (int64_t i = 0; i < size; i++)
            read_document(&bag, texts, &scanner, first + i, &start, hidden + i * hidden_stride);
        if (!is_tree)
            score_labels(model, hidden, hidden_stride, size, room, room_stride);
        for (int64_t i = 0; i < size; i++) {
            float *own_hidden = hidden + i * hidden_stride, *own_room = room + i * room_stride;
            if (answers->matrix) {
                write_row(model, own_hidden, own_room, answers->as_probabilities,
                          answers->matrix + (first + i) * network->n_labels);
            } else {
                n_guesses += write_guesses(model, own_hidden, own_room, best, to_beat,
                                           answers->guesses + n_guesses);
                answers->ends[first + i] = n_guesses;
            }
        }
    }
    answers->n_known = bag.n_known;
    return scratch_release(&memory);
}
