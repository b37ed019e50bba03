#include "glove.h"

#include "../simd/functions.h"
#include "rows.inc"

/* How many pairs early a row is fetched. */
enum { PAIRS_AHEAD = 3 };

#define MAX_GLOVE_ERROR 100.0f

/* The step's own square is in its divisor, so nothing ever moves by more than 1. */
SPECIALISED void adagrad_step(float *values, float *squares, vec value, vec step) {
    const vec sum = vec_fma(step, step, vec_load(squares));
    vec_store(squares, sum);
    vec_store(values, vec_fma(step, vec_inverse_root(sum), value));
}

static inline void step_bias(float *bias, float *square, float step) {
    *square += step * step;
    *bias += step / __builtin_sqrtf(*square);
}

SPECIALISED float glove_error(const fe_glove *model, const float *word, const float *context,
                              float log_x) {
    const int64_t stride = model->stride, biases = FE_GLOVE_PARTS * stride;
    vec dot = vec_zero();
    for (int64_t column = 0; column < model->vector_size; column += LANES)
        dot = vec_fma(vec_load(word + column), vec_load(context + stride + column), dot);
    return vec_sum(dot) + word[biases] + context[biases + 1] - log_x;
}

/* On the way it fetches half of the row `upcoming`. */
SPECIALISED void step_pair(const fe_glove *model, float *word, float *context, float error,
                           const float *upcoming) {
    const int64_t stride = model->stride, biases = FE_GLOVE_PARTS * stride;
    error = error > MAX_GLOVE_ERROR ? MAX_GLOVE_ERROR : error;
    const float step = -model->rate * (error < -MAX_GLOVE_ERROR ? -MAX_GLOVE_ERROR : error);
    for (int64_t column = 0; column < model->vector_size; column += LANES) {
        __builtin_prefetch(upcoming + 2 * column, FOR_WRITING);
        if (LANES == LINE_FLOATS)
            __builtin_prefetch(upcoming + 2 * column + LINE_FLOATS, FOR_WRITING);
        float *w = word + column, *c = context + stride + column;
        const vec old_w = vec_load(w), old_c = vec_load(c);
        adagrad_step(w, w + 2 * stride, old_w, old_c * step);
        adagrad_step(c, c + 2 * stride, old_c, old_w * step);
    }
    step_bias(word + biases, word + biases + 2, step);
    step_bias(context + biases + 1, context + biases + 3, step);
}

static double train_glove(const fe_glove *shared, const fe_pair *pairs, int64_t n_pairs) {
    const fe_glove model = *shared;
    const int64_t row_floats = FE_GLOVE_PARTS * model.stride + LINE_FLOATS;
    double loss = 0;
    for (int64_t p = 0; p < n_pairs; p++) {
        const fe_pair pair = pairs[p], soon = pairs[min_i64(p + PAIRS_AHEAD, n_pairs - 1)];
        float *first = model.rows + pair.word * row_floats;
        float *second = model.rows + pair.other * row_floats;
        const float *upcoming = model.rows + soon.other * row_floats;
        __builtin_prefetch(upcoming + row_floats - LINE_FLOATS, FOR_WRITING);
        const vec power = vec_splat(model.exponent * (pair.value - model.log_x_max));
        const float weight = vec_exp(vec_max(vec_min(power, vec_zero()), vec_splat(-30)))[0];
        /* The two ways share no weight, unless the word meets itself. */
        const float forth = glove_error(&model, first, second, pair.value);
        const float back = glove_error(&model, second, first, pair.value);
        step_pair(&model, first, second, weight * forth, upcoming);
        loss += weight * forth * forth;
        if (first != second) {
            step_pair(&model, second, first, weight * back, upcoming + 2 * model.stride);
            loss += weight * back * back;
        }
    }
    return loss;
}
