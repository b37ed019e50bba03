/* Sums the rows of a text's words and n-grams.
 *
 * Keys and rows wait in short queues, so that their cache misses overlap. */
#pragma once

#include "bags.inc"
#include "predictor.h"

/* A queue has room for one more word's n-grams, or for those that start at one character. */
enum { QUEUE = 128, MOST_AT_ONCE = 64 };

typedef struct {
    const fe_predictor *model;
    float *sum;
    key_set seen;      /* the rows so far; fastText has no need of it */
    uint8_t *spelling; /* room for any word and its brackets */
    open_ngrams open;
    int64_t n_keys, n_rows, n_known;
    int32_t keys[QUEUE + MOST_AT_ONCE], rows[2 * QUEUE + MOST_AT_ONCE + FE_LEXICON_BATCH];
} text_bag;

SPECIALISED bool queue_row(text_bag *bag, int32_t row, bool is_fasttext) {
    const bool counts = is_fasttext || add_to_set(bag->seen, row);
    __builtin_prefetch(row_of(&bag->model->network, row));
    bag->rows[bag->n_rows] = row;
    bag->n_rows += counts;
    return counts;
}

static inline void sum_queued_rows(text_bag *bag) {
    add_bag(&bag->model->network, bag->rows, bag->n_rows, bag->sum);
    bag->n_rows = 0;
}

SPECIALISED void look_up_keys(text_bag *bag, bool is_fasttext) {
    const fe_key_table table = bag->model->ngrams;
    int64_t n_found = bag->n_keys;
    int32_t first_row = (int32_t)bag->model->n_words;
    if (table.slots) {
        n_found = first_row = 0;
        for (int64_t i = 0; i < bag->n_keys; i++)
            prefetch_key(table, bag->keys[i]);
        for (int64_t i = 0; i < bag->n_keys; i++) {
            const fe_key_slot slot = *slot_for(table, bag->keys[i]);
            bag->keys[n_found] = slot.row;
            n_found += slot.content != 0;
        }
    }
    for (int64_t i = 0; i < n_found; i++)
        queue_row(bag, first_row + bag->keys[i], is_fasttext);
    bag->n_keys = 0;
}

OUT_OF_LINE void empty_queues(text_bag *bag) {
    sum_queued_rows(bag);
    if (bag->model->is_fasttext)
        look_up_keys(bag, true);
    else
        look_up_keys(bag, false);
}

SPECIALISED void note_keys(text_bag *bag, int64_t count) {
    if (UNLIKELY((bag->n_keys += count) >= QUEUE))
        empty_queues(bag);
}

OUT_OF_LINE void add_subwords(text_bag *bag, fe_span word) {
    const fe_ngram_rule rule = bag->model->subwords;
    uint8_t *spelling = bag->spelling;
    spelling[0] = '<', spelling[word.length + 1] = '>';
    memcpy(spelling + 1, word.bytes, (size_t)word.length);
    const int32_t first_key = bag->model->is_fasttext ? 0 : (int32_t)rule.n_buckets;
    for (int64_t start = 0; start <= word.length; start++)
        note_keys(bag, hash_ngrams_at(rule, spelling, word.length + 2, start, first_key,
                                      bag->keys + bag->n_keys));
}

SPECIALISED void add_ngrams(text_bag *bag, uint32_t word_hash) {
    const fe_predictor *model = bag->model;
    note_keys(bag, extend_ngrams(&bag->open, word_hash, model->word_ngrams,
                                 model->subwords.n_buckets, bag->keys + bag->n_keys));
}

static inline bool starts_with(fe_span word, const char *prefix) {
    const size_t length = strlen(prefix);
    return (size_t)word.length >= length && !memcmp(word.bytes, prefix, length);
}

SPECIALISED bool add_words_as(text_bag *bag, const fe_span *words, const int32_t *ids, int n_words,
                              bool is_fasttext) {
    const fe_predictor *model = bag->model;
    const bool has_subwords = model->subwords.longest, has_ngrams = model->word_ngrams > 1;
    for (int i = 0; i < n_words; i++) {
        const int32_t id = ids[i];
        if (LIKELY(id >= 0)) {
            if (UNLIKELY(id == model->end_word))
                return false;
            if (id >= model->n_words)
                continue;
            bag->n_known++;
            const bool is_new = queue_row(bag, id, is_fasttext);
            if (!is_fasttext && has_subwords && is_new)
                add_subwords(bag, words[i]);
        } else if (is_fasttext && starts_with(words[i], "__label__")) {
            continue;
        } else if (has_subwords) {
            add_subwords(bag, words[i]);
        }
        if (has_ngrams)
            add_ngrams(bag, id >= 0 ? model->hashes[id] : hash_word(words[i]));
    }
    return true;
}

/* Takes a batch of words, as the lexicon does. False if fastText would end the line among them. */
static bool add_words(text_bag *bag, const fe_span *words, int n_words, const uint8_t *end) {
    int32_t ids[FE_LEXICON_BATCH];
    fe_lexicon_find(&bag->model->words, words, n_words, end, ids);
    if (bag->n_rows >= QUEUE)
        sum_queued_rows(bag);
    return bag->model->is_fasttext ? add_words_as(bag, words, ids, n_words, true)
                                   : add_words_as(bag, words, ids, n_words, false);
}

/* How many distinct rows a text can have, if its tokens and the gaps take this many bytes. */
static inline int64_t most_rows(const fe_predictor *model, int64_t n_bytes) {
    const int64_t n_lengths = model->subwords.longest - model->subwords.shortest + 1;
    const int64_t n_subwords = model->subwords.longest ? (n_bytes + 1) * n_lengths : 0;
    const int64_t count = (n_bytes / 2 + 2) * model->word_ngrams + n_subwords;
    return model->is_fasttext ? 0 : min_i64(count, model->n_rows);
}

static inline void open_bag(text_bag *bag, int64_t n_bytes) {
    const fe_predictor *model = bag->model;
    memset(bag->sum, 0, (size_t)round_up(model->network.stride, LINE_FLOATS) * sizeof *bag->sum);
    empty_set(&bag->seen, most_rows(model, n_bytes));
    bag->open.count = 0;
    if (!model->is_fasttext)
        add_ngrams(bag, EDGE_HASH);
}

/* Leaves the hidden vector in `sum`. */
static inline void close_bag(text_bag *bag) {
    const fe_predictor *model = bag->model;
    if (model->end_word >= 0)
        queue_row(bag, model->end_word, true);
    add_ngrams(bag,
               model->is_fasttext ? hash_word((fe_span){(const uint8_t *)"</s>", 4}) : EDGE_HASH);
    empty_queues(bag);
    sum_queued_rows(bag);
    normalise(&model->network, bag->sum, !model->is_fasttext);
}
