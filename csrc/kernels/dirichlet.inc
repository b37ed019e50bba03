/* What variational Bayes needs of a Dirichlet posterior, whose parameters are prior + counts. */
#pragma once

#include "em.h"

#include "../scratch.h"
#include "../simd/functions.h"

typedef struct {
    double log_gamma, digamma;
} gamma_logs;

/* By Stirling's series, to 1e-11. The C library's lgamma writes a global, and it has no digamma. */
static inline gamma_logs gamma_logs_of(double x) {
    double product = 1, slope = 0;
    for (; x < 8; x++) {
        slope = slope * x + product;
        product *= x;
    }
    const double log = __builtin_log(x), inverse = 1 / x, s = inverse * inverse;
    const double tail = inverse * (1. / 12 - s * (1. / 360 - s * (1. / 1260 - s * (1. / 1680))));
    const double tail_slope = s * (1. / 12 - s * (1. / 120 - s * (1. / 252 - s * (1. / 240))));
    return (gamma_logs){(x - 0.5) * log - x + 0.9189385332046728 + tail - __builtin_log(product),
                        log - inverse / 2 - tail_slope - slope / product};
}

typedef struct {
    int n_topics;
    const float *prior;
    double *log_gammas, sum, log_gamma_of_sum;
} dirichlet;

static dirichlet dirichlet_of(const fe_em *model, scratch *memory) {
    dirichlet d = {.n_topics = model->n_topics, .prior = model->prior};
    d.log_gammas = scratch_zeros(memory, d.n_topics, sizeof(double));
    if (!d.prior || !d.log_gammas)
        return d;
    for (int k = 0; k < d.n_topics; k++) {
        d.log_gammas[k] = gamma_logs_of(d.prior[k]).log_gamma;
        d.sum += d.prior[k];
    }
    d.log_gamma_of_sum = gamma_logs_of(d.sum).log_gamma;
    return d;
}

/* The posterior's divergence from the prior is this term of the totals, less that of each count. */
static inline double divergence_term(double count, double prior, double prior_log_gamma) {
    const gamma_logs logs = gamma_logs_of(prior + count);
    return logs.log_gamma - prior_log_gamma - count * logs.digamma;
}

/* Most counts are so small that their terms, which shrink with the square, are below 1e-10. */
static double divergence_terms(const dirichlet *d, const float *counts) {
    double sum = 0;
    for (int k = 0; k < d->n_topics; k++)
        if (counts[k] > 1e-5f * (d->prior[k] < 1 ? d->prior[k] : 1))
            sum += divergence_term(counts[k], d->prior[k], d->log_gammas[k]);
    return sum;
}

/* Sets `logs` to digamma(count + prior) - normaliser, and `weights` to their exponentials, scaled
 * so that the largest is 1. Returns the largest of `logs`. */
static inline float weigh_counts(const dirichlet *d, const float *counts, const float *normalisers,
                                 float *logs, float *weights) {
    const vec lowest = vec_splat(-1e30f);
    vec highest = lowest;
    for (int k = 0; k < d->n_topics; k += LANES) {
        const vec prior = vec_load(d->prior + k);
        const vec log = vec_digamma(vec_load(counts + k) + prior) - vec_load(normalisers + k);
        const vec masked = vec_where(prior > 0, log) + vec_where(prior <= 0, lowest);
        vec_store(logs + k, masked);
        highest = vec_max(highest, masked);
    }
    float top = highest[0];
    for (int lane = 1; lane < LANES; lane++)
        top = highest[lane] > top ? highest[lane] : top;
    const vec least = vec_splat(__builtin_logf(FE_LEAST_WEIGHT));
    for (int k = 0; k < d->n_topics; k += LANES) {
        const vec weight = vec_exp(vec_max(vec_load(logs + k) - top, least));
        vec_store(weights + k, vec_where(vec_load(d->prior + k) > 0, weight));
    }
    return top;
}
