/* Each window draws one set of negatives, which all its context words share (Ji et al. 2016). */
#include "word2vec.h"

#include "../scratch.h"
#include "hot_rows.inc"
#include "logistic.inc"
#include "order.h"
#include "rows.inc"

/* How many windows early a row is fetched. */
enum { WINDOWS_AHEAD = 2 };

/* This many runs in a row, which lie far apart in the corpus, use the same sets of negatives. Their
 * rows then stay in this core's cache, where sharing among neighbours would cost accuracy. */
enum { SHARING_RUNS = 16, GROUP_STEPS = SHARING_RUNS * ORDER_RUN };

/* About half of the tokens pass subsampling, so this is how often a drawn negative is used. */
enum { NEGATIVE_USES = SHARING_RUNS / 2 };

/* The uses of a hot row between two merges. One use of an input row serves several windows. */
enum { INPUT_PERIOD = 16, OUTPUT_PERIOD = 32 };

typedef struct {
    fe_word2vec model;
    fe_window_batch batch;
    hot_rows inputs, outputs;
    float **rows;      /* input rows of the batch */
    float **targets;   /* output rows, for each window its centre and then its negatives */
    uint64_t *draws;   /* for the negatives of a group of runs */
    float **negatives; /* and their output rows */
    float *mean, *gradient;
    output_block block;
    log_sum loss;
} trainer;

/* One set of negatives for each place in a run. */
static void draw_negatives(trainer *t, uint64_t stream, int64_t group) {
    const fe_alias_table noise = t->model.noise;
    const int64_t count = ORDER_RUN * t->model.negative;
    for (int64_t j = 0; j < count; j++) { /* on its own, so that the table's misses overlap */
        t->draws[j] = random_bits(stream, (uint64_t)(group * count + j));
        __builtin_prefetch(noise.columns + alias_column(noise, t->draws[j]));
    }
    hot_rows outputs = t->outputs;
    for (int64_t j = 0; j < count; j++)
        t->negatives[j] = use_row(&outputs, alias_draw(noise, t->draws[j]), NEGATIVE_USES);
    merge_due_rows(&outputs);
}

static void find_targets(trainer *t, int64_t shift) {
    const fe_word2vec model = t->model;
    hot_rows outputs = t->outputs;
    float **target = t->targets;
    for (int w = 0; w < t->batch.n_windows; w++) {
        const fe_window window = t->batch.windows[w];
        *target++ = use_row(&outputs, t->batch.rows[window.centre], 1);
        float *const *set = t->negatives + (window.position - shift) % ORDER_RUN * model.negative;
        for (int j = 0; j < model.negative; j++)
            *target++ = set[j];
    }
    /* The last windows look ahead too. */
    for (int j = 0; j < WINDOWS_AHEAD * (model.negative + 1); j++)
        *target++ = model.outputs;
    merge_due_rows(&outputs);
}

static void find_inputs(trainer *t) {
    hot_rows inputs = t->inputs;
    for (int i = t->batch.begin; i < t->batch.end; i++)
        t->rows[i] = use_row(&inputs, t->batch.rows[i], 1);
    merge_due_rows(&inputs);
}

/* Takes the targets from `first` on, less any negative that is the centre itself. */
static inline void fill_block(output_block *block, float *const *targets, int n_targets,
                              int first) {
    const int end = (int)min_i64(first + BLOCK_OUTPUTS, n_targets);
    int count = 0;
    for (int j = first; j < end; j++) {
        block->rows[count] = targets[j];
        count += (j == 0) | (targets[j] != targets[0]);
    }
    block->count = count;
    block->upcoming = targets + first + WINDOWS_AHEAD * n_targets;
    block->first_is_target = first == 0;
}

/* Each context word predicts the centre. Returns the number of predictions, as does CBOW. */
static inline int train_skipgram(trainer *t, float *const *context, int n_context,
                                 float *const *targets) {
    const int n_targets = t->model.negative + 1;
    for (int first = 0; first < n_targets; first += BLOCK_OUTPUTS) {
        fill_block(&t->block, targets, n_targets, first);
        for (int i = 0; i < n_context; i += BLOCK_INPUTS) {
            const int n_inputs = (int)min_i64(BLOCK_INPUTS, n_context - i);
            train_rows(&t->block, context + i, n_inputs, &t->loss);
        }
    }
    return n_context;
}

