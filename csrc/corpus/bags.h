/* A document as a bag: its distinct words in rising order, and the amount of each. */
#pragma once

#include "documents.h"

typedef struct {
    int64_t *offsets; /* bag d is the entries offsets[d]..offsets[d + 1] - 1 */
    int32_t *words;
    double *amounts;
} fe_word_bags;

/* `bags` needs room for an entry for each token. Token t stands for the word rows[t], or for none
 * if that is negative, and counts for its weight. Both `rows` and `weights` may be NULL. */
fe_status fe_fill_bags(fe_documents documents, const int64_t *rows, const double *weights,
                       fe_word_bags bags);

typedef struct {
    const double *factors; /* by word, or NULL for ones */
    int64_t last_word;     /* whose factor serves for all later words too */
    bool is_by_length;     /* whether to divide by the sum of the amounts, without the factors */
} fe_weighting;

/* Bags in which each word has its share of a weighted mean. */
typedef struct {
    int64_t *offsets, *words;
    float *shares;
} fe_means;

fe_status fe_fill_means(fe_documents documents, const int64_t *rows, const double *weights,
                        fe_weighting weighting, fe_means means);
