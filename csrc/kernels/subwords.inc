/* Words as the mean of their own row and their n-grams' rows (Bojanowski et al. 2017).
 *
 * A word has some twenty rows, and stands in several windows. So the words of a batch are composed
 * once and train like plain rows; then each of a word's parts gets the whole change. */
#pragma once

#include "thread_rows.inc"
#include "word2vec.h"

enum { NGRAM_PERIOD = 32 };

typedef struct {
    thread_rows ngrams;
    int32_t *places; /* by word: one more than its place among the batch's distinct words, or 0 */
    int32_t *words, count;
    float **parts;  /* the rows of word k are parts[starts[k] .. starts[k + 1]) */
    float *factors; /* of the parts' rates */
    int64_t *starts;
    float *vectors, *before;
} composed_words;

static inline composed_words composed_words_new(scratch *memory, const fe_word2vec *model,
                                                int64_t capacity) {
    capacity = min_i64(capacity, model->inputs.count);
    const int64_t n_parts = capacity * (model->bags.longest + 1), stride = model->inputs.stride;
    composed_words c = {.ngrams = thread_rows_new(memory, model->ngrams, NGRAM_PERIOD, n_parts)};
    c.places = scratch_zeros(memory, model->inputs.count, sizeof *c.places);
    c.words = scratch_zeros(memory, capacity, sizeof *c.words);
    c.parts = scratch_zeros(memory, n_parts, sizeof *c.parts);
    c.factors = scratch_ones(memory, n_parts);
    c.starts = scratch_zeros(memory, capacity + 1, sizeof *c.starts);
    c.vectors = scratch_zeros(memory, capacity * stride, sizeof *c.vectors);
    c.before = scratch_zeros(memory, capacity * stride, sizeof *c.before);
    return c;
}

/* Where the word will be composed. */
static inline float *use_composed_word(composed_words *c, fe_word_lists bags, thread_rows *own_rows,
                                       int32_t word) {
    if (!c->places[word]) {
        int64_t part = c->starts[c->count];
        c->factors[part] = rate_factor(&own_rows->weights, word);
        c->parts[part++] = use_row(own_rows, word, 1);
        thread_rows ngrams = c->ngrams;
        for (int64_t i = bags.offsets[word]; i < bags.offsets[word + 1]; i++) {
            c->factors[part] = rate_factor(&ngrams.weights, bags.items[i]);
            c->parts[part++] = use_row(&ngrams, bags.items[i], 1);
        }
        c->ngrams = ngrams;
        c->words[c->count] = word;
        c->places[word] = ++c->count;
        c->starts[c->count] = part;
    }
    return c->vectors + (c->places[word] - 1) * own_rows->weights.stride;
}

static void compose_words(composed_words *c, int64_t width) {
    const int64_t stride = c->ngrams.weights.stride;
    c->ngrams = fetch_due_rows(c->ngrams);
    for (int k = 0; k < c->count; k++) {
        for (int64_t i = c->starts[k + 1]; k + 1 < c->count && i < c->starts[k + 2]; i++)
            prefetch_row(c->parts[i], width);
        const int n_parts = (int)(c->starts[k + 1] - c->starts[k]);
        average_rows(c->parts + c->starts[k], n_parts, width, c->vectors + k * stride);
        copy_row(c->before + k * stride, c->vectors + k * stride, width);
    }
}

/* Last word first, since its rows are the likeliest to be still in the cache. */
static void spread_changes(composed_words *c, int64_t width) {
    const int64_t stride = c->ngrams.weights.stride;
    while (c->count > 0) {
        const int k = --c->count, n_parts = (int)(c->starts[k + 1] - c->starts[k]);
        float *change = c->vectors + k * stride;
        add_row(change, c->before + k * stride, -1, width);
        spend_gradient(change, width, sinks_from((sinks){c->parts, c->factors}, c->starts[k]),
                       n_parts);
        c->places[c->words[k]] = 0;
    }
}
