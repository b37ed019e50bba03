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

static inline void prefetch_row(const float *row, int64_t width) {
    for (int64_t column = 0; column < width; column += LINE_FLOATS)
        __builtin_prefetch(row + column, FOR_WRITING);
}

SPECIALISED void average_strip(int64_t column, int n_vectors, float *const *rows, int n_rows,
                               float *mean) {
    vec sums[STRIP] = {0};
    for (int r = 0; r < n_rows; r++) {
        UNROLLED
        for (int v = 0; v < n_vectors; v++)
            sums[v] += vec_load(rows[r] + column + v * LANES);
    }
    UNROLLED
    for (int v = 0; v < n_vectors; v++)
        vec_store(mean + column + v * LANES, sums[v] * (1.0f / (float)n_rows));
}

static inline void average_rows(float *const *rows, int n_rows, int64_t width,
                                float *mean){FOR_STRIPS(average_strip, width, rows, n_rows, mean)}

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
static inline void spend_gradient(float *gradient, int64_t width, float *const *rows, int n_rows) {
    FOR_STRIPS(spend_strip, width, gradient, rows, n_rows)
}
