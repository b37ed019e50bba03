/* Combines each window's inputs, and trains them to predict its centre. */
#pragma once

#include "document_sample.inc"
#include "in_batch.inc"
#include "inputs.inc"
#include "places.inc"
#include "softmax.inc"
#include "targets.inc"

typedef struct {
    fe_word2vec model;
    visiting_order order;
    fe_window_batch batch;
    input_rows inputs;
    tagged_inputs tagged;
    target_rows targets;
    document_sample sample;
    float *hidden, *gradient; /* as wide as an output row */
    float *errors;            /* for FE_SOFTMAX */
    output_block block;
    log_sum logistic_loss;
    fe_tally tally;

    /* If a batch's contexts are all combined before any is trained: */
    float **contexts, *scales; /* by window */
    place_weights places;
    square square;
} trainer;

/* The learning rate at a position p of the batch is start + p * step. */
typedef struct {
    double start, step;
} batch_rate;

static inline bool trains_together(const fe_word2vec *model) {
    return model->combination == FE_WEIGHTED || model->loss == FE_IN_BATCH;
}

static inline float rate_at(const trainer *t, batch_rate rate, int w) {
    return (float)(rate.start + rate.step * (double)t->batch.windows[w].position);
}

/* A centre's rows decay while they are still in the cache. */
static inline void decay_input(trainer *t, int w, float rate) {
    const input centre = input_at(&t->inputs, t->batch.windows[w].centre);
    if (t->model.weight_decay > 0)
        shrink_row(centre.sink, t->model.weight_decay * rate * centre.factor, t->inputs.width);
}

/* A tree's rows belong to no word. */
static inline void decay_output(trainer *t, int w, float rate) {
    const fe_word2vec *model = &t->model;
    if (model->weight_decay == 0 || model->loss == FE_HIERARCHICAL || model->frozen_outputs)
        return;
    const int64_t own = model->loss == FE_SOFTMAX ? t->batch.rows[t->batch.windows[w].centre]
                                                  : t->targets.starts[w];
    shrink_row(t->targets.rows[own], model->weight_decay * rate * t->targets.factors[own],
               t->block.width);
}

/* Trains `hidden` to predict the centre of window w. `n_sharing` rows will get its gradient. */
static inline void predict(trainer *t, int w, int n_sharing) {
    const target_rows *targets = &t->targets;
    t->tally.predictions++;
    if (t->model.loss == FE_SOFTMAX) {
        const int32_t centre = t->batch.rows[t->batch.windows[w].centre];
        t->tally.loss +=
            train_softmax(t->block, (sinks){targets->rows, targets->factors},
                          t->model.outputs.count, centre, t->hidden, t->gradient, t->errors);
        return;
    }
    for (int64_t j = targets->starts[w]; j < targets->starts[w + 1]; j += BLOCK_OUTPUTS) {
        aim_block(&t->block, targets, t->model.loss, w, j);
        train_hidden(&t->block, t->hidden, t->gradient, n_sharing, &t->logistic_loss);
    }
}

/* As in word2vec.c, each input gets the whole gradient. */
static inline void train_mean(trainer *t, int w, context inputs) {
    const int64_t width = t->inputs.width;
    average_rows(inputs.rows, inputs.count, width, t->hidden);
    if (t->sample.n_rows)
        add_row(t->hidden, t->sample.mean, 1, width);
    predict(t, w, inputs.count);
    if (t->sample.n_rows)
        add_row(t->sample.gradient, t->gradient, 1, width);
    spend_gradient(t->gradient, width, inputs.sinks, inputs.count);
}

/* The inputs split the gradient, so that their sum moves as far as a mean would. */
static void train_sum(trainer *t, int w, context inputs) {
    const int64_t width = t->inputs.width;
    sum_rows(inputs.rows, inputs.count, 1, width, t->hidden);
    predict(t, w, 1);
    scale_row(t->gradient, 1.0f / (float)inputs.count, width);
    spend_gradient(t->gradient, width, inputs.sinks, inputs.count);
}

