/* The two things that bound a kernel, each on its own. limits.py builds this for the machine. */
#include <stdint.h>

enum { LINE_FLOATS = 16, CHAINS = 12, ROWS_AHEAD = 16 };

typedef float vec __attribute__((vector_size(4 * LANES)));

/* Independent chains, enough to fill the pipelines. Returns the multiply-adds done. */
int64_t multiply_add(float *values, int64_t repeats) {
    const vec factor = values[0] - (vec){0};
    vec sums[CHAINS];
    for (int chain = 0; chain < CHAINS; chain++)
        sums[chain] = factor + (float)chain;
    for (int64_t i = 0; i < repeats; i++) {
#pragma GCC unroll 16
        for (int chain = 0; chain < CHAINS; chain++)
            sums[chain] = sums[chain] * factor + factor;
    }
    for (int chain = 0; chain < CHAINS; chain++)
        *(vec *)values += sums[chain];
    return repeats * CHAINS * LANES;
}

/* Reads and writes the given rows, each fetched well ahead. Returns how many. */
int64_t update_rows(float *matrix, int64_t stride, const int32_t *rows, int64_t n_rows) {
    for (int64_t i = 0; i + ROWS_AHEAD < n_rows; i++) {
        float *row = matrix + rows[i] * stride, *upcoming = matrix + rows[i + ROWS_AHEAD] * stride;
        for (int64_t line = 0; line < stride; line += LINE_FLOATS) {
            __builtin_prefetch(upcoming + line, 1);
            for (int at = 0; at < LINE_FLOATS; at += LANES)
                *(vec *)(row + line + at) += 1;
        }
    }
    return n_rows - ROWS_AHEAD;
}
