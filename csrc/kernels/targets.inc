/* The output rows that each window of a batch is scored against. */
#pragma once

#include "logistic.inc"
#include "order.h"
#include "thread_rows.inc"
#include "word2vec.h"

/* How many windows early a row is fetched. */
enum { WINDOWS_AHEAD = 2 };

/* This many runs in a row, which lie far apart in the corpus, use the same sets of negatives. Their
 * rows then stay in this core's cache, where sharing among neighbours would cost accuracy. */
enum { SHARING_RUNS = 16, GROUP_STEPS = SHARING_RUNS * ORDER_RUN };

/* About half of the tokens pass subsampling, so this is how often a drawn negative is used. */
enum { NEGATIVE_USES = SHARING_RUNS / 2 };

/* The uses of a hot row between two merges. */
enum { OUTPUT_PERIOD = 32 };

typedef struct {
    thread_rows outputs;
    float **rows; /* window w has rows[starts[w] .. starts[w + 1]); for FE_SOFTMAX, each has all */
    int64_t *starts;
    float *factors;     /* of those rows' rates */
    uint8_t *positives; /* for FE_HIERARCHICAL, at a block's first row: the block's labels */
    int64_t group;      /* of runs, whose negatives follow; at first -1 */
    int64_t n_places;   /* of a run that need them; fewer than all only for short documents */
    uint64_t *draws;
    float **negatives, *negative_factors;
} target_rows;

static inline int64_t most_targets(const fe_word2vec *model, int64_t n_windows) {
    switch (model->loss) {
    case FE_NEGATIVE:
        return n_windows * (model->negative + 1);
    case FE_HIERARCHICAL:
        return n_windows * model->paths.longest;
    case FE_SOFTMAX:
        return round_up(model->outputs.count, LANES);
    default:
        return n_windows;
    }
}

static inline target_rows target_rows_new(scratch *memory, const fe_word2vec *model,
                                          int64_t n_windows) {
    const int64_t capacity = most_targets(model, n_windows + WINDOWS_AHEAD);
    const int64_t n_due = max_i64(capacity, ORDER_RUN * model->negative);
    target_rows t = {thread_rows_new(memory, model->outputs, OUTPUT_PERIOD, n_due), .group = -1};
    t.n_places = ORDER_RUN;
    t.factors = scratch_ones(memory, capacity);
    t.negative_factors = scratch_ones(memory, ORDER_RUN * model->negative);
    t.rows = scratch_zeros(memory, capacity, sizeof *t.rows);
    t.positives = scratch_zeros(memory, capacity, sizeof *t.positives);
    t.starts = scratch_zeros(memory, n_windows + WINDOWS_AHEAD + 1, sizeof *t.starts);
    t.draws = scratch_zeros(memory, ORDER_RUN * model->negative, sizeof *t.draws);
    t.negatives = scratch_zeros(memory, ORDER_RUN * model->negative, sizeof *t.negatives);
    float *spare = scratch_zeros(memory, model->outputs.stride, sizeof *spare);
    for (int64_t i = 0; !memory->failed && i < capacity; i++)
        t.rows[i] = spare; /* for loops that look ahead, or fill a vector */
    return t;
}

/* One set of negatives for each place in a run. */
static void draw_negatives(target_rows *t, const fe_word2vec *model, uint64_t stream,
                           int64_t group) {
    if (group == t->group)
        return;
    t->group = group;
    const fe_alias_table noise = model->noise;
    const int64_t first = group * ORDER_RUN * model->negative;
    const int64_t count = t->n_places * model->negative;
    for (int64_t j = 0; j < count; j++) { /* on its own, so that the table's misses overlap */
        t->draws[j] = random_bits(stream, (uint64_t)(first + j));
        __builtin_prefetch(noise.columns + alias_column(noise, t->draws[j]));
    }
    thread_rows outputs = t->outputs;
    for (int64_t j = 0; j < count; j++) {
        const int32_t row = alias_draw(noise, t->draws[j]);
        t->negatives[j] = use_row(&outputs, row, NEGATIVE_USES);
        t->negative_factors[j] = rate_factor(&outputs.weights, row);
    }
    t->outputs = fetch_due_rows(outputs);
}