static inline void train_each(trainer *t, int w, context inputs) {
    if (t->model.loss == FE_SOFTMAX) {
        for (int i = 0; i < inputs.count; i++)
            train_mean(t, w, (context){inputs.rows + i, sinks_from(inputs.sinks, i), 1});
        return;
    }
    t->tally.predictions += inputs.count;
    for (int64_t j = t->targets.starts[w]; j < t->targets.starts[w + 1]; j += BLOCK_OUTPUTS) {
        aim_block(&t->block, &t->targets, t->model.loss, w, j);
        for (int i = 0; i < inputs.count; i += BLOCK_INPUTS) {
            const int count = (int)min_i64(BLOCK_INPUTS, inputs.count - i);
            train_rows(&t->block, inputs.rows + i, sinks_from(inputs.sinks, i), count,
                       &t->logistic_loss);
        }
    }
}

/* Which of the batch's rows stands at a place of the concatenation. The centre's comes last. */
static inline int64_t row_at_place(const trainer *t, fe_window window, int place) {
    const int radius = t->model.source.window;
    if (place == 2 * radius)
        return window.centre;
    const int64_t index = window.centre - radius + place + (place >= radius);
    return index >= window.begin && index < window.end ? index : t->inputs.padding;
}

static void train_concatenation(trainer *t, int w, int n_places) {
    const input_rows *in = &t->inputs;
    const int64_t stride = t->model.inputs.stride;
    for (int place = 0; place < n_places; place++) {
        const float *row = in->rows[row_at_place(t, t->batch.windows[w], place)];
        copy_row(t->hidden + place * stride, row, in->width);
    }
    predict(t, w, 1);
    for (int place = 0; place < n_places; place++) {
        const sinks sink = input_sinks(in, row_at_place(t, t->batch.windows[w], place));
        spend_gradient(t->gradient + place * stride, in->width, sink, 1);
    }
}

/* The mean of the tags takes the document's place, which is the last. */
static void train_tagged_concatenation(trainer *t, int w) {
    const input_rows *in = &t->inputs;
    fe_window centre = t->batch.windows[w];
    centre.begin = centre.centre, centre.end = centre.centre + 1;
    const context tags = tagged_context(t->tagged, in, centre, w);
    const int n_words = 2 * t->model.source.window;
    const int64_t last = n_words * t->model.inputs.stride;
    sum_rows(tags.rows, tags.count, 1.0f / (float)max_i64(1, tags.count), in->width,
             t->hidden + last);
    train_concatenation(t, w, n_words);
    spend_gradient(t->gradient + last, in->width, tags.sinks, tags.count);
}

/* Until `close_context`, the centre gives its place to the document, or else to the window's last
 * word. That leaves just the inputs, side by side. */
static inline context open_context(trainer *t, int w, input *centre) {
    const fe_window window = t->batch.windows[w];
    float *document = t->inputs.document_rows[w];
    const input other =
        document ? (input){document, document, 1} : input_at(&t->inputs, window.end - 1);
    *centre = input_at(&t->inputs, window.centre);
    set_input(&t->inputs, window.centre, other);
    return (context){t->inputs.rows + window.begin, input_sinks(&t->inputs, window.begin),
                     window.end - window.begin - !document};
}

static inline void close_context(trainer *t, int w, input centre) {
    set_input(&t->inputs, t->batch.windows[w].centre, centre);
}

SPECIALISED void train_context(trainer *t, int w, context inputs) {
    const fe_word2vec *model = &t->model;
    if (model->combination == FE_EACH)
        train_each(t, w, inputs);
    else if (model->combination == FE_MEAN)
        train_mean(t, w, inputs);
    else if (model->combination == FE_SUM)
        train_sum(t, w, inputs);
    else
        train_concatenation(t, w, 2 * model->source.window + (model->documents.rows != NULL));
}

