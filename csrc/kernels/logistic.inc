/* One gradient step on a block of logistic regressions: every input row against every output row.
 *
 * A block is a small matrix product, done in registers straight from the rows. All its errors are
 * computed first; one pass over the columns then applies both gradients. */
#pragma once

#include "../simd/functions.h"
#include "rows.inc"

/* Six outputs fill sixteen registers in both passes. With more, the second takes wider strips. */
enum { BLOCK_INPUTS = 10, BLOCK_OUTPUTS = 6, TILE_INPUTS = 2, TILE_SLOTS = 16 };
enum { BLOCK_VECTORS = REGISTERS / 16 };

/* The loss is flat past this score. So nothing overflows or is denormal, and rows that threads have
 * overshot together stop growing. */
#define MAX_SCORE 30.0f

/* A block lands at once, so over few distinct words its errors all push the same rows, and the
 * step can overshoot further each time. Errors that add up to more than this are scaled down. On
 * ordinary text that happens only in the first moments. */
#define MAX_STEP 1.0f

typedef struct {
    float *const *rows;
    const float *factors;   /* of their rates */
    float *const *upcoming; /* as many rows, to fetch while this block computes */
    float *entering;        /* an input row, likewise */
    int count;
    int positives; /* bit o is set if row o has the label 1, and clear for the label 0 */
    bool general;  /* if not, nothing is frozen, all factors are 1, and sinks are the inputs */
    bool frozen_outputs;
    float rate, log_odds;
    int64_t width; /* the columns in use, a multiple of LANES */
} output_block;

/* +1 for a positive, -1 for a negative and 0 for a spare lane, from slot `first` of a tile on. */
SPECIALISED vec tile_labels(const output_block *block, int first, int n_inputs, int n_outputs) {
    vec negative = vec_zero();
    ivec bits = {0};
    UNROLLED
    for (int lane = 0; lane < LANES; lane++) {
        const bool used = first + lane < n_inputs * n_outputs;
        negative[lane] = used ? -1 : 0;
        bits[lane] = used << (first + lane) % n_outputs;
    }
    return negative + vec_where((bits & block->positives) != 0, vec_splat(2));
}

/* rate * (label - sigmoid(score)), for labels as tile_labels gives them. */
SPECIALISED vec logistic_errors(vec scores, vec labels, float rate, log_sum *loss) {
    const vec against = scores * -labels;
    const vec odds =
        vec_exp(vec_max(vec_min(against, vec_splat(MAX_SCORE)), vec_splat(-MAX_SCORE)));
    const vec inverse_probability = vec_fma(odds, labels * labels, vec_splat(1));
    log_sum_add(loss, inverse_probability);
    return vec_where(against < MAX_SCORE, odds * (labels * rate) / inverse_probability);
}

/* Writes the errors of one or two inputs against all outputs. The lanes of the result add up to
 * their magnitudes. */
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
        const vec scores = vec_sum_each(dots + slot) - block->log_odds;
        const vec error = logistic_errors(scores, labels, block->rate, loss);
        vec_store(errors + slot, error);
        magnitudes = vec_fma(error, labels, magnitudes);
    }
    return magnitudes;
}

SPECIALISED void limit_step(float *errors, int count, float step) {
    if (UNLIKELY(step > MAX_STEP))
        for (int i = 0; i < count; i++)
            errors[i] *= MAX_STEP / step;
}

/* Fetching for writing would take a frozen row from the other threads that read it. */
SPECIALISED void prefetch_upcoming(output_block block, int n_outputs, bool frozen, int64_t column) {
    __builtin_prefetch(block.entering + column, FOR_WRITING);
    UNROLLED
    for (int o = 0; o < n_outputs; o++) {
        if (frozen)
            __builtin_prefetch(block.upcoming[o] + column, FOR_READING);
        else
            __builtin_prefetch(block.upcoming[o] + column, FOR_WRITING);
    }
}

/* Both gradients, for `n_vectors` from `column` on. They are added to what memory holds, so a word
 * that stands twice keeps both updates. */
