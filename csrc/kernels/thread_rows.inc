/* Where one thread trains each row of a matrix (see weights.h).
 *
 * A row that Hogwild threads write in turn moves between their caches each time, and between the
 * chiplets or sockets of a large machine that costs more than the arithmetic. So a thread trains
 * its own copy of a hot row, and after every few uses adds what it learned to the shared row and
 * takes the sum. */
#pragma once

#include "../scratch.h"
#include "rows.inc"
#include "weights.h"

typedef struct {
    fe_weights weights;
    float *copies, *bases; /* of the hot rows: now, and as they were last taken */
    int32_t *uses;  /* by hot row, since it was last taken; one more entry absorbs the other rows */
    int32_t period; /* the uses between two merges */
    int32_t n_slots; /* that a replica has given out */
    int32_t *due;    /* rows to fetch before they are used */
    int64_t n_due, max_due;
} thread_rows;

/* `max_due` is the most uses between two calls of fetch_due_rows. */
static inline thread_rows thread_rows_new(scratch *memory, fe_weights weights, int32_t period,
                                          int64_t max_due) {
    thread_rows rows = {weights, .period = period, .max_due = max_due};
    rows.copies = scratch_zeros(memory, weights.n_hot * weights.stride, sizeof *rows.copies);
    rows.bases = scratch_zeros(memory, weights.n_hot * weights.stride, sizeof *rows.bases);
    rows.uses = scratch_zeros(memory, weights.n_hot + 1, sizeof *rows.uses);
    rows.due = scratch_zeros(memory, max_due + 1, sizeof *rows.due);
    return rows;
}

SPECIALISED float *use_shared_row(thread_rows *rows, int32_t row, int32_t times) {
    const bool hot = row < rows->weights.n_hot;
    int32_t *uses = rows->uses + min_i64(row, rows->weights.n_hot);
    const bool due = (*uses == 0) | (*uses >= rows->period);
    *uses = (*uses & -(int32_t)!due) + times;
    rows->n_due += hot & due;
    float *const places[2] = {rows->weights.rows, rows->copies};
    return places[hot] + row * rows->weights.stride;
}

SPECIALISED float *use_replica_row(thread_rows *rows, int32_t row) {
    int32_t *slot = rows->weights.slots + row;
    const bool due = *slot == 0;
    rows->n_slots += due;
    rows->n_due += due;
    *slot |= rows->n_slots & -(int32_t)due;
    return rows->weights.copies + *slot * rows->weights.stride;
}

/* The row is ready after the next fetch_due_rows. A branch on the row would be a coin toss. */
SPECIALISED float *use_row(thread_rows *rows, int32_t row, int32_t times) {
    rows->due[rows->n_due] = row;
    return rows->weights.copies ? use_replica_row(rows, row) : use_shared_row(rows, row, times);
}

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

static inline void merge_row(float *shared, float *copy, float *base, int64_t width) {
    const vec share = share_left(shared, copy, base, width);
    for (int64_t at = 0; at < width; at += LANES) {
        const vec change = vec_load(copy + at) - vec_load(base + at);
        const vec sum = vec_fma(change, share, vec_load(shared + at));
        vec_store(shared + at, sum);
        vec_store(copy + at, sum);
        vec_store(base + at, sum);
    }
}

OUT_OF_LINE void fetch_rows(thread_rows rows) {
    enum { AHEAD = 3 };
    const fe_weights weights = rows.weights;
    const int64_t stride = weights.stride;
    for (int64_t i = -AHEAD; i < rows.n_due; i++) {
        if (i + AHEAD < rows.n_due) {
            const int64_t row = rows.due[i + AHEAD], at = row * stride;
            if (weights.copies) {
                for (int64_t column = 0; column < stride; column += LINE_FLOATS)
                    __builtin_prefetch(weights.rows + at + column, FOR_READING);
            } else {
                prefetch_row(weights.rows + at, stride);
                prefetch_row(rows.copies + at, stride);
                prefetch_row(rows.bases + at, stride);
            }
        }
        if (i >= 0) {
            const int64_t row = rows.due[i], at = row * stride;
            if (weights.copies)
                copy_row(weights.copies + weights.slots[row] * stride, weights.rows + at, stride);
            else
                merge_row(weights.rows + at, rows.copies + at, rows.bases + at, stride);
        }
    }
}

/* By value, so that a caller's local copy of `rows` can live in registers. */
SPECIALISED thread_rows fetch_due_rows(thread_rows rows) {
    fetch_rows(rows);
    rows.n_due = 0;
    return rows;
}

/* Hands in what the hot rows have learned since their last merge. */
static inline void close_rows(thread_rows rows) {
    for (int32_t row = 0; row < rows.weights.n_hot; row++) {
        rows.due[rows.n_due] = row;
        rows.n_due += rows.uses[row] > 0;
        if (rows.n_due == rows.max_due)
            rows = fetch_due_rows(rows);
    }
    fetch_rows(rows);
}
