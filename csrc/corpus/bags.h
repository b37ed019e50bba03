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
