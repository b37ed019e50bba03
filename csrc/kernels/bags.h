/* The weights of a text classifier, which are the same in training and in prediction. */
#pragma once

#include "../common.h"

/* A text is the sum of its features' rows, divided by a function of their total mass. That gives
 * each label's score directly, or else a hidden vector to multiply with the labels' outputs. */
typedef struct {
    float *rows;           /* `width` weights, then any mass; a line may be read past the last */
    int64_t width, stride; /* the stride is a multiple of four */
    float *outputs;        /* NULL, or rows of `width` numbers, padded to whole lines */
    float *biases;         /* padded to whole lines */
    int64_t n_labels;
} fe_network;
