#include "em.h"

#include "dirichlet.inc"
#include "rows.inc"

/* A document has settled when a round moves less than this share of its tokens. */
#define EM_TOLERANCE 1e-3f
enum { EM_ROUNDS = 100 };

/* So many rows are read twice in a row, the second time from the nearest cache. */
enum { EM_BLOCK = 64 };

typedef struct {
    const float *rows[EM_BLOCK];
    float amounts[EM_BLOCK], ratios[EM_BLOCK];
    int size; /* filled up to whole vectors with amounts of zero */
} em_block;

static inline void open_block(const fe_em *model, int64_t begin, int64_t end, em_block *block) {
    block->size = (int)min_i64(EM_BLOCK, end - begin);
    for (int i = 0; i < block->size; i++)
        block->rows[i] = model->other_weights + model->others[begin + i] * model->stride;
    memcpy(block->amounts, model->amounts + begin, (size_t)block->size * sizeof(float));
    for (int i = block->size; i % LANES; i++) {
        block->rows[i] = block->rows[0];
        block->amounts[i] = 0;
    }
}

SPECIALISED void count_strip(int64_t column, int n_vectors, const em_block *block,
                             const float *weights, float *counts) {
    vec sums[STRIP] = {0};
    for (int r = 0; r < block->size; r++) {
        const vec ratio = vec_splat(block->ratios[r]);
        UNROLLED
        for (int v = 0; v < n_vectors; v++)
            sums[v] = vec_fma(vec_load(block->rows[r] + column + v * LANES), ratio, sums[v]);
    }
    UNROLLED
    for (int v = 0; v < n_vectors; v++) {
        const int64_t k = column + v * LANES;
        vec_store(counts + k, vec_fma(sums[v], vec_load(weights + k), vec_load(counts + k)));
    }
}

/* Shares out an owner's tokens into `counts`, and adds up their log-weights. Either may be NULL. */
OUT_OF_LINE void share_out(const fe_em *model, int64_t owner, const float *weights, float *counts,
                           double *log_weight) {
    const int width = (int)round_up(model->n_topics, LANES);
    const int64_t end = model->offsets[owner + 1];
    if (counts)
        memset(counts, 0, (size_t)width * sizeof *counts);
    em_block block;
    for (int64_t begin = model->offsets[owner]; begin < end; begin += EM_BLOCK) {
        open_block(model, begin, end, &block);
        vec logs = vec_zero();
        for (int i = 0; i < block.size; i += LANES) {
            const vec totals = dot_each(weights, block.rows + i, width) + model->background;
            vec_store(block.ratios + i, vec_load(block.amounts + i) / totals);
            if (log_weight)
                logs = vec_fma(vec_load(block.amounts + i), vec_log(totals), logs);
        }
        if (log_weight)
            *log_weight += vec_sum(logs);
        if (counts)
            FOR_STRIPS(STRIP, count_strip, width, &block, weights, counts);
    }
}

static double count_topics(const fe_em *model, int64_t begin, int64_t end) {
    double log_weight = 0;
    for (int64_t owner = begin, at = begin * model->stride; owner < end;
         owner++, at += model->stride)
        share_out(model, owner, model->weights + at, model->counts + at, &log_weight);
    return log_weight;
}

static double total_of(const float *values, int64_t count) {
    double total = 0;
    for (int64_t i = 0; i < count; i++)
        total += values[i];
    return total;
}

static double length_of(const fe_em *model, int64_t owner) {
    const int64_t *bounds = model->offsets + owner;
    return total_of(model->amounts + bounds[0], bounds[1] - bounds[0]);
}

static fe_status weigh_words(const fe_em *model, const float *normalisers, bool whole,
                             int64_t begin, int64_t end, double *bound) {
    scratch memory = {0};
    const dirichlet prior = dirichlet_of(model, &memory);
    float *logs = scratch_zeros(&memory, model->stride, sizeof(float));
    for (int64_t word = begin; word < end && !memory.failed; word++) {
        const float *counts = model->counts + word * model->stride;
        const float scale =
            weigh_counts(&prior, counts, normalisers, logs, model->weights + word * model->stride);
        *bound += scale * length_of(model, word) + (whole ? divergence_terms(&prior, counts) : 0);
    }
    return scratch_release(&memory);
}

/* One account of a document. */
typedef struct {
    float *counts, *weights, *logs;
    float log_scale;
} em_guess;

typedef struct {
    const fe_em *model;
    dirichlet prior;
    float *zeros, *earlier_counts;
    int64_t document;
    double length;
} em_work;

static em_guess new_guess(scratch *memory, int64_t stride) {
    float *rows = scratch_zeros(memory, 3 * stride, sizeof(float));
    return rows ? (em_guess){rows, rows + stride, rows + 2 * stride, 0} : (em_guess){0};
}

