/* Predicting a word from what surrounds it: word2vec, fastText, Paragraph Vector and Doc2VecC.
 *
 * They differ in what the inputs are (inputs.inc), how those are combined (trainer.inc), and what
 * they are scored against (targets.inc). Any number of threads may train at once (weights.h). */
#pragma once

#include "../corpus/alias.h"
#include "order.h"
#include "weights.h"
#include "windows.h"

/* Each input predicts on its own, as in skip-gram; or their mean does, or all side by side, or
 * their sum with a weight for each place (places.inc), or their plain sum. */
typedef enum { FE_EACH, FE_MEAN, FE_CONCAT, FE_WEIGHTED, FE_SUM } fe_combination;

typedef enum { FE_NEGATIVE, FE_HIERARCHICAL, FE_SOFTMAX, FE_IN_BATCH } fe_loss;

/* FE_IN_BATCH takes a span of steps at a time, and mixes windows from all its stretches. */
enum { FE_STRETCHES = 32, FE_SPAN = FE_STRETCHES * ORDER_RUN };

/* A list for each word, or for each document. */
typedef struct {
    const int32_t *items;
    const int64_t *offsets;
    int64_t longest;
} fe_word_lists;

typedef struct {
    fe_window_source source;
    fe_combination combination;
    int64_t vector_size;
    int32_t turn;       /* the most tokens in a row that join one batch; it divides ORDER_RUN */
    float weight_decay; /* times the rate: how much each centre's rows shrink */

    fe_weights inputs;    /* for FE_CONCAT, one more row pads the windows at a document's ends */
    fe_weights ngrams;    /* if present, a word is the mean of its own row and its n-grams' */
    fe_word_lists bags;   /* the rows of those */
    fe_weights documents; /* if present, a document's row is one more input in all its windows */
    fe_word_lists tags;   /* if present, a document has these rows instead of one of its own */
    fe_weights places;    /* FE_WEIGHTED: a row for each place of the context, from left to right */
    double sample_share;  /* if above 0, this share of a document's words adds to the mean */
    const uint8_t *frozen; /* NULL, or by input row, whether it must stay as it is */

    fe_loss loss;
    /* For FE_CONCAT a row has an input's stride for each place in the window, and then one for the
     * document. For FE_SOFTMAX one more line starts with the bias. */
    fe_weights outputs;
    bool frozen_outputs;
    fe_alias_table noise; /* FE_NEGATIVE: over the words */
    int32_t negative;
    float log_odds;      /* FE_NEGATIVE: taken off every score, as FE_IN_BATCH does by itself */
    fe_word_lists paths; /* FE_HIERARCHICAL: from the root, 2 * output row + the branch taken */
} fe_word2vec;

/* One pass over the corpus. Its step s (see order.h) trains at rate + s * rate_step. */
typedef struct {
    uint64_t stream;
    double rate, rate_step;
} fe_epoch;

typedef struct {
    double loss;
    int64_t predictions;
} fe_tally;

/* Training takes the steps begin..end-1 of the epoch, and writes the tally.
 *
 * Inference takes the documents begin..end-1, each as if it were a whole corpus of one step, so
 * that neither its place nor its neighbours matter. */
typedef fe_status fe_word2vec_kernel(const fe_word2vec *model, const fe_epoch *epoch, int64_t begin,
                                     int64_t end, fe_tally *tally);
