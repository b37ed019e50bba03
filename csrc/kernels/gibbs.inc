/* What both Gibbs samplers share. */
#pragma once

#include "gibbs.h"

#include "../random.h"
#include "../simd/vector.h"

enum { NO_CHOICE = -1 };

/* Finds the weight whose stretch of the total holds `target`.
 *
 * Weights lie in rows of `width`, and `sums` holds their running sums down each column, which cost
 * nothing beyond the total. One running sum across the last row then picks the column, and counting
 * picks the row. Rounding can give NO_CHOICE, about once in 10^7 times, but no weight of zero. */
SPECIALISED int choose_weight(const float *sums, int n_rows, int width, float target) {
    float before[LINE_FLOATS + 1];
    before[0] = 0;
    float carried = 0;
    uint32_t passed = 0;
    UNROLLED
    for (int lane = 0; lane < width; lane += LANES) {
        vec across = vec_running_sum(vec_load(sums + (n_rows - 1) * width + lane));
        if (lane > 0)
            across += carried;
        carried = across[LANES - 1];
        vec_store(before + 1 + lane, across);
        passed |= mask_bits(across <= target) << lane;
    }
    const int column = __builtin_ctz(~passed);
    if (UNLIKELY(column == width))
        return NO_CHOICE;
    const float rest = target - before[column];
    int row = 0;
    for (int r = 0; r < n_rows; r++)
        row += sums[r * width + column] <= rest;
    return UNLIKELY(row == n_rows) ? NO_CHOICE : row * width + column;
}

/* A move multiplies p(words, topics) by the ratio of the two topics' weights. Keeping that product
 * gives the likelihood after every sweep for two multiplications a move. */
typedef struct {
    double gained, lost, logarithm;
} likelihood_change;

#define NO_CHANGE ((likelihood_change){1, 1, 0})

static inline double total_change(likelihood_change change) {
    return change.logarithm + __builtin_log(change.gained) - __builtin_log(change.lost);
}

static inline bool is_moderate(double x) { return x > 1e-250 && x < 1e250; }

static inline void note_move(likelihood_change *change, float from, float to) {
    change->gained *= to;
    change->lost *= from;
    if (UNLIKELY(!is_moderate(change->gained) || !is_moderate(change->lost)))
        *change = (likelihood_change){1, 1, total_change(*change)};
}

static inline float inverse_total(int64_t total, float eta_sum) {
    return 1 / ((float)total + eta_sum);
}

/* A draw's high half decides whether a token stays, and its low half where it goes. */
static inline bool stays(uint64_t draw, float own, float others) {
    return random_fraction((uint32_t)(draw >> 32)) * (own + others) < own;
}
