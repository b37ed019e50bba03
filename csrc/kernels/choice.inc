/* Random choices in vectors: uniform numbers, and one of many weights. */
#pragma once

#include "../random.h"
#include "../simd/vector.h"

/* xoshiro128+ (Blackman and Vigna 2018) in each lane. */
typedef struct {
    uvec state[4];
} vec_generator;

static inline vec_generator vec_generator_new(uint64_t stream) {
    vec_generator generator;
    for (int i = 0; i < 4 * LANES; i++)
        generator.state[i / LANES][i % LANES] = (uint32_t)random_bits(stream, (uint64_t)i);
    return generator;
}

/* Uniform on [0, 1). */
SPECIALISED vec vec_random(vec_generator *generator) {
    uvec *s = generator->state;
    const uvec bits = s[0] + s[3], shifted = s[1] << 9;
    s[2] ^= s[0], s[3] ^= s[1], s[1] ^= s[2], s[0] ^= s[3], s[2] ^= shifted;
    s[3] = s[3] << 11 | s[3] >> 21;
    return __builtin_convertvector((ivec)(bits >> 8), vec) * 0x1p-24f;
}

enum { NO_CHOICE = -1 };

/* The choices below find the weight whose stretch of the total holds a target.
 *
 * Weights lie in rows of LANES, and `sums` holds their running sums down each column, which cost
 * nothing beyond the total. A running sum across the last row picks the column, and a search down
 * it picks the row. Rounding can give NO_CHOICE, about once in 10^7 times, but no weight of zero.
 */

/* `rest` is what is left of the target after the columns before. */
SPECIALISED int64_t choose_row(const float *column, int64_t n_rows, int64_t pitch, float rest) {
    int64_t row = 0;
    for (int64_t left = n_rows; left > 1; left -= left / 2)
        row += column[(row + left / 2 - 1) * pitch] <= rest ? left / 2 : 0;
    return UNLIKELY(column[row * pitch] <= rest) ? NO_CHOICE : row;
}

SPECIALISED int choose_weight(const float *sums, int n_rows, float target) {
    float before[LANES + 1];
    const vec across = vec_running_sum(vec_load(sums + (n_rows - 1) * LANES));
    before[0] = 0;
    vec_store(before + 1, across);
    const int column = __builtin_ctz(~mask_bits(across <= target));
    if (UNLIKELY(column == LANES))
        return NO_CHOICE;
    const float rest = target - before[column];
    int row = 0; /* a lone choice waits less for a count than for a search */
    NOT_UNROLLED
    for (int i = 0; i < n_rows; i++)
        row += sums[i * LANES + column] <= rest;
    return UNLIKELY(row == n_rows) ? NO_CHOICE : row * LANES + column;
}

/* For LANES sets of weights at once, given the last row of each. Lane i is then of set i. */
SPECIALISED void sum_across(const vec last_rows[LANES], vec across[LANES]) {
    vec_transpose(last_rows, across);
    UNROLLED
    for (int column = 1; column < LANES; column++)
        across[column] += across[column - 1];
}

/* Each set's column. Takes the columns before it off its target. */
SPECIALISED ivec choose_columns(const vec across[LANES], vec *targets) {
    ivec columns = {0};
    vec before = vec_zero();
    UNROLLED
    for (int column = 0; column < LANES - 1; column++) {
        const ivec is_passed = across[column] <= *targets;
        columns -= is_passed;
        before = vec_select(is_passed, across[column], before);
    }
    *targets -= before;
    return columns;
}
