/* Adds up what several threads learned about the same row. */
#pragma once

#include "rows.inc"
#include "weights.h"

/* Threads that start from the same row correct the same error, and the sum of their corrections
 * would overshoot. So what the others have already done in this one's direction is not done again.
 * This is the share of `own - base` that `sum - base` leaves to do. */
static inline vec share_left(const float *sum, const float *own, const float *base, int64_t width) {
    vec overlap = vec_zero(), square = vec_zero();
    for (int64_t at = 0; at < width; at += LANES) {
        const vec change = vec_load(own + at) - vec_load(base + at);
        overlap = vec_fma(change, vec_load(sum + at) - vec_load(base + at), overlap);
        square = vec_fma(change, change, square);
    }
    const float done = vec_sum(overlap), wanted = vec_sum(square);
    return vec_splat(done <= 0 ? 1 : done < wanted ? 1 - done / wanted : 0);
}

static inline void add_change(float *sum, const float *own, const float *base, int64_t width) {
    const vec share = share_left(sum, own, base, width);
    for (int64_t at = 0; at < width; at += LANES) {
        const vec change = vec_load(own + at) - vec_load(base + at);
        vec_store(sum + at, vec_fma(change, share, vec_load(sum + at)));
    }
}

static inline void prefetch_copies(const fe_weights *replicas, int n_replicas, int64_t row) {
    const int64_t stride = replicas->stride;
    for (const fe_weights *replica = replicas; replica < replicas + n_replicas; replica++) {
        if (replica->slots[row]) {
            prefetch_row(replica->copies + replica->slots[row] * stride, stride);
            prefetch_row(replica->rows + row * stride, stride);
        }
    }
}

static void combine_replicas(const fe_weights *replicas, int n_replicas, int64_t begin,
                             int64_t end) {
    enum { AHEAD = 4 };
    const int64_t stride = replicas->stride;
    for (int64_t row = begin; row < end; row++) {
        prefetch_copies(replicas, n_replicas, min_i64(row + AHEAD, end - 1));
        float *shared = replicas->rows + row * stride, *sum = NULL;
        for (const fe_weights *replica = replicas; replica < replicas + n_replicas; replica++) {
            if (!replica->slots[row])
                continue;
            float *copy = replica->copies + replica->slots[row] * stride;
            replica->slots[row] = 0;
            if (sum)
                add_change(sum, copy, shared, stride);
            else
                sum = copy;
        }
        if (sum)
            copy_row(shared, sum, stride);
    }
}
