#include "features.h"

enum { LOOK_AHEAD = 24 };

void fe_hash_words(const uint8_t *spellings, const int64_t *bounds, int64_t n_words,
                   uint32_t *hashes) {
    for (int64_t i = 0; i < n_words; i++)
        hashes[i] = hash_word((fe_span){spellings + bounds[i], bounds[i + 1] - bounds[i]});
}

int64_t fe_most_features(const fe_word_features *words, fe_documents documents) {
    const int64_t begin = documents.offsets[0], end = documents.offsets[documents.count];
    const int64_t *bounds = words->subwords.offsets;
    int64_t count = (end - begin + documents.count) * words->word_ngrams;
    for (int64_t at = begin; bounds[words->subwords.count] && at < end; at++)
        count += bounds[documents.tokens[at] + 1] - bounds[documents.tokens[at]];
    return count;
}

static inline int32_t *add_new(key_set seen, const int32_t *keys, int64_t n_keys, int32_t *to) {
    for (int64_t i = 0; i < n_keys; i++) {
        *to = keys[i];
        to += add_to_set(seen, keys[i]);
    }
    return to;
}

static int32_t *list_document(fe_word_features words, const int32_t *token, const int32_t *end,
                              key_set seen, int32_t *to) {
    const int64_t *bounds = words.subwords.offsets;
    const bool has_subwords = bounds[words.subwords.count];
    const bucket_count buckets = buckets_of(words.n_buckets);
    word_window window = {.hashes = {EDGE_HASH}, .n_old = 1, .count = 1};
    do {
        for (const int32_t *stop = token + min_i64(FE_LEXICON_BATCH, end - token); token < stop;
             token++) {
            const int32_t word = words.rows[*token] + INT32_MIN, *before = to;
            to = add_new(seen, &word, 1, to);
            if (has_subwords && to > before)
                to = add_new(seen, words.subwords.tokens + bounds[*token],
                             bounds[*token + 1] - bounds[*token], to);
            window.hashes[window.count++] = words.hashes[*token];
        }
        if (token == end)
            window.hashes[window.count++] = EDGE_HASH;
        for (int length = 2; length <= words.word_ngrams; length++) {
            int32_t keys[FE_LEXICON_BATCH + 1];
            to = add_new(seen, keys, ngram_keys(&window, length, buckets, keys), to);
        }
        slide_window(&window, words.word_ngrams);
    } while (token < end);
    return to;
}

fe_status fe_list_features(const fe_word_features *words, fe_documents documents, int32_t *features,
                           int64_t *ends) {
    /* Each document gets twice the room that it needs, since a collision costs more than that. */
    key_set seen = {malloc(sizeof(uint32_t) << bits_for(2 * fe_most_features(words, documents))),
                    0};
    if (!seen.slots)
        return FE_NO_MEMORY;
    int32_t *to = features;
    for (int64_t d = 0; d < documents.count; d++) {
        const fe_documents one = {documents.tokens, documents.offsets + d, 1};
        empty_set(&seen, 2 * fe_most_features(words, one));
        to = list_document(*words, one.tokens + one.offsets[0], one.tokens + one.offsets[1], seen,
                           to);
        ends[d] = to - features;
    }
    free(seen.slots);
    return FE_OK;
}

void fe_fill_key_table(fe_key_table table, const int32_t *keys, int64_t n_keys, int32_t first_row) {
    for (int64_t i = 0; i < n_keys; i++) {
        prefetch_key(table, keys[min_i64(i + LOOK_AHEAD, n_keys - 1)]);
        *slot_for(table, keys[i]) = (fe_key_slot){~(uint32_t)keys[i], (int32_t)(first_row + i)};
    }
}

int64_t fe_number_features(fe_key_table table, int32_t *features, int64_t n_features,
                           int64_t n_rows, int32_t *keys, int64_t *counts) {
    enum { BATCH = 512 };
    for (int64_t done = 0; done < n_features; done += BATCH) {
        int32_t *batch = features + done, *ngrams[BATCH];
        const int64_t size = min_i64(BATCH, n_features - done);
        int64_t n_ngrams = 0;
        /* Words and n-grams alternate at random, so they are parted without a branch. */
        for (int64_t i = 0; i < size; i++) {
            ngrams[n_ngrams] = batch + i;
            n_ngrams += batch[i] >= 0;
            prefetch_key(table, batch[i] & ~(batch[i] >> 31));
            batch[i] &= INT32_MAX;
        }
        for (int64_t i = 0; i < n_ngrams; i++) {
            const int32_t key = *ngrams[i];
            fe_key_slot *slot = slot_for(table, key);
            const int32_t is_new = !slot->content;
            keys[n_rows] = key;
            *ngrams[i] = slot->row | ((int32_t)n_rows & -is_new);
            *slot = (fe_key_slot){~(uint32_t)key, *ngrams[i]};
            n_rows += is_new;
        }
        for (int64_t i = 0; i < size; i++)
            counts[batch[i]]++;
    }
    return n_rows;
}

void fe_keep_features(int32_t *features, int64_t *ends, int64_t n_documents,
                      const int32_t *new_rows) {
    for (int64_t d = 0, from = 0, to = 0; d < n_documents; ends[d++] = to) {
        for (; from < ends[d]; from++) {
            const int32_t row = new_rows[features[from]];
            features[to] = row;
            to += row >= 0;
        }
    }
}
