/* Whole-row operations. A width is a multiple of LANES. */
#pragma once

#include "../simd/vector.h"

/* Vectors handled together, so that the loop over rows costs little beside the arithmetic. */
enum { STRIP = 4 };

static inline void prefetch_row(const float *row, int64_t width) {
    for (int64_t column = 0; column < width; column += LINE_FLOATS)
        __builtin_prefetch(row + column, FOR_WRITING);
}

SPECIALISED void average_strip(float *const *rows, int n_rows, int64_t column, int n_vectors,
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

static inline void average_rows(float *const *rows, int n_rows, int64_t width, float *mean) {
    int64_t column = 0;
    for (; column + STRIP * LANES <= width; column += STRIP * LANES)
        average_strip(rows, n_rows, column, STRIP, mean);
    for (; column < width; column += LANES)
        average_strip(rows, n_rows, column, 1, mean);
}

SPECIALISED void spend_strip(float *gradient, int64_t column, int n_vectors, float *const *rows,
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
    int64_t column = 0;
    for (; column + STRIP * LANES <= width; column += STRIP * LANES)
        spend_strip(gradient, column, STRIP, rows, n_rows);
    for (; column < width; column += LANES)
        spend_strip(gradient, column, 1, rows, n_rows);
}
