/* The input rows of a batch of windows. */
#pragma once

#include "subwords.inc"

/* The uses of a hot row between two merges. One use serves several windows. */
enum { INPUT_PERIOD = 16 };

typedef struct {
    thread_rows words, documents;
    composed_words composed;
    float **rows;          /* as the batch's rows; the padding row comes at `padding` */
    float **sinks;         /* where each one's update goes: to itself, or if frozen to `discard` */
    float *factors;        /* of each one's rate */
    float **document_rows; /* by window; NULL if the model has none */
    int64_t *tag_starts;   /* with tags, window w has those from tag_starts[w] to the next start */
    float *discard;
    int64_t padding, width;
} input_rows;

/* A batch has up to `capacity` rows. Others may use `extra_uses` rows of `words` at a time. */
static inline input_rows input_rows_new(scratch *memory, const fe_word2vec *model, int64_t capacity,
                                        int64_t n_windows, int64_t extra_uses) {
    input_rows in = {.padding = capacity, .width = round_up(model->vector_size, LANES)};
    in.words = thread_rows_new(memory, model->inputs, INPUT_PERIOD, capacity + 1 + extra_uses);
    const int64_t n_tags = n_windows * max_i64(1, model->tags.longest);
    in.documents = thread_rows_new(memory, model->documents, INPUT_PERIOD, n_tags);
    if (model->ngrams.rows)
        in.composed = composed_words_new(memory, model, capacity);
    in.rows = scratch_zeros(memory, capacity + 1, sizeof *in.rows);
    in.sinks = model->frozen ? scratch_zeros(memory, capacity + 1, sizeof *in.sinks) : in.rows;
    in.factors = scratch_ones(memory, capacity + 1);
    in.document_rows = scratch_zeros(memory, n_tags, sizeof *in.document_rows);
    if (model->tags.offsets)
        in.tag_starts = scratch_zeros(memory, n_windows + 1, sizeof *in.tag_starts);
    in.discard = scratch_zeros(memory, model->inputs.stride, sizeof *in.discard);
    return in;
}

static void find_tags(input_rows *in, fe_word_lists tags, const fe_window_batch *batch) {
    int64_t count = 0;
    for (int w = 0; w < batch->n_windows; w++) {
        const int64_t *bounds = tags.offsets + batch->windows[w].document;
        for (int64_t i = bounds[0]; i < bounds[1]; i++)
            in->document_rows[count++] = use_row(&in->documents, tags.items[i], 1);
        in->tag_starts[w + 1] = count;
    }
    in->documents = fetch_due_rows(in->documents);
}

static void find_inputs(input_rows *in, const fe_word2vec *model, const fe_window_batch *batch) {
    const int32_t last_row = model->inputs.count - 1;
    if (model->ngrams.rows) {
        for (int i = 0; i < batch->n_rows; i++)
            in->rows[i] = use_composed_word(&in->composed, model->bags, &in->words, batch->rows[i]);
    } else {
        thread_rows words = in->words;
        for (int i = 0; i < batch->n_rows; i++)
            in->rows[i] = use_row(&words, batch->rows[i], 1);
        in->words = words;
        for (int i = 0; model->inputs.rate_factors && i < batch->n_rows; i++)
            in->factors[i] = model->inputs.rate_factors[batch->rows[i]];
    }
    if (model->combination == FE_CONCAT) {
        in->rows[in->padding] = use_row(&in->words, last_row, 1);
        in->factors[in->padding] = rate_factor(&model->inputs, last_row);
    }
    in->words = fetch_due_rows(in->words);
    if (model->ngrams.rows)
        compose_words(&in->composed, in->width);

    if (model->frozen) {
        for (int i = 0; i < batch->n_rows; i++)
            in->sinks[i] = model->frozen[batch->rows[i]] ? in->discard : in->rows[i];
        in->sinks[in->padding] = model->frozen[last_row] ? in->discard : in->rows[in->padding];
    }
    if (model->tags.offsets) {
        find_tags(in, model->tags, batch);
    } else if (model->documents.rows) {
        for (int w = 0; w < batch->n_windows; w++)
            in->document_rows[w] = use_row(&in->documents, (int32_t)batch->windows[w].document, 1);
        in->documents = fetch_due_rows(in->documents);
    }
}

typedef struct {
    float *row, *sink;
    float factor;
} input;

static inline input input_at(const input_rows *in, int64_t index) {
    return (input){in->rows[index], in->sinks[index], in->factors[index]};
}

static inline void set_input(const input_rows *in, int64_t index, input value) {
    in->rows[index] = value.row;
    in->sinks[index] = value.sink;
    in->factors[index] = value.factor;
}

static inline sinks input_sinks(const input_rows *in, int64_t first) {
    return (sinks){in->sinks + first, in->factors + first};
}

/* The inputs of one window. */
typedef struct {
    float *const *rows;
    sinks sinks;
    int count;
} context;

/* Room to put a window's words and any number of tags side by side. */
typedef struct {
    float **rows, **sinks;
    float *factors;
} tagged_inputs;

static inline tagged_inputs tagged_inputs_new(scratch *memory, const fe_word2vec *model) {
    const int64_t capacity = 2 * model->source.window + model->tags.longest + 1;
    return (tagged_inputs){scratch_zeros(memory, capacity, sizeof(float *)),
                           scratch_zeros(memory, capacity, sizeof(float *)),
                           scratch_ones(memory, capacity)};
}

/* The words of window w, with its document's tags in the centre's place. */
static inline context tagged_context(tagged_inputs to, const input_rows *in, fe_window window,
                                     int w) {
    int count = 0;
    for (int32_t i = window.begin; i < window.end; i++) {
        const bool is_centre = i == window.centre;
        const int64_t n_rows = is_centre ? in->tag_starts[w + 1] - in->tag_starts[w] : 1;
        for (int64_t j = 0; j < n_rows; j++, count++) {
            to.rows[count] = is_centre ? in->document_rows[in->tag_starts[w] + j] : in->rows[i];
            to.sinks[count] = is_centre ? to.rows[count] : in->sinks[i];
            to.factors[count] = is_centre ? 1 : in->factors[i];
        }
    }
    return (context){to.rows, {to.sinks, to.factors}, count};
}

static inline void close_inputs(const input_rows *in) {
    close_rows(in->words);
    close_rows(in->documents);
    close_rows(in->composed.ngrams);
}
