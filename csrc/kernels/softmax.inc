/* One exact gradient step on a softmax over all output rows. */
#pragma once

#include "logistic.inc"

/* Rows whose gradients are applied in one pass. It divides every LANES. */
enum { SOFTMAX_BLOCK = 4 };

/* Writes the scores of `n_rows` rows, a multiple of LANES. */
static inline void score_rows(float *const *rows, int64_t n_rows, const float *hidden,
                              int64_t width, float *scores) {
    for (int64_t first = 0; first < n_rows; first += LANES)
        vec_store(scores + first, dot_each(hidden, (const float *const *)rows + first, width));
}

static inline float highest_of(const float *scores, int64_t count) {
    vec highests = vec_splat(scores[0]);
    int64_t done = 0;
    for (; done + LANES <= count; done += LANES)
        highests = vec_max(highests, vec_load(scores + done));
    float highest = scores[0];
    for (int lane = 0; done && lane < LANES; lane++)
        highest = highests[lane] > highest ? highests[lane] : highest;
    for (; done < count; done++)
        highest = scores[done] > highest ? scores[done] : highest;
    return highest;
}

/* Replaces scores by exp(score - highest) and their padding by zeros, and returns the sum. */
static inline float exponentiate(float *scores, int64_t count, float highest) {
    vec sums = vec_zero();
    for (int64_t r = 0; r < count; r += LANES) {
        const vec power = vec_exp(vec_max(vec_load(scores + r) - highest, vec_splat(-MAX_SCORE)));
        const vec kept = vec_where(lane_numbers() < (int32_t)min_i64(count - r, LANES), power);
        vec_store(scores + r, kept);
        sums += kept;
    }
    return vec_sum(sums);
}

/* `outputs` and `errors` are padded to a multiple of LANES. Of the block, only the settings are
 * used. Adds the hidden vector's gradient to `gradient`, and returns -log p(target). */
OUT_OF_LINE double train_softmax(output_block block, sinks outputs, int64_t n_rows, int64_t target,
                                 float *hidden, float *gradient, float *errors) {
    const int64_t padded = round_up(n_rows, LANES);
    float *const *rows = outputs.rows;
    score_rows(rows, padded, hidden, block.width, errors);
    const float highest = highest_of(errors, n_rows), target_score = errors[target] - highest;
    const float total = exponentiate(errors, n_rows, highest);
    scale_row(errors, -block.rate / total, padded);
    errors[target] += block.rate;

    for (int64_t first = 0; first < n_rows; first += SOFTMAX_BLOCK) {
        block.rows = rows + first;
        block.factors = outputs.factors + first;
        block.upcoming = rows + min_i64(first + SOFTMAX_BLOCK, padded - SOFTMAX_BLOCK);
        apply_hidden(block, SOFTMAX_BLOCK, true, errors + first, hidden, gradient);
    }
    return __builtin_log(total) - target_score;
}