/* The centre, and then negatives that all its context words share (Ji et al. 2016), less any that
 * is the centre itself. `shift` is how far the batch's positions lie from its steps. */
static void find_samples(target_rows *t, int negative, const fe_window_batch *batch,
                         int64_t shift) {
    thread_rows outputs = t->outputs;
    float **rows = t->rows, *factors = t->factors;
    int64_t count = 0;
    for (int w = 0; w < batch->n_windows; w++) {
        const fe_window window = batch->windows[w];
        float *const centre = use_row(&outputs, batch->rows[window.centre], 1);
        const int64_t first = (window.position - shift) % ORDER_RUN * negative;
        factors[count] = rate_factor(&outputs.weights, batch->rows[window.centre]);
        rows[count++] = centre;
        for (int64_t j = first; j < first + negative; j++) {
            float *const row = t->negatives[j];
            rows[count] = row;
            factors[count] = t->negative_factors[j];
            count += row != centre;
        }
        t->starts[w + 1] = count;
    }
    t->outputs = fetch_due_rows(outputs);
}

/* The branches that lead from the tree's root to the centre. */
static void find_paths(target_rows *t, fe_word_lists paths, const fe_window_batch *batch) {
    for (int w = 0; w < batch->n_windows; w++) { /* on its own, so that the misses overlap */
        const int64_t *bounds = paths.offsets + batch->rows[batch->windows[w].centre];
        __builtin_prefetch(paths.items + bounds[0], FOR_READING);
        __builtin_prefetch(paths.items + bounds[1] - 1, FOR_READING);
    }
    thread_rows outputs = t->outputs;
    int64_t count = 0;
    for (int w = 0; w < batch->n_windows; w++) {
        const int32_t word = batch->rows[batch->windows[w].centre];
        const int64_t end = paths.offsets[word + 1];
        for (int64_t first = paths.offsets[word]; first < end; first += BLOCK_OUTPUTS) {
            const int size = (int)min_i64(BLOCK_OUTPUTS, end - first);
            int positives = 0;
            for (int o = 0; o < size; o++) {
                positives |= (paths.items[first + o] & 1) << o;
                const int32_t node = paths.items[first + o] >> 1;
                t->rows[count + o] = use_row(&outputs, node, 1);
                t->factors[count + o] = rate_factor(&outputs.weights, node);
            }
            t->positives[count] = (uint8_t)positives;
            count += size;
        }
        t->starts[w + 1] = count;
    }
    t->outputs = fetch_due_rows(outputs);
}

static void find_all_words(target_rows *t) {
    for (int32_t row = 0; row < t->outputs.weights.count; row++) {
        t->rows[row] = use_row(&t->outputs, row, OUTPUT_PERIOD);
        t->factors[row] = rate_factor(&t->outputs.weights, row);
    }
    t->outputs = fetch_due_rows(t->outputs);
}

/* The centres alone, which are each other's negatives (in_batch.inc). */
static void find_centres(target_rows *t, const fe_window_batch *batch) {
    thread_rows outputs = t->outputs;
    for (int w = 0; w < batch->n_windows; w++) {
        const int32_t word = batch->rows[batch->windows[w].centre];
        t->rows[w] = use_row(&outputs, word, 1);
        t->factors[w] = rate_factor(&outputs.weights, word);
        t->starts[w + 1] = w + 1;
    }
    t->outputs = fetch_due_rows(outputs);
}

/* Points the block at window w's targets from `first` on. */
static inline void aim_block(output_block *block, const target_rows *t, fe_loss loss, int w,
                             int64_t first) {
    const int64_t begin = t->starts[w], end = t->starts[w + 1];
    block->rows = t->rows + first;
    block->factors = t->factors + first;
    /* A later window's rows are counted from its last, since a path ends in the rarest. */
    block->upcoming = t->rows + max_i64(0, t->starts[w + WINDOWS_AHEAD + 1] - (end - first));
    block->count = (int)min_i64(BLOCK_OUTPUTS, end - first);
    block->positives = loss == FE_NEGATIVE ? first == begin : t->positives[first];
}
