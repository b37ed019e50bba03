/* Sums the rows of a text's words and n-grams.
 *
 * Hashes, keys and rows wait in short queues, so that each step is a tight loop and their cache
 * misses overlap. */
#pragma once

#include "bags.inc"
#include "predictor.h"
#include "subword_hashes.inc"

/* A queue is emptied when it has this many, and has room for the most that one step adds. */
enum { QUEUE = 96, QUEUE_ROOM = QUEUE + (FE_MAX_SUBWORD + 1) * LANES + FE_LEXICON_BATCH };

typedef struct {
    const fe_predictor *model;
    bucket_count buckets;
    float *sum;
    int32_t *characters; /* room for any word */
    key_set seen;        /* the rows so far, unless repeats count */
    int64_t size;        /* the rows so far, if they do */
    word_window window;
    int64_t n_known, n_hashes, n_rows;
    int32_t hashes[QUEUE_ROOM], rows[QUEUE + QUEUE_ROOM];
} text_bag;

static inline void sum_queued_rows(text_bag *bag) {
    add_bag(&bag->model->network, bag->rows, bag->n_rows, bag->sum);
    bag->n_rows = 0;
}

/* The rows that waited are summed first, since they have had time to arrive. */
static inline void queue_rows(text_bag *bag, const int32_t *rows, int64_t count,
                              int32_t first_row) {
    const fe_network network = bag->model->network;
    if (bag->n_rows >= QUEUE)
        sum_queued_rows(bag);
    int32_t *const start = bag->rows + bag->n_rows, *to = start;
    if (bag->model->is_fasttext) {
        for (int64_t i = 0; i < count; i++)
            *to++ = first_row + rows[i];
    } else {
        for (int64_t i = 0; i < count; i++)
            to += add_to_set(bag->seen, *to = first_row + rows[i]);
    }
    bag->n_rows += to - start;
    if (!network.rows)
        return;
    /* Of a wide row, the hardware finds the rest. */
    const bool spans_lines = network.stride == 12 || network.stride > LINE_FLOATS;
    const int64_t last = min_i64(network.stride, 2 * LINE_FLOATS) - 1;
    for (const int32_t *row = start; row < to; row++)
        __builtin_prefetch(row_of(&network, *row));
    for (const int32_t *row = start; spans_lines && row < to; row++)
        __builtin_prefetch(row_of(&network, *row) + last);
}

/* Spoils the keys. */
static void add_keys(text_bag *bag, int32_t *keys, int64_t count) {
    const fe_key_table table = bag->model->ngrams;
    int64_t n_found = table.slots ? 0 : count;
    for (int64_t i = 0; table.slots && i < count; i++)
        prefetch_key(table, keys[i]);
    for (int64_t i = 0; table.slots && i < count; i++) {
        const fe_key_slot slot = *slot_for(table, keys[i]);
        keys[n_found] = slot.row;
        n_found += slot.content != 0;
    }
    bag->size += n_found;
    queue_rows(bag, keys, n_found, table.slots ? 0 : (int32_t)bag->model->n_words);
}

static void add_queued_hashes(text_bag *bag) {
    const bucket_count buckets = bag->buckets;
    const int32_t first_key = bag->model->is_fasttext ? 0 : (int32_t)buckets.count;
    const int64_t count = bag->n_hashes;
    for (int64_t i = 0; i < count; i++)
        bag->hashes[i] = first_key + bucket_of((uint32_t)bag->hashes[i], buckets);
    bag->n_hashes = 0;
    add_keys(bag, bag->hashes, count);
}

OUT_OF_LINE void add_subwords(text_bag *bag, fe_span word) {
    const spelt_word spelt = spell_out(word, bag->characters);
    for (int64_t first = 0; first < spelt.count - 1; first += LANES) {
        bag->n_hashes +=
            hash_subwords(bag->model->subwords, &spelt, first, bag->hashes + bag->n_hashes);
        if (bag->n_hashes >= QUEUE)
            add_queued_hashes(bag);
    }
}

static void add_word_ngrams(text_bag *bag) {
    for (int length = 2; length <= bag->model->word_ngrams; length++) {
        int32_t keys[FE_LEXICON_BATCH + 1];
        add_keys(bag, keys, ngram_keys(&bag->window, length, bag->buckets, keys));
    }
    slide_window(&bag->window, bag->model->word_ngrams);
}

/* Drops the words that are left out, and says how many remain before any end of fastText's line. */
static inline int keep_words(const fe_predictor *model, fe_span *words, int32_t *ids, int count,
                             bool *is_over) {
    static const char prefix[] = "__label__";
    int kept = 0;
    for (int i = 0; i < count && !*is_over; i++) {
        const bool is_label = ids[i] < 0 && model->is_fasttext &&
                              words[i].length >= (int64_t)strlen(prefix) &&
                              !memcmp(words[i].bytes, prefix, strlen(prefix));
        *is_over = ids[i] >= 0 && ids[i] == model->end_word;
        words[kept] = words[i], ids[kept] = ids[i];
        kept += !(*is_over || is_label || ids[i] >= model->n_words);
    }
    return kept;
}

typedef struct {
    int32_t known[FE_LEXICON_BATCH];   /* ids */
    int32_t unknown[FE_LEXICON_BATCH]; /* places */
    int n_known, n_unknown;
} parted_words;

