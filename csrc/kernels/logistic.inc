/* One gradient step on a block of logistic regressions: every input row against every output row.
 *
 * A block is a small matrix product, done in registers straight from the rows. All its errors are
 * computed first; one pass over the columns then applies both gradients. */
#pragma once

#include "../simd/functions.h"

/* Six outputs fill AVX2's sixteen registers in both passes. */
enum { BLOCK_INPUTS = 10, BLOCK_OUTPUTS = 6, TILE_INPUTS = 2, TILE_SLOTS = 16 };

/* The loss is flat past this score. So nothing overflows or is denormal, and rows that threads have
 * overshot together stop growing. */
#define MAX_SCORE 30.0f

/* A block lands at once, so over few distinct words its errors all push the same rows, and the
 * step can overshoot further each time. Errors that add up to more than this are scaled down. On
 * ordinary text that happens only in the first moments. */
#define MAX_STEP 1.0f

typedef struct {
    float *rows[BLOCK_OUTPUTS];
    float *const *upcoming; /* as many rows, to fetch while this block computes */
    float *entering;        /* an input row, likewise */
    int count;
    bool first_is_target; /* the others are negatives */
    float rate;
    int64_t width; /* the columns in use, a multiple of LANES */
} output_block;

/* +1 for a target, -1 for a negative and 0 for a spare lane, from slot `first` of a tile on. */
SPECIALISED vec tile_labels(const output_block *block, int first, int n_inputs, int n_outputs) {
    vec negative = vec_zero(), flip = vec_zero();
    UNROLLED
    for (int lane = 0; lane < LANES; lane++) {
        const bool used = first + lane < n_inputs * n_outputs;
        negative[lane] = used ? -1 : 0;
        flip[lane] = used && (first + lane) % n_outputs == 0 ? 2 : 0;
    }
    return block->first_is_target ? negative + flip : negative;
}

/* Writes rate * (label - sigmoid(score)) for one or two inputs against all outputs. The lanes of
 * the result add up to their magnitudes. */
SPECIALISED vec score_tile(const output_block *block, float *const *inputs, int n_inputs,
                           int n_outputs, float *errors, log_sum *loss) {
    vec dots[TILE_SLOTS] = {0};
    for (int64_t column = 0; column < block->width; column += LANES) {
        UNROLLED
        for (int o = 0; o < n_outputs; o++) {
            const vec output = vec_load(block->rows[o] + column);
            UNROLLED
            for (int i = 0; i < n_inputs; i++) {
                const int slot = i * n_outputs + o;
                dots[slot] = vec_fma(vec_load(inputs[i] + column), output, dots[slot]);
            }
        }
    }
    vec magnitudes = vec_zero();
    UNROLLED
    for (int slot = 0; slot < n_inputs * n_outputs; slot += LANES) {
        const vec labels = tile_labels(block, slot, n_inputs, n_outputs);
        const vec against = vec_sum_each(dots + slot) * -labels;
        const vec odds =
            vec_exp(vec_max(vec_min(against, vec_splat(MAX_SCORE)), vec_splat(-MAX_SCORE)));
        const vec inverse_probability = vec_fma(odds, labels * labels, vec_splat(1));
        const vec slope = odds * (labels * block->rate) / inverse_probability;
        const vec error = vec_where(against < MAX_SCORE, slope);
        vec_store(errors + slot, error);
        magnitudes = vec_fma(error, labels, magnitudes);
        log_sum_add(loss, inverse_probability);
    }
    return magnitudes;
}

SPECIALISED void limit_step(float *errors, int count, float step) {
    if (UNLIKELY(step > MAX_STEP))
        for (int i = 0; i < count; i++)
            errors[i] *= MAX_STEP / step;
}