static inline void take_step(const em_work *work, const float *weights, em_guess *guess) {
    share_out(work->model, work->document, weights, guess->counts, NULL);
    if (work->prior.prior) {
        guess->log_scale =
            weigh_counts(&work->prior, guess->counts, work->zeros, guess->logs, guess->weights);
        return;
    }
    const float length = (float)work->length + 1e-38f; /* an empty document has none */
    for (int k = 0; k < work->model->n_topics; k += LANES)
        vec_store(guess->weights + k,
                  vec_max(vec_load(guess->counts + k) / length, vec_splat(FE_LEAST_WEIGHT)));
}

/* Brings `earlier` up to date. Returns the sum of the absolute changes. */
static inline float change_since(float *earlier, const float *counts, int n_topics) {
    vec moved = vec_zero();
    for (int k = 0; k < n_topics; k += LANES) {
        const vec change = vec_load(counts + k) - vec_load(earlier + k);
        vec_store(earlier + k, vec_load(counts + k));
        moved += vec_max(change, -change);
    }
    return vec_sum(moved);
}

static void settle(const em_work *work, em_guess *guess) {
    const int n_topics = work->model->n_topics;
    for (int k = 0; k < n_topics; k++)
        guess->weights[k] = 1, work->earlier_counts[k] = 0;
    for (int round = 0; round < EM_ROUNDS; round++) {
        take_step(work, guess->weights, guess);
        const float moved = change_since(work->earlier_counts, guess->counts, n_topics);
        if (moved / 2 <= EM_TOLERANCE * work->length)
            return;
    }
}

static double bound_of(const em_work *work, const em_guess *guess) {
    const dirichlet *prior = &work->prior;
    const double total = total_of(guess->counts, prior->n_topics);
    double bound = work->length * (guess->log_scale - gamma_logs_of(prior->sum + total).digamma);
    share_out(work->model, work->document, guess->weights, NULL, &bound);
    return bound + divergence_terms(prior, guess->counts) -
           divergence_term(total, prior->sum, prior->log_gamma_of_sum);
}

static fe_status fit_documents(const fe_em *model, bool guarded, int64_t begin, int64_t end,
                               double *log_shares, double *bound) {
    const int64_t stride = model->stride;
    scratch memory = {0};
    em_work work = {.model = model, .prior = dirichlet_of(model, &memory)};
    work.zeros = scratch_zeros(&memory, stride, sizeof(float));
    work.earlier_counts = scratch_zeros(&memory, stride, sizeof(float));
    em_guess fresh = new_guess(&memory, stride), onward = new_guess(&memory, stride);

    for (work.document = begin; work.document < end && !memory.failed; work.document++) {
        float *weights = model->weights + work.document * stride;
        work.length = length_of(model, work.document);
        settle(&work, &fresh);
        const em_guess *best = &fresh;
        if (model->prior) {
            double highest = bound_of(&work, &fresh);
            if (guarded) {
                take_step(&work, weights, &onward);
                const double rival = bound_of(&work, &onward);
                if (rival > highest)
                    best = &onward, highest = rival;
            }
            *bound += highest;
            const double normaliser = gamma_logs_of(work.prior.sum + work.length).digamma;
            for (int k = 0; k < model->n_topics; k++)
                log_shares[k] += best->logs[k] - normaliser;
        }
        copy_row(weights, best->weights, stride);
        copy_row(model->counts + work.document * stride, best->counts, stride);
    }
    return scratch_release(&memory);
}

/* Weights at their true scale, which matters beside a background. Tiny ones would be denormal. */
static inline void weigh_shares(const em_work *work, const float *counts, float *logs,
                                float *weights) {
    const dirichlet *prior = &work->prior;
    const float top = weigh_counts(prior, counts, work->zeros, logs, weights);
    vec sum = vec_zero();
    for (int k = 0; k < prior->n_topics; k += LANES)
        sum += vec_load(counts + k) + vec_load(prior->prior + k);
    const vec scale = vec_exp(vec_max(top - vec_digamma(vec_splat(vec_sum(sum))), vec_splat(-50)));
    for (int k = 0; k < prior->n_topics; k += LANES) {
        const vec weight = vec_load(weights + k) * scale;
        vec_store(weights + k, vec_where(weight > 1e-17f, weight));
    }
}

static fe_status infer_topics(const fe_em *model, int32_t rounds, float tolerance, int64_t begin,
                              int64_t end) {
    const int64_t stride = model->stride;
    scratch memory = {0};
    em_work work = {.prior = {.n_topics = model->n_topics, .prior = model->prior}};
    work.zeros = scratch_zeros(&memory, stride, sizeof(float));
    float *earlier = scratch_zeros(&memory, stride, sizeof(float));
    float *logs = scratch_zeros(&memory, stride, sizeof(float));

    for (int64_t document = begin; document < end && !memory.failed; document++) {
        float *counts = model->counts + document * stride;
        float *weights = model->weights + document * stride;
        copy_row(earlier, counts, stride);
        weigh_shares(&work, counts, logs, weights);
        for (int32_t round = 0; round < rounds; round++) {
            share_out(model, document, weights, counts, NULL);
            weigh_shares(&work, counts, logs, weights);
            if (change_since(earlier, counts, model->n_topics) < tolerance * (float)model->n_topics)
                break;
        }
    }
    return scratch_release(&memory);
}