SPECIALISED void apply_strip(output_block block, int n_outputs, bool general, int64_t column,
                             int n_vectors, float *const *inputs, sinks to, int n_inputs,
                             const float *errors) {
    const bool frozen = general && block.frozen_outputs;
    vec outputs[BLOCK_VECTORS][BLOCK_OUTPUTS], gradients[BLOCK_VECTORS][BLOCK_OUTPUTS];
    UNROLLED
    for (int v = 0; v < n_vectors; v++) {
        prefetch_upcoming(block, n_outputs, frozen, column + v * LANES);
        UNROLLED
        for (int o = 0; o < n_outputs; o++) {
            outputs[v][o] = vec_load(block.rows[o] + column + v * LANES);
            gradients[v][o] = vec_zero();
        }
    }
    NOT_UNROLLED /* or gcc spreads every error into a vector on the stack */
    for (int i = 0; i < n_inputs; i++, errors += n_outputs) {
        vec moved[BLOCK_VECTORS];
        UNROLLED
        for (int v = 0; v < n_vectors; v++) {
            const vec input = vec_load(inputs[i] + column + v * LANES);
            moved[v] = general ? vec_zero() : input;
            UNROLLED
            for (int o = 0; o < n_outputs; o++) {
                moved[v] = vec_fma(vec_splat(errors[o]), outputs[v][o], moved[v]);
                gradients[v][o] = vec_fma(vec_splat(errors[o]), input, gradients[v][o]);
            }
            if (general)
                moved[v] = vec_fma(moved[v], vec_splat(to.factors[i]), input);
        }
        UNROLLED
        for (int v = 0; v < n_vectors; v++)
            vec_store(to.rows[i] + column + v * LANES, moved[v]);
    }
    if (frozen)
        return;
    UNROLLED
    for (int o = 0; o < n_outputs; o++) {
        UNROLLED
        for (int v = 0; v < n_vectors; v++) {
            float *const output = block.rows[o] + column + v * LANES;
            const vec step = general ? gradients[v][o] * block.factors[o] : gradients[v][o];
            vec_store(output, vec_load(output) + step);
        }
    }
}

/* Input i is written to sink i. */
SPECIALISED void step_rows(const output_block *shared, int n_outputs, bool general,
                           float *const *inputs, sinks to, int n_inputs, log_sum *loss) {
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

    to.rows = general ? to.rows : inputs;
    int64_t column = 0;
    for (; column + BLOCK_VECTORS * LANES <= block.width; column += BLOCK_VECTORS * LANES)
        apply_strip(block, n_outputs, general, column, BLOCK_VECTORS, inputs, to, n_inputs, errors);
    if (BLOCK_VECTORS > 1 && column < block.width)
        apply_strip(block, n_outputs, general, column, 1, inputs, to, n_inputs, errors);
}

/* One input, which stays as it is: its gradient is added to `gradient`. */
SPECIALISED void apply_hidden(output_block block, int n_outputs, bool general, const float *scored,
                              const float *hidden, float *gradient) {
    const bool frozen = general && block.frozen_outputs;
    vec errors[BLOCK_OUTPUTS];
    float steps[BLOCK_OUTPUTS];
    UNROLLED
    for (int o = 0; o < n_outputs; o++) {
        errors[o] = vec_splat(scored[o]);
        steps[o] = scored[o] * block.factors[o];
    }
    for (int64_t column = 0; column < block.width; column += LANES) {
        const vec input = vec_load(hidden + column);
        vec sum = vec_load(gradient + column);
        prefetch_upcoming(block, n_outputs, frozen, column);
        UNROLLED
        for (int o = 0; o < n_outputs; o++) {
            const vec output = vec_load(block.rows[o] + column);
            sum = vec_fma(errors[o], output, sum);
            const vec step = general ? vec_splat(steps[o]) : errors[o];
            if (!frozen)
                vec_store(block.rows[o] + column, vec_fma(step, input, output));
        }
        vec_store(gradient + column, sum);
    }
}

/* `n_sharing` rows will get the gradient. */
SPECIALISED void step_hidden(const output_block *shared, int n_outputs, bool general, float *hidden,
                             float *gradient, int n_sharing, log_sum *loss) {
    const output_block block = *shared;
    float errors[TILE_SLOTS];
    const vec step = score_tile(&block, &hidden, 1, n_outputs, errors, loss);
    limit_step(errors, n_outputs, vec_sum(step) * __builtin_sqrtf((float)n_sharing));
    apply_hidden(block, n_outputs, general, errors, hidden, gradient);
}

/* Each number of outputs gets code of its own, which keeps those rows in registers. */
#define BLOCK_CASE(n_outputs, step, block, ...)                                                    \
    case n_outputs:                                                                                \
        if (block->general)                                                                        \
            step(block, n_outputs, true, __VA_ARGS__);                                             \
        else                                                                                       \
            step(block, n_outputs, false, __VA_ARGS__);                                            \
        break

#define FOR_BLOCK_SHAPE(step, block, ...)                                                          \
    switch (block->count) {                                                                        \
        BLOCK_CASE(1, step, block, __VA_ARGS__);                                                   \
        BLOCK_CASE(2, step, block, __VA_ARGS__);                                                   \
        BLOCK_CASE(3, step, block, __VA_ARGS__);                                                   \
        BLOCK_CASE(4, step, block, __VA_ARGS__);                                                   \
        BLOCK_CASE(5, step, block, __VA_ARGS__);                                                   \
        BLOCK_CASE(6, step, block, __VA_ARGS__);                                                   \
    }

OUT_OF_LINE void train_rows(const output_block *block, float *const *inputs, sinks to, int n_inputs,
                            log_sum *loss) {
    FOR_BLOCK_SHAPE(step_rows, block, inputs, to, n_inputs, loss);
}

OUT_OF_LINE void train_hidden(const output_block *block, float *hidden, float *gradient,
                              int n_sharing, log_sum *loss) {
    FOR_BLOCK_SHAPE(step_hidden, block, hidden, gradient, n_sharing, loss);
}