/* Gradients are added to what memory holds, so a word that stands twice keeps both updates. */
SPECIALISED void step_rows(const output_block *shared, int n_outputs, float *const *inputs,
                           int n_inputs, log_sum *loss) {
    const output_block block = *shared;
    float errors[BLOCK_INPUTS * BLOCK_OUTPUTS + TILE_SLOTS];
    vec step = vec_zero();
    int i = 0;
    for (; i + TILE_INPUTS <= n_inputs; i += TILE_INPUTS)
        step +=
            score_tile(&block, inputs + i, TILE_INPUTS, n_outputs, errors + i * n_outputs, loss);
    if (i < n_inputs)
        step += score_tile(&block, inputs + i, 1, n_outputs, errors + i * n_outputs, loss);
    limit_step(errors, n_inputs * n_outputs, vec_sum(step));

    for (int64_t column = 0; column < block.width; column += LANES) {
        vec outputs[BLOCK_OUTPUTS], gradients[BLOCK_OUTPUTS];
        __builtin_prefetch(block.entering + column, FOR_WRITING);
        UNROLLED
        for (int o = 0; o < n_outputs; o++) {
            __builtin_prefetch(block.upcoming[o] + column, FOR_WRITING);
            outputs[o] = vec_load(block.rows[o] + column);
            gradients[o] = vec_zero();
        }
        for (i = 0; i < n_inputs; i++) {
            const vec input = vec_load(inputs[i] + column);
            vec moved = input;
            UNROLLED
            for (int o = 0; o < n_outputs; o++) {
                const vec error = vec_splat(errors[i * n_outputs + o]);
                moved = vec_fma(error, outputs[o], moved);
                gradients[o] = vec_fma(error, input, gradients[o]);
            }
            vec_store(inputs[i] + column, moved);
        }
        UNROLLED
        for (int o = 0; o < n_outputs; o++)
            vec_store(block.rows[o] + column, vec_load(block.rows[o] + column) + gradients[o]);
    }
}

/* One input, which stays as it is: its gradient is added to `gradient`, for `n_sharing` rows. */
SPECIALISED void step_hidden(const output_block *shared, int n_outputs, float *hidden,
                             float *gradient, int n_sharing, log_sum *loss) {
    const output_block block = *shared;
    float scored[TILE_SLOTS];
    const vec step = score_tile(&block, &hidden, 1, n_outputs, scored, loss);
    limit_step(scored, n_outputs, vec_sum(step) * __builtin_sqrtf((float)n_sharing));
    vec errors[BLOCK_OUTPUTS];
    UNROLLED
    for (int o = 0; o < n_outputs; o++)
        errors[o] = vec_splat(scored[o]);
    for (int64_t column = 0; column < block.width; column += LANES) {
        const vec input = vec_load(hidden + column);
        vec sum = vec_load(gradient + column);
        __builtin_prefetch(block.entering + column, FOR_WRITING);
        UNROLLED
        for (int o = 0; o < n_outputs; o++) {
            __builtin_prefetch(block.upcoming[o] + column, FOR_WRITING);
            const vec output = vec_load(block.rows[o] + column);
            sum = vec_fma(errors[o], output, sum);
            vec_store(block.rows[o] + column, vec_fma(errors[o], input, output));
        }
        vec_store(gradient + column, sum);
    }
}

/* Each number of outputs gets code of its own, which keeps those rows in registers. */
#define FOR_OUTPUT_COUNT(step, block, ...)                                                         \
    switch (block->count) {                                                                        \
    case 1:                                                                                        \
        step(block, 1, __VA_ARGS__);                                                               \
        break;                                                                                     \
    case 2:                                                                                        \
        step(block, 2, __VA_ARGS__);                                                               \
        break;                                                                                     \
    case 3:                                                                                        \
        step(block, 3, __VA_ARGS__);                                                               \
        break;                                                                                     \
    case 4:                                                                                        \
        step(block, 4, __VA_ARGS__);                                                               \
        break;                                                                                     \
    case 5:                                                                                        \
        step(block, 5, __VA_ARGS__);                                                               \
        break;                                                                                     \
    case 6:                                                                                        \
        step(block, 6, __VA_ARGS__);                                                               \
        break;                                                                                     \
    }

OUT_OF_LINE void train_rows(const output_block *block, float *const *inputs, int n_inputs,
                            log_sum *loss){
    FOR_OUTPUT_COUNT(step_rows, block, inputs, n_inputs, loss)}

OUT_OF_LINE void train_hidden(const output_block *block, float *hidden, float *gradient,
                              int n_sharing, log_sum *loss) {
    FOR_OUTPUT_COUNT(step_hidden, block, hidden, gradient, n_sharing, loss)
}
