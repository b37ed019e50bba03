/* Whole-row operations. A width is a multiple of LANES. */
#pragma once

#include "../scratch.h"
#include "../simd/vector.h"

/* Vectors handled together, so that the loop over rows costs little beside the arithmetic. */
enum { STRIP = 8 };

/* A small matrix product keeps this many vectors of this many rows in registers. */
enum { PRODUCT_ROWS = 4, PRODUCT_STRIP = REGISTERS / 2 / PRODUCT_ROWS };

/* Calls `operation(column, n_vectors, ...)` across a row, with a constant n_vectors <= `strip`. */
#define FOR_STRIPS(strip, operation, width, ...)                                                   \
    for (int64_t column = 0; column < (width); column += (strip) * LANES) {                        \
        const int64_t left = min_i64(strip, ((width) - column) / LANES);                           \
        UNROLLED                                                                                   \
        for (int n_vectors = 1; n_vectors <= (strip); n_vectors++)                                 \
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

/* Weight decay, in a form that no amount can overshoot. */
static inline void shrink_row(float *row, float amount, int64_t width) {
    scale_row(row, 1 / (1 + amount), width);
}

static inline void add_row(float *to, const float *from, float factor, int64_t width) {
    for (int64_t at = 0; at < width; at += LANES)
        vec_store(to + at, vec_fma(vec_load(from + at), vec_splat(factor), vec_load(to + at)));
}

/* Lane r is the product of `own` with rows[r]. */
SPECIALISED vec dot_each(const float *own, const float *const *rows, int64_t width) {
    vec dots[LANES] = {0};
    for (int64_t column = 0; column < width; column += LANES) {
        const vec values = vec_load(own + column);
        UNROLLED
        for (int r = 0; r < LANES; r++)
            dots[r] = vec_fma(vec_load(rows[r] + column), values, dots[r]);
    }
    return vec_sum_each(dots);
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
    FOR_STRIPS(STRIP, sum_strip, width, rows, n_rows, factor, result);
}

static inline void average_rows(float *const *rows, int n_rows, int64_t width, float *mean) {
    sum_rows(rows, n_rows, 1.0f / (float)n_rows, width, mean);
}

/* Rows to add to, each with what multiplies its share. */
typedef struct {
    float *const *rows;
    const float *factors;
} sinks;

SPECIALISED sinks sinks_from(sinks all, int64_t first) {
    return (sinks){all.rows + first, all.factors + first};
}

SPECIALISED void add_strip(float *to, const vec *strip, int n_vectors, float factor) {
    UNROLLED
    for (int v = 0; v < n_vectors; v++)
        vec_store(to + v * LANES, vec_fma(strip[v], vec_splat(factor), vec_load(to + v * LANES)));
}

SPECIALISED void spend_strip(int64_t column, int n_vectors, float *gradient, sinks to, int n_rows) {
    vec steps[STRIP];
    UNROLLED
    for (int v = 0; v < n_vectors; v++) {
        steps[v] = vec_load(gradient + column + v * LANES);
        vec_store(gradient + column + v * LANES, vec_zero());
    }
    for (int r = 0; r < n_rows; r++)
        add_strip(to.rows[r] + column, steps, n_vectors, to.factors[r]);
}

/* Adds the gradient to every row, and leaves it at zero. */
OUT_OF_LINE void spend_gradient(float *gradient, int64_t width, sinks to, int n_rows) {
    FOR_STRIPS(STRIP, spend_strip, width, gradient, to, n_rows);
}

/* Ends a product: its first `n_rows` rows are added to the sinks, or else replace them. */
SPECIALISED void put_product(vec product[PRODUCT_ROWS][PRODUCT_STRIP], int n_rows, int64_t column,
                             int n_vectors, sinks to, bool adds) {
    UNROLLED
    for (int r = 0; r < PRODUCT_ROWS; r++) {
        if (r < n_rows && adds) {
            add_strip(to.rows[r] + column, product[r], n_vectors, to.factors[r]);
        } else if (r < n_rows) {
            UNROLLED
            for (int v = 0; v < n_vectors; v++)
                vec_store(to.rows[r] + column + v * LANES, product[r][v] * to.factors[r]);
        }
    }
}

static inline float *scratch_ones(scratch *memory, int64_t count) {
    float *ones = scratch_zeros(memory, count, sizeof *ones);
    for (int64_t i = 0; ones && i < count; i++)
        ones[i] = 1;
    return ones;
}
