/* One exact gradient step on a softmax over all output rows. */
#pragma once

#include "logistic.inc"

/* Rows whose gradients are applied in one pass. It divides every LANES. */
enum { SOFTMAX_BLOCK = 4 };

/* Writes the scores of `n_rows` rows, a multiple of LANES. */
static inline void score_rows(float *const *rows, int64_t n_rows, const float *hidden,
                              int64_t width, float *scores) {
    for (int64_t first = 0; first < n_rows; first += LANES) {
        vec dots[LANES] = {0};
        for (int64_t column = 0; column < width; column += LANES) {
            const vec input = vec_load(hidden + column);
            UNROLLED
            for (int r = 0; r < LANES; r++)
                dots[r] = vec_fma(vec_load(rows[first + r] + column), input, dots[r]);
        }
        vec_store(scores + first, vec_sum_each(dots));
    }
}

/* `outputs` and `errors` are padded to a multiple of LANES. Of the block, only the settings are
 * used. Adds the hidden vector's gradient to `gradient`, and returns -log p(target). */
OUT_OF_LINE double train_softmax(output_block block, sinks outputs, int64_t n_rows, int64_t target,
                                 float *hidden, float *gradient, float *errors) {
    const int64_t padded = round_up(n_rows, LANES);
    float *const *rows = outputs.rows;
    score_rows(rows, padded, hidden, block.width, errors);
    float highest = errors[0];
    for (int64_t r = 1; r < n_rows; r++)
        highest = errors[r] > highest ? errors[r] : highest;
    const float target_score = errors[target] - highest;
    for (int64_t r = 0; r < padded; r += LANES)
        vec_store(errors + r,
                  vec_exp(vec_max(vec_load(errors + r) - highest, vec_splat(-MAX_SCORE))));
    memset(errors + n_rows, 0, (size_t)(padded - n_rows) * sizeof *errors);
    vec sums = vec_zero();
    for (int64_t r = 0; r < padded; r += LANES)
        sums += vec_load(errors + r);
    const float total = vec_sum(sums);
    for (int64_t r = 0; r < padded; r += LANES)
        vec_store(errors + r, vec_load(errors + r) * (-block.rate / total));
    errors[target] += block.rate;

    for (int64_t first = 0; first < n_rows; first += SOFTMAX_BLOCK) {
        block.rows = rows + first;
        block.factors = outputs.factors + first;
        block.upcoming = rows + min_i64(first + SOFTMAX_BLOCK, padded - SOFTMAX_BLOCK);
        apply_hidden(block, SOFTMAX_BLOCK, true, errors + first, hidden, gradient);
    }
    return __builtin_log(total) - target_score;
}
