/* Hogwild training of a text classifier. Every label has a squared hinge loss, as in a linear SVM.
 *
 * A document is a vector of length one, in which a feature's value goes with the root of its mass.
 * Rows hold their weights times that root, so they are summed as they are and move by their mass.
 */
#pragma once

#include "../corpus/documents.h"
#include "bags.h"

typedef struct {
    fe_network network;            /* without outputs */
    fe_documents features, labels; /* each document's distinct rows, and its distinct labels */
    const float *dense;            /* each document's values of further features; not if sparse */
    int64_t n_dense, first_dense_row;
} fe_classifier;

typedef struct {
    const int64_t *documents;
    int64_t count;
    float first_rate, last_rate;
} fe_classifier_batch;

/* Adds the documents' losses to `loss`. */
typedef fe_status fe_classifier_kernel(const fe_classifier *, fe_classifier_batch, double *loss);

/* Writes documents by labels, without the biases. */
typedef fe_status fe_scoring_kernel(const fe_classifier *, fe_classifier_batch, float *scores);
