/* Keeps the best candidates of a query while the scores arrive block by block. */
#pragma once

#include "../common.h"

/* A heap with the worst candidate on top. Of equal scores, the later candidate is the worse. */
typedef struct {
    float *scores; /* -infinity marks a free place */
    int64_t *candidates;
    int64_t size;
} fe_shortlist;

/* Candidate first + i scores dots[i] * scales[i]. */
typedef void fe_neighbours_kernel(fe_shortlist best, const float *dots, const float *scales,
                                  int64_t first, int64_t count);
