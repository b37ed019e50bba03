/* Doc2VecC's view of a document (Chen 2017): the mean of its words, estimated from a few. */
#pragma once

#include "thread_rows.inc"
#include "word2vec.h"

/* A sample serves several windows, which leaves the expected gradient as it is. A large one serves
 * more, so that a window costs about the same in a document of any length. */
enum { SAMPLE_USES = 8, ROWS_PER_USE = 3 };

/* A long document is sampled more thinly, to this many words on average. */
enum { USUAL_SAMPLE = 128, MAX_SAMPLE = 2 * USUAL_SAMPLE };

typedef struct {
    float **rows, *mean, *gradient;
    int n_rows, uses_left;
    float weight; /* of each row, such that `mean` is unbiased */
    float *factors;
    int64_t document;
} document_sample;

static inline document_sample document_sample_new(scratch *memory, int64_t stride) {
    document_sample sample = {0};
    sample.rows = scratch_zeros(memory, MAX_SAMPLE, sizeof *sample.rows);
    sample.factors = scratch_ones(memory, MAX_SAMPLE);
    sample.mean = scratch_zeros(memory, stride, sizeof *sample.mean);
    sample.gradient = scratch_zeros(memory, stride, sizeof *sample.gradient);
    return sample;
}

static inline void end_sample(document_sample *sample, int64_t width) {
    scale_row(sample->gradient, sample->weight, width);
    spend_gradient(sample->gradient, width, (sinks){sample->rows, sample->factors}, sample->n_rows);
    sample->n_rows = sample->uses_left = 0;
}

/* Every token of the corpus must have a row. The gaps between kept tokens are geometric. */
static void draw_sample(document_sample *sample, const fe_word2vec *model, thread_rows *words,
                        int64_t document, uint64_t stream, int64_t width) {
    const fe_window_source *source = &model->source;
    const int64_t begin = source->starts[document], end = source->starts[document + 1];
    const double length = (double)(end - begin);
    const double share = __builtin_fmin(model->sample_share, USUAL_SAMPLE / length);
    const double gap_scale = 1 / __builtin_log1p(-share);
    double position = (double)begin - 1;
    int count = 0;
    for (; count < MAX_SAMPLE; count++) {
        const double fraction = (double)(random_bits(stream, (uint64_t)count) >> 11) * 0x1p-53;
        position += 1 + __builtin_floor(__builtin_log(1 - fraction) * gap_scale);
        if (!(position < (double)end))
            break;
        const int32_t token = source->documents.tokens[(int64_t)position];
        sample->rows[count] = use_row(words, source->uses[token].row, 1);
        prefetch_row(sample->rows[count], width);
    }
    *words = fetch_due_rows(*words);
    sample->n_rows = count;
    sample->uses_left = (int)max_i64(SAMPLE_USES, count / ROWS_PER_USE);
    sample->weight = (float)(1 / (share * length));
    sample->document = document;
    sum_rows(sample->rows, count, sample->weight, width, sample->mean);
}

/* Makes sure that the sample is one of this window's document, and counts the use. */
static inline void use_sample(document_sample *sample, const fe_word2vec *model, thread_rows *words,
                              fe_window window, uint64_t stream, int64_t width) {
    if (sample->uses_left == 0 || sample->document != window.document) {
        end_sample(sample, width);
        stream = random_bits(stream, (uint64_t)window.position);
        draw_sample(sample, model, words, window.document, stream, width);
    }
    sample->uses_left--;
}