/* The context's mean predicts the centre. As in word2vec.c, each word gets the whole gradient. */
static inline int train_cbow(trainer *t, float *const *context, int n_context,
                             float *const *targets) {
    const int n_targets = t->model.negative + 1;
    average_rows(context, n_context, t->block.width, t->mean);
    for (int first = 0; first < n_targets; first += BLOCK_OUTPUTS) {
        fill_block(&t->block, targets, n_targets, first);
        train_hidden(&t->block, t->mean, t->gradient, n_context, &t->loss);
    }
    spend_gradient(t->gradient, t->block.width, context, n_context);
    return 1;
}

/* `shift` is how far the batch's positions lie from its steps. */
static void train_batch(trainer *t, const fe_epoch *epoch, int64_t shift, fe_tally *tally) {
    const fe_window *windows = t->batch.windows;
    const int n_windows = t->batch.n_windows;
    find_targets(t, shift);
    find_inputs(t);
    t->loss = log_sum_zero();
    for (int w = 0; w < n_windows; w++) {
        const int64_t entering = min_i64(w + t->model.source.window + WINDOWS_AHEAD, n_windows - 1);
        t->block.entering = t->rows[windows[entering].centre];
        t->block.rate =
            (float)(epoch->rate + epoch->rate_step * (double)(windows[w].position - shift));
        float *const *targets = t->targets + w * (t->model.negative + 1);
        /* The last word stands in the centre's place for a moment, which leaves just the context.
         */
        const fe_window window = windows[w];
        float *const centre = t->rows[window.centre], **context = t->rows + window.begin;
        const int n_context = window.end - window.begin - 1;
        t->rows[window.centre] = context[n_context];
        tally->predictions += t->model.architecture == FE_SKIPGRAM
                                  ? train_skipgram(t, context, n_context, targets)
                                  : train_cbow(t, context, n_context, targets);
        t->rows[window.centre] = centre;
    }
    tally->loss += log_sum_total(&t->loss);
}

static fe_status train_word2vec(const fe_word2vec *model, const fe_epoch *epoch, int64_t begin,
                                int64_t end, fe_tally *tally) {
    const int64_t span = 2 * model->source.window;
    const int64_t n_targets = (ORDER_RUN + WINDOWS_AHEAD) * (model->negative + 1);
    scratch memory = {0};
    trainer t = {.model = *model, .block.width = round_up(model->vector_size, LANES)};
    t.batch.rows = scratch_zeros(&memory, ORDER_RUN + span, sizeof *t.batch.rows);
    t.batch.windows = scratch_zeros(&memory, ORDER_RUN, sizeof *t.batch.windows);
    t.rows = scratch_zeros(&memory, ORDER_RUN + span, sizeof *t.rows);
    t.inputs = hot_rows_new(&memory, model->inputs, model->stride, model->n_hot, INPUT_PERIOD,
                            ORDER_RUN + span);
    t.outputs = hot_rows_new(&memory, model->outputs, model->stride, model->n_hot, OUTPUT_PERIOD,
                             n_targets);
    t.targets = scratch_zeros(&memory, n_targets, sizeof *t.targets);
    t.draws = scratch_zeros(&memory, n_targets, sizeof *t.draws);
    t.negatives = scratch_zeros(&memory, n_targets, sizeof *t.negatives);
    t.mean = scratch_zeros(&memory, model->stride, sizeof *t.mean);
    t.gradient = scratch_zeros(&memory, model->stride, sizeof *t.gradient);
    const int64_t n_tokens = model->source.documents.offsets[model->source.documents.count];
    for (int64_t step = begin, stop; !memory.failed && step < end; step = stop) {
        stop = min_i64(round_up(step + 1, ORDER_RUN), end);
        if (step == begin || step % GROUP_STEPS == 0)
            draw_negatives(&t, mix_bits(epoch->stream), step / GROUP_STEPS);
        const int64_t shift = position_at(step, n_tokens) - step;
        fe_make_windows(&model->source, epoch->stream, step + shift, stop + shift, &t.batch);
        train_batch(&t, epoch, shift, tally);
    }
    if (!memory.failed) {
        merge_used_rows(&t.inputs);
        merge_used_rows(&t.outputs);
    }
    return scratch_release(&memory);
}
