/* GloVe (Pennington et al. 2014) by Hogwild AdaGrad. The races touch only floats. */
#pragma once

#include "../corpus/pairs.h"

/* A word's row has four parts of `stride` floats: its word vector, its context vector, and for each
 * the sums of its squared steps, which start at 1. One more line holds the same four of its biases.
 */
enum { FE_GLOVE_PARTS = 4 };

typedef struct {
    float *rows;
    int64_t vector_size, stride;
    float rate;
    float log_x_max, exponent; /* a pair weighs min(1, (x / x_max) ^ exponent) */
} fe_glove;

/* Each pair's value is log x. It trains both ways round. Returns the sum of the weighted squared
 * errors. */
typedef double fe_glove_kernel(const fe_glove *model, const fe_pair *pairs, int64_t n_pairs);
