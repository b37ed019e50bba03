/* The weights of a text classifier, which are the same in training and in prediction. */
#pragma once

#include "../common.h"

/* A text is the sum of its features' rows, divided by a function of their total mass. That gives
 * each label's score, or in some of fastText's models a vector to multiply with the outputs. */
typedef struct {
    float *rows;           /* `width` weights, then any mass; a line may be read past the last */
    int64_t width, stride; /* the stride is a multiple of four */
    float *outputs;        /* NULL, or rows of `width` numbers, padded to whole lines */
    float *biases;         /* padded to whole lines */
    int64_t n_labels;

    /* With many labels there are no `rows`. Row r has weights for a few labels only, in the entries
     * from offsets[r] to offsets[r + 1]. */
    const int64_t *offsets;
    const int32_t *labels;
    float *values;
    const float *masses;
} fe_network;