/* Without a branch for each word. False if some may have to be left out. */
SPECIALISED bool part_words(const fe_predictor *model, const fe_span *words, const int32_t *ids,
                            int count, parted_words *parts) {
    const int32_t n_words = (int32_t)model->n_words;
    const int32_t end_word = model->end_word < 0 ? n_words : model->end_word;
    int n_known = 0, is_odd = 0;
    for (int64_t i = 0, n = 0; i < count; i++, n_known = (int)n) {
        const int32_t id = ids[i];
        parts->known[n] = id, parts->unknown[i - n] = (int32_t)i;
        n += id >= 0;
    }
    for (int i = 0; i < count; i++)
        is_odd |= (ids[i] >= n_words) | (ids[i] == end_word);
    for (int i = 0; i < count - n_known; i++)
        is_odd |= words[parts->unknown[i]].length && words[parts->unknown[i]].bytes[0] == '_';
    parts->n_known = n_known, parts->n_unknown = count - n_known;
    return !is_odd;
}

/* Takes a batch of words, as the lexicon does, and may spoil it. False if the text ends in it. */
static bool add_words(text_bag *bag, fe_span *words, int count, const uint8_t *end) {
    const fe_predictor *model = bag->model;
    int32_t ids[FE_LEXICON_BATCH];
    fe_lexicon_find(&model->words, words, count, end, ids);
    if (bag->window.count > bag->window.n_old)
        add_word_ngrams(bag);
    parted_words parts;
    bool is_over = false;
    if (UNLIKELY(!part_words(model, words, ids, count, &parts))) {
        count = keep_words(model, words, ids, count, &is_over);
        part_words(model, words, ids, count, &parts);
    }

    bag->n_known += parts.n_known;
    queue_rows(bag, parts.known, parts.n_known, 0);
    if (model->word_ngrams > 1) {
        uint32_t *restrict hashes = bag->window.hashes + bag->window.count;
        const uint32_t *of_known = model->hashes;
        for (int i = 0; parts.n_known && i < count; i++)
            hashes[i] = of_known[max_i64(ids[i], 0)];
        for (int i = 0; i < parts.n_unknown; i++)
            hashes[parts.unknown[i]] = hash_word(words[parts.unknown[i]]);
        bag->window.count += count;
    }
    if (!model->subwords.longest) {
        bag->size += parts.n_known;
    } else if (model->is_fasttext) {
        for (int i = 0; i < parts.n_known; i++)
            bag->size += model->word_sizes[parts.known[i]];
        for (int i = 0; i < parts.n_unknown; i++)
            add_subwords(bag, words[parts.unknown[i]]);
    } else {
        for (int i = 0; i < count; i++)
            add_subwords(bag, words[i]);
    }
    return !is_over;
}

/* How many distinct rows a text can have, if its tokens and the gaps take this many bytes. */
static inline int64_t most_rows(const fe_predictor *model, int64_t n_bytes) {
    const int64_t n_lengths = model->subwords.longest - model->subwords.shortest + 1;
    const int64_t n_subwords = model->subwords.longest ? (n_bytes + 1) * n_lengths : 0;
    const int64_t count = (n_bytes / 2 + 2) * model->word_ngrams + n_subwords;
    return model->is_fasttext ? 0 : min_i64(count, model->n_rows);
}

/* For texts of up to this many bytes. The queues need no zeros. */
static inline void start_bag(text_bag *bag, const fe_predictor *model, scratch *memory,
                             int64_t n_bytes) {
    const int64_t n_characters = model->subwords.longest ? n_bytes + 2 + LANES : 0;
    const int64_t n_slots = (int64_t)1 << bits_for(most_rows(model, n_bytes));
    bag->model = model;
    bag->buckets = buckets_of(model->subwords.n_buckets);
    bag->characters = scratch_zeros(memory, n_characters, sizeof *bag->characters);
    bag->seen.slots = scratch_zeros(memory, n_slots, sizeof *bag->seen.slots);
    bag->n_known = 0;
}

static inline void open_bag(text_bag *bag, float *sum, int64_t n_bytes) {
    const fe_predictor *model = bag->model;
    bag->sum = memset(sum, 0, (size_t)round_up(model->network.stride, LINE_FLOATS) * sizeof *sum);
    bag->size = bag->n_hashes = bag->n_rows = 0;
    bag->window.hashes[0] = EDGE_HASH;
    bag->window.n_old = bag->window.count = !model->is_fasttext;
    if (!model->is_fasttext)
        empty_set(&bag->seen, most_rows(model, n_bytes));
}

/* Leaves the hidden vector in `sum`. */
static inline void close_bag(text_bag *bag) {
    const fe_predictor *model = bag->model;
    const fe_span end_of_line = {(const uint8_t *)"</s>", 4};
    bag->window.hashes[bag->window.count++] =
        model->is_fasttext ? hash_word(end_of_line) : EDGE_HASH;
    add_word_ngrams(bag);
    if (bag->n_hashes)
        add_queued_hashes(bag);
    if (model->end_word >= 0) {
        queue_rows(bag, &model->end_word, 1, 0);
        bag->size++;
    }
    sum_queued_rows(bag);
    normalise(&model->network, bag->sum,
              model->is_fasttext ? (float)bag->size : root_of_mass(&model->network, bag->sum));
}
