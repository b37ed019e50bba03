/* The input rows of a batch of windows. */
#pragma once

#include "order.h"
#include "subwords.inc"

/* The uses of a hot row between two merges. One use serves several windows. */
enum { INPUT_PERIOD = 16 };

typedef struct {
    thread_rows words, documents;
    composed_words composed;
    float **rows;          /* as the batch's rows; the padding row comes at `padding` */
    float **sinks;         /* where each one's update goes: to itself, or if frozen to `discard` */
    float **document_rows; /* by window */
    float *discard;
    int64_t padding, width;
} input_rows;

/* Others may use up to `extra_uses` rows of `words` at a time. */
static inline input_rows input_rows_new(scratch *memory, const fe_word2vec *model,
                                        int64_t extra_uses) {
    const int64_t capacity = ORDER_RUN + 2 * model->source.window;
    input_rows in = {.padding = capacity, .width = round_up(model->vector_size, LANES)};
    in.words = thread_rows_new(memory, model->inputs, INPUT_PERIOD, capacity + 1 + extra_uses);
    in.documents = thread_rows_new(memory, model->documents, INPUT_PERIOD, ORDER_RUN);
    if (model->ngrams.rows)
        in.composed = composed_words_new(memory, model, capacity);
    in.rows = scratch_zeros(memory, capacity + 1, sizeof *in.rows);
    in.sinks = model->frozen ? scratch_zeros(memory, capacity + 1, sizeof *in.sinks) : in.rows;
    in.document_rows = scratch_zeros(memory, ORDER_RUN, sizeof *in.document_rows);
    in.discard = scratch_zeros(memory, model->inputs.stride, sizeof *in.discard);
    return in;
}

static void find_inputs(input_rows *in, const fe_word2vec *model, const fe_window_batch *batch) {
    const int32_t last_row = model->inputs.count - 1;
    if (model->ngrams.rows) {
        for (int i = batch->begin; i < batch->end; i++)
            in->rows[i] = use_composed_word(&in->composed, model->bags, &in->words, batch->rows[i]);
    } else {
        thread_rows words = in->words;
        for (int i = batch->begin; i < batch->end; i++)
            in->rows[i] = use_row(&words, batch->rows[i], 1);
        in->words = words;
    }
    if (model->combination == FE_CONCAT)
        in->rows[in->padding] = use_row(&in->words, last_row, 1);
    in->words = fetch_due_rows(in->words);
    if (model->ngrams.rows)
        compose_words(&in->composed, in->width);

    if (model->frozen) {
        for (int i = batch->begin; i < batch->end; i++)
            in->sinks[i] = model->frozen[batch->rows[i]] ? in->discard : in->rows[i];
        in->sinks[in->padding] = model->frozen[last_row] ? in->discard : in->rows[in->padding];
    }
    if (model->documents.rows) {
        for (int w = 0; w < batch->n_windows; w++)
            in->document_rows[w] = use_row(&in->documents, (int32_t)batch->windows[w].document, 1);
        in->documents = fetch_due_rows(in->documents);
    }
}

static inline void close_inputs(const input_rows *in) {
    close_rows(in->words);
    close_rows(in->documents);
    close_rows(in->composed.ngrams);
}
