/* In-batch negatives: each window is scored against the centres of a few others.
 *
 * Those rows are needed anyway, so negatives cost no memory traffic, and a square of windows by
 * centres is three small matrix products. Its windows must lie far apart in the corpus. Otherwise
 * words of one subject would be taught to repel each other. */
#pragma once

#include "logistic.inc"
#include "word2vec.h"

/* The windows of a square. Every LANES divides it. Twice as many score a little better on
 * analogies, but take half as long again. */
enum { SQUARE = 16 };

/* An error moves its score by about itself times the squared lengths of the two rows. If all of a
 * square's would add up to more than this, they are scaled down, which keeps high rates stable. */
#define MAX_SQUARE_STEP 80.0f

/* Copies of its rows: the first vector of each, then the second, and so on. */
typedef struct {
    float *hidden, *outputs;
    int64_t width;
    bool frozen_outputs;
    float weight_decay;
} square;

static inline square square_new(scratch *memory, const fe_word2vec *model) {
    const int64_t width = round_up(model->vector_size, LANES);
    return (square){scratch_zeros(memory, SQUARE * width, sizeof(float)),
                    scratch_zeros(memory, SQUARE * width, sizeof(float)), width,
                    model->frozen_outputs, model->weight_decay};
}

SPECIALISED float *packed_at(float *packed, int row, int64_t column) {
    return packed + column * SQUARE + row * LANES;
}

/* Writes the scores of output o for all windows, and meanwhile fetches two rows. */
SPECIALISED void score_output(square s, int o, const float *const upcoming[2], float *scores) {
    for (int first = 0; first < SQUARE; first += LANES) {
        vec dots[LANES] = {0};
        NOT_UNROLLED
        for (int64_t column = 0; column < s.width; column += LANES) {
            const vec output = vec_load(packed_at(s.outputs, o, column));
            const float *hidden = packed_at(s.hidden, first, column);
            if (first == 0) {
                __builtin_prefetch(upcoming[0] + column, FOR_WRITING);
                __builtin_prefetch(upcoming[1] + column, FOR_WRITING);
            }
            UNROLLED
            for (int i = 0; i < LANES; i++)
                dots[i] = vec_fma(vec_load(hidden + i * LANES), output, dots[i]);
        }
        vec_store(scores + first, vec_sum_each(dots));
    }
}

/* Turns scores into errors. The odds of a negative are taken off first, so that no direction of the
 * vectors is spent on them, and a score learns log(p(word | context) / p(word)). */
SPECIALISED void find_errors(float *scores, int count, float rate, float squared_lengths,
                             log_sum *loss) {
    const float odds = __builtin_logf((float)max_i64(1, count - 1));
    vec step = vec_zero();
    log_sum sum = *loss;
    for (int i = 0; i < count * SQUARE; i += LANES) {
        const ivec windows = i % SQUARE + lane_numbers();
        const vec signs = vec_where(windows == i / SQUARE, vec_splat(2)) - 1;
        const vec labels = vec_where(windows < count, signs);
        const vec errors = logistic_errors(vec_load(scores + i) - odds, labels, rate, &sum);
        vec_store(scores + i, errors);
        step = vec_fma(errors, labels, step);
    }
    *loss = sum;
    limit_step(scores, count * SQUARE,
               vec_sum(step) * squared_lengths * (MAX_STEP / MAX_SQUARE_STEP));
    memset(scores + count * SQUARE, 0, (size_t)(SQUARE - count) * SQUARE * sizeof *scores);
}

/* Result r is the sum over j of packed row j times errors[r * by_result + j * by_row]. */
SPECIALISED void mix_strip(int64_t column, int n_vectors, float *packed, int count,
                           const float *errors, int by_result, int by_row, sinks results,
                           int n_results, bool adds) {
    vec sums[PRODUCT_ROWS][PRODUCT_STRIP] = {0};
    NOT_UNROLLED
    for (int j = 0; j < count; j++) {
        UNROLLED
        for (int v = 0; v < n_vectors; v++) {
            const vec row = vec_load(packed_at(packed, j, column + v * LANES));
            UNROLLED
            for (int r = 0; r < PRODUCT_ROWS; r++)
                sums[r][v] =
                    vec_fma(row, vec_splat(errors[r * by_result + j * by_row]), sums[r][v]);
        }
    }
    put_product(sums, n_results, column, n_vectors, results, adds);
}

/* The rows that follow those of the `windows` are the next square's, and are fetched meanwhile. */
OUT_OF_LINE void train_square(square s, sinks all_hidden, sinks all_outputs, const int *windows,
                              int count, float rate, log_sum *loss) {
    float *hidden[SQUARE], *outputs[SQUARE], scales[SQUARE], factors[SQUARE];
    vec squares = vec_zero();
    for (int i = 0; i < count; i++) {
        hidden[i] = all_hidden.rows[windows[i]], scales[i] = all_hidden.factors[windows[i]];
        outputs[i] = all_outputs.rows[windows[i]], factors[i] = all_outputs.factors[windows[i]];
        for (int64_t column = 0; column < s.width; column += LANES) {
            const vec context = vec_load(hidden[i] + column), word = vec_load(outputs[i] + column);
            vec_store(packed_at(s.hidden, i, column), context);
            vec_store(packed_at(s.outputs, i, column), word);
            squares += vec_fma(context, context, word * word);
        }
    }

    float errors[SQUARE * SQUARE]; /* by output, then by window */
    for (int o = 0; o < count; o++) {
        const int next = windows[o] + 1;
        const float *const upcoming[2] = {all_hidden.rows[next], all_outputs.rows[next]};
        score_output(s, o, upcoming, errors + o * SQUARE);
    }
    find_errors(errors, count, rate, vec_sum(squares) / (float)count, loss);

    for (int i = 0; i < count; i += PRODUCT_ROWS)
        FOR_STRIPS(PRODUCT_STRIP, mix_strip, s.width, s.outputs, count, errors + i, 1, SQUARE,
                   (sinks){hidden + i, scales + i}, count - i, false);
    if (s.frozen_outputs)
        return;
    for (int o = 0; o < count; o += PRODUCT_ROWS)
        FOR_STRIPS(PRODUCT_STRIP, mix_strip, s.width, s.hidden, count, errors + o * SQUARE, SQUARE,
                   1, (sinks){outputs + o, factors + o}, count - o, true);
    for (int o = 0; s.weight_decay > 0 && o < count; o++)
        shrink_row(outputs[o], s.weight_decay * rate * factors[o], s.width);
}

/* Each hidden vector becomes its gradient, times its factor. Both lists have a row to spare.
 *
 * The windows are cut into parts, and a square has one from each. Each part starts at a window of
 * its own, so that they are not in step with documents of equal length. */
static void train_squares(square s, sinks hidden, sinks outputs, int n_windows, float rate,
                          log_sum *loss) {
    const int size = (n_windows + SQUARE - 1) / SQUARE;
    int windows[SQUARE], ends[SQUARE];
    for (int i = 0; i * size < n_windows; i++) {
        ends[i] = (int)min_i64((i + 1) * size, n_windows);
        windows[i] = i * size + (int)(mix_bits((uint64_t)i) % (uint64_t)(ends[i] - i * size));
    }
    for (int done = 0; done < size; done++) {
        const int count = (n_windows - done + size - 1) / size;
        train_square(s, hidden, outputs, windows, count, rate, loss);
        for (int i = 0; i < count; i++)
            windows[i] = windows[i] + 1 < ends[i] ? windows[i] + 1 : i * size;
    }
}
