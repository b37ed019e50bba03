/* From texts to labels, with one of our classifiers or one of fastText's. */
#pragma once

#include "../classify/keys.h"
#include "../corpus/documents.h"
#include "../corpus/split.h"
#include "bags.h"

/* How scores become probabilities. The last two are fastText's. */
typedef enum { FE_SOFTMAX_LINK, FE_SIGMOID_LINK, FE_STEPPED_LINK, FE_TREE_LINK } fe_link;

typedef struct {
    fe_network network;
    fe_lexicon words;       /* the id of a word is its row; those from n_words on are left out */
    const uint32_t *hashes; /* of each word */
    int64_t n_words, n_rows;
    int32_t word_ngrams;
    fe_ngram_rule subwords;
    fe_key_table ngrams; /* without slots, every bucket has a row, in order after the words' */

    /* fastText takes a mean in which repeats count, and a word's row includes its subwords'. Our
     * own subwords have buckets to themselves, after those of the word n-grams. */
    bool is_fasttext;
    const int32_t *word_sizes; /* the rows that each word's stands for, in place of masses */
    int32_t end_word;          /* its "</s>", or -1 */

    fe_link link;
    float slope;             /* multiplies the scores before the biases are added */
    const int32_t *children; /* of each node of a tree: two labels, or n_labels plus a node */
} fe_predictor;

/* Texts with the byte 0xFF between them; or, if there are no roles, documents of tokens. Then
 * token t is spelt text[bounds[t] .. bounds[t + 1]). */
typedef struct {
    fe_span text;
    fe_splitter splitter;
    fe_documents documents; /* the count is always set */
    const int64_t *bounds;
} fe_texts;

typedef struct {
    float probability;
    int32_t label;
} fe_guess;

typedef struct {
    /* Either a matrix of documents by labels: */
    float *matrix;
    bool as_probabilities;
    /* or the best k labels that reach the threshold, in order, and where each document's end. */
    fe_guess *guesses;
    int64_t *ends, k;
    float threshold;

    int64_t n_known; /* tokens that the model knows */
} fe_answers;

typedef fe_status fe_predict_kernel(const fe_predictor *, const fe_texts *, fe_answers *);
