/* Adds up what several threads or workers learned about the same row. */
#pragma once

#include "../scratch.h"
#include "rows.inc"
#include "weights.h"

/* Replicas that start from the same row correct the same error, so where their changes agree, the
 * sum would overshoot. Where they do not, each has learned something else, and a mean would lose
 * it. So the sum of n changes is divided by 1 + (n - 1) c^2, where c is their mean cosine, if that
 * is positive: by 1 if they are unrelated, and by n if they are the same. */
static inline void add_changes(float *row, float *const *copies, int n_copies, int64_t width) {
    vec of_sum = vec_zero(), of_each = vec_zero();
    for (int64_t at = 0; at < width; at += LANES) {
        vec sum = vec_zero();
        for (int c = 0; c < n_copies; c++) {
            const vec change = vec_load(copies[c] + at) - vec_load(row + at);
            of_each = vec_fma(change, change, of_each);
            sum += change;
        }
        of_sum = vec_fma(sum, sum, of_sum);
        vec_store(copies[0] + at, sum);
    }
    const float together = vec_sum(of_sum), apart = vec_sum(of_each);
    const float excess = together > apart && apart > 0 ? together / apart - 1 : 0; /* (n - 1) c */
    add_row(row, copies[0], 1 / (1 + excess * excess / (float)(n_copies - 1)), width);
}

SPECIALISED void prefetch_copies(const fe_weights *replicas, int n_replicas, int64_t row) {
    const int64_t stride = replicas->stride;
    for (const fe_weights *replica = replicas; replica < replicas + n_replicas; replica++) {
        if (replica->slots[row]) {
            prefetch_row(replica->copies + replica->slots[row] * stride, stride);
            prefetch_row(replica->rows + row * stride, stride);
        }
    }
}

static fe_status combine_replicas(const fe_weights *replicas, int n_replicas, int64_t begin,
                                  int64_t end) {
    enum { AHEAD = 4 };
    const int64_t stride = replicas->stride;
    scratch memory = {0};
    float **copies = scratch_zeros(&memory, n_replicas, sizeof *copies);
    for (int64_t row = begin; row < end && !memory.failed; row++) {
        prefetch_copies(replicas, n_replicas, min_i64(row + AHEAD, end - 1));
        float *shared = replicas->rows + row * stride;
        int n_copies = 0;
        for (const fe_weights *replica = replicas; replica < replicas + n_replicas; replica++) {
            float *copy = replica->copies + replica->slots[row] * stride;
            if (replica->slots[row] && memcmp(copy, shared, (size_t)stride * sizeof *copy))
                copies[n_copies++] = copy;
            replica->slots[row] = 0;
        }
        if (n_copies == 1)
            copy_row(shared, copies[0], stride);
        else if (n_copies > 1)
            add_changes(shared, copies, n_copies, stride);
    }
    return scratch_release(&memory);
}
