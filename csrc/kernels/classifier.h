/* Hogwild training of a text classifier.
 *
 * A document is a vector of length one, in which a feature's value goes with the root of its mass.
 * Rows hold their weights times that root, so they are summed as they are and move by their mass.
 *
 * Without outputs, every label has a squared hinge loss, as in a linear SVM. With them, the true
 * labels compete with sampled ones: in a softmax, or each by itself if a text may have several. */
#pragma once

#include "../corpus/alias.h"
#include "../corpus/documents.h"
#include "bags.h"

enum { FE_NEGATIVES = 31 };

typedef struct {
    fe_network network;
    fe_documents features, labels; /* each document's distinct rows, and its distinct labels */
    const float *dense;            /* each document's values of further features */
    int64_t n_dense, first_dense_row;
    /* Only with outputs: */
    fe_alias_table noise;
    const float *log_draws;    /* of each label's expected count among the sampled ones */
    const float *output_rates; /* factors of each label's rate */
    bool is_multi_label;
} fe_classifier;

typedef struct {
    const int64_t *documents;
    int64_t count;
    float first_rate, last_rate;
    uint64_t stream;
    float
        *hidden; /* if not NULL, it gets each document's `width` numbers, and nothing is trained */
} fe_classifier_batch;

/* Adds the documents' losses to `loss`. */
typedef fe_status fe_classifier_kernel(const fe_classifier *, fe_classifier_batch, double *loss);
