/* A thread's own copies of a matrix's most used rows.
 *
 * A row that threads write in turn moves between their caches each time, and between the chiplets
 * or sockets of a large machine that costs more than the arithmetic. So a thread trains its own
 * copy, and after every few uses adds what it learned to the shared row and takes the sum. */
#pragma once

#include "../scratch.h"
#include "rows.inc"

typedef struct {
    float *shared;
    float *copies, *bases; /* of the first `count` rows: now, and as they were last taken */
    int32_t count, period;
    int64_t stride;
    int32_t *uses; /* by row, since it was last taken; one more entry absorbs the other rows */
    int32_t *due;  /* rows to merge before they are used */
    int64_t n_due, max_due;
} hot_rows;

/* `max_due` is the most uses between two calls of merge_due_rows. */
static inline hot_rows hot_rows_new(scratch *memory, float *shared, int64_t stride, int32_t count,
                                    int32_t period, int64_t max_due) {
    hot_rows rows = {shared, .count = count, .period = period, .stride = stride,
                     .max_due = max_due};
    rows.copies = scratch_zeros(memory, rows.count * stride, sizeof *rows.copies);
    rows.bases = scratch_zeros(memory, rows.count * stride, sizeof *rows.bases);
    rows.uses = scratch_zeros(memory, rows.count + 1, sizeof *rows.uses);
    rows.due = scratch_zeros(memory, max_due + 1, sizeof *rows.due);
    return rows;
}

/* Where this thread trains the row. Without branches, which would be coin tosses. */
SPECIALISED float *use_row(hot_rows *rows, int32_t row, int32_t times) {
    const bool hot = row < rows->count;
    int32_t *uses = rows->uses + min_i64(row, rows->count);
    const bool due = (*uses == 0) | (*uses >= rows->period);
    *uses = (*uses & -(int32_t)!due) + times;
    rows->due[rows->n_due] = row;
    rows->n_due += hot & due;
    float *const places[2] = {rows->shared, rows->copies};
    return places[hot] + row * rows->stride;
}

/* Threads that start from the same row correct the same error, and the sum of their corrections
 * would overshoot. So what the others have already done in this one's direction is not done again.
 */
static inline void merge_row(float *shared, float *copy, float *base, int64_t width) {
    vec overlap = vec_zero(), square = vec_zero();
    for (int64_t at = 0; at < width; at += LANES) {
        const vec own = vec_load(copy + at) - vec_load(base + at);
        overlap = vec_fma(own, vec_load(shared + at) - vec_load(base + at), overlap);
        square = vec_fma(own, own, square);
    }
    const float done = vec_sum(overlap), wanted = vec_sum(square);
    const vec share = vec_splat(done <= 0 ? 1 : done < wanted ? 1 - done / wanted : 0);
    for (int64_t at = 0; at < width; at += LANES) {
        const vec own = vec_load(copy + at) - vec_load(base + at);
        const vec sum = vec_fma(own, share, vec_load(shared + at));
        vec_store(shared + at, sum);
        vec_store(copy + at, sum);
        vec_store(base + at, sum);
    }
}

static inline void merge_due_rows(hot_rows *rows) {
    enum { AHEAD = 3 };
    const int64_t stride = rows->stride;
    for (int64_t i = -AHEAD; i < rows->n_due; i++) {
        if (i + AHEAD < rows->n_due) {
            const int64_t soon = rows->due[i + AHEAD] * stride;
            prefetch_row(rows->shared + soon, stride);
            prefetch_row(rows->copies + soon, stride);
            prefetch_row(rows->bases + soon, stride);
        }
        if (i >= 0) {
            const int64_t at = rows->due[i] * stride;
            merge_row(rows->shared + at, rows->copies + at, rows->bases + at, stride);
        }
    }
    rows->n_due = 0;
}

static inline void merge_used_rows(hot_rows *rows) {
    for (int32_t row = 0; row < rows->count; row++) {
        rows->due[rows->n_due] = row;
        rows->n_due += rows->uses[row] > 0;
        if (rows->n_due == rows->max_due)
            merge_due_rows(rows);
    }
    merge_due_rows(rows);
}
