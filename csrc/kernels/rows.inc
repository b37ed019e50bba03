/* Whole-row operations. A width is a multiple of LANES. */
#pragma once

#include "../simd/vector.h"

/* Vectors handled together, so that the loop over rows costs little beside the arithmetic. */
enum { STRIP = 8 };

/* Calls `operation(column, n_vectors, ...)` across a row, always with a constant n_vectors. */
#define FOR_STRIPS(operation, width, ...)                                                          \
    for (int64_t column = 0; column < (width); column += STRIP * LANES) {                          \
        const int64_t left = min_i64(STRIP, ((width) - column) / LANES);                           \
        UNROLLED                                                                                   \
        for (int n_vectors = 1; n_vectors <= STRIP; n_vectors++)                                   \
            if (left == n_vectors)                                                                 \
                operation(column, n_vectors, __VA_ARGS__);                                         \
    }

SPECIALISED void prefetch_row(const float *row, int64_t width) {
    for (int64_t column = 0; column < width; column += LINE_FLOATS)
        __builtin_prefetch(row + column, FOR_WRITING);
}

static inline void copy_row(float *to, const float *from, int64_t width) {
    for (int64_t column = 0; column < width; column += LANES)
        vec_store(to + column, vec_load(from + column));
}

static inline void scale_row(float *row, float factor, int64_t width) {
    for (int64_t column = 0; column < width; column += LANES)
        vec_store(row + column, vec_load(row + column) * factor);
}

static inline void add_row(float *to, const float *from, float factor, int64_t width) {
    for (int64_t at = 0; at < width; at += LANES)
        vec_store(to + at, vec_fma(vec_load(from + at), vec_splat(factor), vec_load(to + at)));
}

SPECIALISED void sum_strip(int64_t column, int n_vectors, float *const *rows, int n_rows,
                           float factor, float *result) {
    vec sums[STRIP] = {0};
    for (int r = 0; r < n_rows; r++) {
        UNROLLED
        for (int v = 0; v < n_vectors; v++)
            sums[v] += vec_load(rows[r] + column + v * LANES);
    }
    UNROLLED
    for (int v = 0; v < n_vectors; v++)
        vec_store(result + column + v * LANES, sums[v] * factor);
}

/* Writes `factor` times the sum of the rows. */
OUT_OF_LINE void sum_rows(float *const *rows, int n_rows, float factor, int64_t width,
                          float *result) {
    FOR_STRIPS(sum_strip, width, rows, n_rows, factor, result);
}

static inline void average_rows(float *const *rows, int n_rows, int64_t width, float *mean) {
    sum_rows(rows, n_rows, 1.0f / (float)n_rows, width, mean);
}

SPECIALISED void spend_strip(int64_t column, int n_vectors, float *gradient, float *const *rows,
                             int n_rows) {
    vec steps[STRIP];
    UNROLLED
    for (int v = 0; v < n_vectors; v++) {
        steps[v] = vec_load(gradient + column + v * LANES);
        vec_store(gradient + column + v * LANES, vec_zero());
    }
    for (int r = 0; r < n_rows; r++) {
        float *strip = rows[r] + column;
        UNROLLED
        for (int v = 0; v < n_vectors; v++)
            vec_store(strip + v * LANES, vec_load(strip + v * LANES) + steps[v]);
    }
}

/* Adds the gradient to every row, and leaves it at zero. */
OUT_OF_LINE void spend_gradient(float *gradient, int64_t width, float *const *rows, int n_rows) {
    FOR_STRIPS(spend_strip, width, gradient, rows, n_rows);
}