OUT_OF_LINE void train_tagged(trainer *t, int w) {
    if (t->model.combination == FE_CONCAT) {
        train_tagged_concatenation(t, w);
        return;
    }
    const context inputs = tagged_context(t->tagged, &t->inputs, t->batch.windows[w], w);
    if (inputs.count) /* which a lone word with no tag lacks */
        train_context(t, w, inputs);
}

/* Each window sees what those before it have learned. For plain CBOW that is also the quicker way:
 * combining all of a turn's contexts first takes about half as long again. */
static void train_in_turn(trainer *t, batch_rate rate, uint64_t stream) {
    const fe_word2vec *model = &t->model;
    const fe_window *windows = t->batch.windows;
    const int n_windows = t->batch.n_windows;
    for (int w = 0; w < n_windows; w++) {
        const int64_t entering = min_i64(w + model->source.window + WINDOWS_AHEAD, n_windows - 1);
        t->block.entering = t->inputs.sinks[windows[entering].centre];
        t->block.rate = rate_at(t, rate, w);
        if (model->sample_share > 0)
            use_sample(&t->sample, model, &t->inputs.words, windows[w], ~stream, t->inputs.width);
        if (UNLIKELY(model->tags.offsets)) {
            train_tagged(t, w);
        } else {
            input centre;
            train_context(t, w, open_context(t, w, &centre));
            close_context(t, w, centre);
        }
        decay_output(t, w, t->block.rate);
        decay_input(t, w, t->block.rate);
    }
    end_sample(&t->sample, t->inputs.width);
}

/* Turns each of the contexts into its gradient, times its scale. */
static void predict_all(trainer *t, batch_rate rate) {
    const int n_windows = t->batch.n_windows;
    if (t->model.loss == FE_IN_BATCH) {
        train_squares(t->square, (sinks){t->contexts, t->scales},
                      (sinks){t->targets.rows, t->targets.factors}, n_windows, rate_at(t, rate, 0),
                      &t->logistic_loss);
        t->tally.predictions += n_windows;
        return;
    }
    for (int w = 0; w < n_windows; w++) {
        t->block.entering = t->contexts[w + 1];
        t->block.rate = rate_at(t, rate, w);
        copy_row(t->hidden, t->contexts[w], t->inputs.width);
        predict(t, w, context_size(t->batch.windows[w]));
        decay_output(t, w, t->block.rate);
        scale_row(t->contexts[w], 0, t->inputs.width);
        spend_gradient(t->gradient, t->inputs.width, (sinks){t->contexts + w, t->scales + w}, 1);
    }
}

/* The sum of n words is divided by the root of n. Its exact gradient then moves it as far as
 * word2vec.c moves a mean, and inputs end up about as long as outputs. */
static void train_weighted(trainer *t, batch_rate rate) {
    const fe_window_batch *batch = &t->batch;
    find_places(&t->places, batch->n_windows);
    for (int w = 0; w < batch->n_windows; w++)
        t->scales[w] = 1 / __builtin_sqrtf((float)context_size(batch->windows[w]));
    for (passage text = {0}; text.end_window < batch->n_windows;) {
        text = passage_from(batch, text.end_window);
        weigh_contexts(&t->places, &t->inputs, batch->n_rows, text,
                       (sinks){t->contexts, t->scales});
    }
    predict_all(t, rate);
    for (passage text = {0}; text.end_window < batch->n_windows;) {
        text = passage_from(batch, text.end_window);
        spread_gradients(&t->places, &t->inputs, batch->n_rows, text, t->contexts);
        train_places(&t->places, &t->inputs, batch->windows, text, t->contexts);
        for (int w = text.first_window; w < text.end_window; w++)
            decay_input(t, w, rate_at(t, rate, w));
    }
}

