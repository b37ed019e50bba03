/* Combines each window's inputs, and trains them to predict its centre. */
#include "word2vec.h"

#include "document_sample.inc"
#include "inputs.inc"
#include "softmax.inc"
#include "targets.inc"

typedef struct {
    fe_word2vec model;
    fe_window_batch batch;
    input_rows inputs;
    target_rows targets;
    document_sample sample;
    float *hidden, *gradient; /* as wide as an output row */
    float *errors;            /* for FE_SOFTMAX */
    output_block block;
    log_sum logistic_loss;
    fe_tally tally;
} trainer;

/* The inputs of one window. */
typedef struct {
    float *const *rows, *const *sinks;
    int count;
} context;

/* Trains `hidden` to predict the centre of window w. `n_sharing` rows will get its gradient. */
static inline void predict(trainer *t, int w, int n_sharing) {
    const target_rows *targets = &t->targets;
    t->tally.predictions++;
    if (t->model.loss == FE_SOFTMAX) {
        const int32_t centre = t->batch.rows[t->batch.windows[w].centre];
        t->tally.loss += train_softmax(t->block, targets->rows, t->model.outputs.count, centre,
                                       t->hidden, t->gradient, t->errors);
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

static inline void train_each(trainer *t, int w, context inputs) {
    if (t->model.loss == FE_SOFTMAX) {
        for (int i = 0; i < inputs.count; i++)
            train_mean(t, w, (context){inputs.rows + i, inputs.sinks + i, 1});
        return;
    }
    t->tally.predictions += inputs.count;
    for (int64_t j = t->targets.starts[w]; j < t->targets.starts[w + 1]; j += BLOCK_OUTPUTS) {
        aim_block(&t->block, &t->targets, t->model.loss, w, j);
        for (int i = 0; i < inputs.count; i += BLOCK_INPUTS) {
            const int count = (int)min_i64(BLOCK_INPUTS, inputs.count - i);
            train_rows(&t->block, inputs.rows + i, inputs.sinks + i, count, &t->logistic_loss);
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

static void train_concatenation(trainer *t, int w) {
    const input_rows *in = &t->inputs;
    const int n_places = 2 * t->model.source.window + (t->model.documents.rows != NULL);
    const int64_t stride = t->model.inputs.stride;
    for (int place = 0; place < n_places; place++) {
        const float *row = in->rows[row_at_place(t, t->batch.windows[w], place)];
        copy_row(t->hidden + place * stride, row, in->width);
    }
    predict(t, w, 1);
    for (int place = 0; place < n_places; place++) {
        float *const *sink = in->sinks + row_at_place(t, t->batch.windows[w], place);
        spend_gradient(t->gradient + place * stride, in->width, sink, 1);
    }
}

/* For a moment the centre gives its place to the document, or else to the window's last word. That
 * leaves just the inputs, side by side. */
static inline void train_window(trainer *t, int w) {
    const fe_window window = t->batch.windows[w];
    float **rows = t->inputs.rows, **sinks = t->inputs.sinks;
    float *const own_row = rows[window.centre], *const own_sink = sinks[window.centre];
    context inputs = {rows + window.begin, sinks + window.begin, window.end - window.begin};
    if (t->model.documents.rows) {
        rows[window.centre] = sinks[window.centre] = t->inputs.document_rows[w];
    } else {
        inputs.count--;
        rows[window.centre] = inputs.rows[inputs.count];
        sinks[window.centre] = inputs.sinks[inputs.count];
    }
    switch (t->model.combination) {
    case FE_EACH:
        train_each(t, w, inputs);
        break;
    case FE_MEAN:
        train_mean(t, w, inputs);
        break;
    case FE_CONCAT:
        train_concatenation(t, w);
        break;
    }
    rows[window.centre] = own_row;
    sinks[window.centre] = own_sink;
}

/* `shift` is how far the batch's positions lie from its steps. */
static void train_batch(trainer *t, const fe_epoch *epoch, int64_t shift) {
    const fe_word2vec *model = &t->model;
    const fe_window *windows = t->batch.windows;
    const int n_windows = t->batch.n_windows;
    if (model->loss == FE_NEGATIVE)
        find_samples(&t->targets, model->negative, &t->batch, shift);
    else if (model->loss == FE_HIERARCHICAL)
        find_paths(&t->targets, model->paths, &t->batch);
    else
        find_all_words(&t->targets);
    find_inputs(&t->inputs, model, &t->batch);

    t->logistic_loss = log_sum_zero();
    for (int w = 0; w < n_windows; w++) {
        const int64_t entering = min_i64(w + model->source.window + WINDOWS_AHEAD, n_windows - 1);
        t->block.entering = t->inputs.sinks[windows[entering].centre];
        t->block.rate =
            (float)(epoch->rate + epoch->rate_step * (double)(windows[w].position - shift));
        if (model->sample_share > 0)
            use_sample(&t->sample, model, &t->inputs.words, windows[w], ~epoch->stream,
                       t->inputs.width);
        train_window(t, w);
    }
    t->tally.loss += log_sum_total(&t->logistic_loss);
    end_sample(&t->sample, t->inputs.width);
    spread_changes(&t->inputs.composed, t->inputs.width);
}

/* Runs lie far apart. Fetches what becomes of the words of the one from `step` on, and the tokens
 * of the one after it. */
SPECIALISED void prefetch_runs(const fe_window_source *source, int64_t step, int64_t n_tokens) {
    const int32_t *next = source->documents.tokens + position_at(step, n_tokens);
    const int32_t *later = source->documents.tokens + position_at(step + ORDER_RUN, n_tokens);
    for (int i = 0; i < ORDER_RUN; i += LINE_BYTES / sizeof *later)
        __builtin_prefetch(later + i, FOR_READING);
    for (int i = 0; i < ORDER_RUN; i++)
        __builtin_prefetch(source->uses + next[i], FOR_READING);
}

static void take_steps(trainer *t, const fe_epoch *epoch, int64_t begin, int64_t end) {
    const fe_window_source *source = &t->model.source;
    const int64_t n_tokens = source->documents.offsets[source->documents.count];
    for (int64_t step = begin, stop; step < end; step = stop) {
        stop = min_i64(round_up(step + 1, ORDER_RUN), end);
        if (t->model.loss == FE_NEGATIVE && (step == begin || step % GROUP_STEPS == 0))
            draw_negatives(&t->targets, &t->model, mix_bits(epoch->stream), step / GROUP_STEPS);
        const int64_t shift = position_at(step, n_tokens) - step;
        fe_make_windows(source, epoch->stream, step + shift, stop + shift, &t->batch);
        if (!source->order && stop < end && stop + 2 * ORDER_RUN < n_tokens)
            prefetch_runs(source, stop, n_tokens);
        train_batch(t, epoch, shift);
    }
}

static trainer trainer_new(scratch *memory, const fe_word2vec *model) {
    const int64_t stride = model->outputs.stride;
    trainer t = {.model = *model, .block.frozen_outputs = model->frozen_outputs};
    t.block.guarded = model->frozen || model->frozen_outputs;
    t.batch.rows = scratch_zeros(memory, ORDER_RUN + 2 * model->source.window, sizeof(int32_t));
    t.batch.windows = scratch_zeros(memory, ORDER_RUN, sizeof *t.batch.windows);
    t.inputs = input_rows_new(memory, model, MAX_SAMPLE);
    t.targets = target_rows_new(memory, model);
    t.sample = document_sample_new(memory, model->inputs.stride);
    t.hidden = scratch_zeros(memory, stride, sizeof *t.hidden);
    t.gradient = scratch_zeros(memory, stride, sizeof *t.gradient);
    t.block.width = stride == model->inputs.stride ? t.inputs.width : stride;
    if (model->loss == FE_SOFTMAX && !memory->failed) {
        t.errors = scratch_zeros(memory, model->outputs.count, sizeof *t.errors);
        t.hidden[stride - LINE_FLOATS] = 1; /* what the biases multiply */
    }
    return t;
}

static fe_status train_word2vec(const fe_word2vec *model, const fe_epoch *epoch, int64_t begin,
                                int64_t end, fe_tally *tally) {
    scratch memory = {0};
    trainer t = trainer_new(&memory, model);
    if (!memory.failed) {
        take_steps(&t, epoch, begin, end);
        close_inputs(&t.inputs);
        close_rows(t.targets.outputs);
    }
    *tally = t.tally;
    return scratch_release(&memory);
}

static fe_status infer_documents(const fe_word2vec *model, const fe_epoch *epoch, int64_t begin,
                                 int64_t end, fe_tally *tally) {
    const fe_documents documents = model->source.documents;
    scratch memory = {0};
    trainer t = trainer_new(&memory, model);
    for (int64_t d = begin; !memory.failed && d < end; d++) {
        const int64_t bounds[2] = {0, documents.offsets[d + 1] - documents.offsets[d]};
        t.model.source.documents =
            (fe_documents){documents.tokens + documents.offsets[d], bounds, 1};
        t.model.source.starts = bounds;
        t.inputs.documents.weights.rows = model->documents.rows + d * model->documents.stride;
        fe_epoch own = *epoch;
        own.rate_step /= (double)max_i64(1, bounds[1]);
        take_steps(&t, &own, 0, bounds[1]);
    }
    *tally = t.tally;
    return scratch_release(&memory);
}
