/* A matrix that threads train together, in one of two ways.
 *
 * Hogwild: all threads write the shared rows without locks. The races are intended. They touch only
 * floats, never an index, so the worst outcome is a lost update.
 *
 * Replicas: a call only reads the shared rows, and trains its own copy of each that it uses. When
 * the calls of a round have ended, their copies are combined in a fixed order. Nothing races, so
 * the result is the same on every run. */
#pragma once

#include "../common.h"

typedef struct {
    float *rows;    /* NULL for a matrix that the model lacks */
    int64_t stride; /* floats from one row to the next: whole cache lines, padded with zeros */
    int32_t count;
    int32_t n_hot;             /* Hogwild: this many first rows are used often (thread_rows.inc) */
    float *copies;             /* a replica: room for count + 1 rows; NULL for Hogwild */
    int32_t *slots;            /* and by row, its place in `copies`, or 0 */
    const float *rate_factors; /* NULL, or by row, what multiplies the learning rate */
} fe_weights;

static inline float rate_factor(const fe_weights *weights, int32_t row) {
    return weights->rate_factors ? weights->rate_factors[row] : 1;
}

/* Moves the rows begin..end-1 by what the replicas of one matrix learned, and frees their slots. */
typedef fe_status fe_combine_kernel(const fe_weights *replicas, int n_replicas, int64_t begin,
                                    int64_t end);