static void train_means(trainer *t, batch_rate rate) {
    input centre;
    for (int w = 0; w < t->batch.n_windows; w++) {
        const context inputs = open_context(t, w, &centre);
        average_rows(inputs.rows, inputs.count, t->inputs.width, t->contexts[w]);
        close_context(t, w, centre);
    }
    predict_all(t, rate);
    for (int w = 0; w < t->batch.n_windows; w++) {
        const context inputs = open_context(t, w, &centre);
        spend_gradient(t->contexts[w], t->inputs.width, inputs.sinks, inputs.count);
        close_context(t, w, centre);
        decay_input(t, w, rate_at(t, rate, w));
    }
}

/* Its targets must have been found. */
static void train_batch(trainer *t, batch_rate rate, uint64_t stream) {
    if (!t->batch.n_windows)
        return;
    find_inputs(&t->inputs, &t->model, &t->batch);
    t->logistic_loss = log_sum_zero();
    if (!trains_together(&t->model))
        train_in_turn(t, rate, stream);
    else if (t->model.combination == FE_WEIGHTED)
        train_weighted(t, rate);
    else
        train_means(t, rate);
    t->tally.loss += log_sum_total(&t->logistic_loss);
    spread_changes(&t->inputs.composed, t->inputs.width);
}

static void add_contexts(scratch *memory, trainer *t, int64_t n_windows) {
    const int64_t stride = t->model.inputs.stride;
    t->contexts = scratch_zeros(memory, n_windows + 1, sizeof *t->contexts);
    t->scales = scratch_ones(memory, n_windows);
    float *rows = scratch_zeros(memory, (n_windows + 1) * stride, sizeof *rows);
    for (int64_t w = 0; !memory->failed && w <= n_windows; w++)
        t->contexts[w] = rows + w * stride;
    if (t->model.combination == FE_WEIGHTED)
        t->places = place_weights_new(memory, &t->model);
    t->square = square_new(memory, &t->model);
}

static trainer trainer_new(scratch *memory, const fe_word2vec *model) {
    const int64_t stride = model->outputs.stride;
    const int64_t n_stretches = model->loss == FE_IN_BATCH ? FE_STRETCHES : 1;
    const int64_t n_windows = n_stretches * model->turn;
    /* A stretch may cross from one run to the next, and both parts have two margins. */
    const int64_t n_rows = n_windows + n_stretches * 4 * model->source.window + PRODUCT_ROWS;
    trainer t = {.model = *model, .block.frozen_outputs = model->frozen_outputs};
    t.block.log_odds = model->log_odds;
    t.block.general = model->frozen || model->frozen_outputs || model->inputs.rate_factors ||
                      model->outputs.rate_factors;
    t.batch.rows = scratch_zeros(memory, n_rows, sizeof *t.batch.rows);
    t.batch.windows = scratch_zeros(memory, n_windows, sizeof *t.batch.windows);
    t.inputs = input_rows_new(memory, model, n_rows, n_windows, MAX_SAMPLE);
    if (model->tags.offsets)
        t.tagged = tagged_inputs_new(memory, model);
    t.targets = target_rows_new(memory, model, n_windows);
    t.sample = document_sample_new(memory, model->inputs.stride);
    t.hidden = scratch_zeros(memory, stride, sizeof *t.hidden);
    t.gradient = scratch_zeros(memory, stride, sizeof *t.gradient);
    t.block.width = stride == model->inputs.stride ? t.inputs.width : stride;
    if (model->loss == FE_SOFTMAX && !memory->failed) {
        t.errors = scratch_zeros(memory, model->outputs.count, sizeof *t.errors);
        t.hidden[stride - LINE_FLOATS] = 1; /* what the biases multiply */
    }
    if (trains_together(model))
        add_contexts(memory, &t, n_windows);
    return t;
}

/* Hands in what the thread's own copies of rows have learned. */
static void close_trainer(const trainer *t) {
    close_inputs(&t->inputs);
    close_rows(t->targets.outputs);
    close_rows(t->places.shared);
}
