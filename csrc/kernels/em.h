/* Expectation-maximisation for topics: pLSI, and variational Bayes for LDA.
 *
 * Every document and every word has a weight for each topic. A token is shared among the topics in
 * proportion to the product of its document's and its word's weights. Summing those shares over a
 * document is the same operation as summing them over a word, so each is done by the owner of the
 * sum. Threads thus write nothing in common, and no result depends on their number. */
#pragma once

#include "../common.h"

/* No weight is less, so that no product underflows and every token has somewhere to go. */
#define FE_LEAST_WEIGHT 1e-12f

/* The owners are documents and the others words, or the other way round. */
typedef struct {
    const int64_t *offsets; /* compressed rows: how much of each other an owner has */
    const int32_t *others;
    const float *amounts;
    int32_t n_topics;
    int64_t stride; /* of the three tables, which are padded with zeros */
    float *counts, *weights;
    const float *other_weights;
    const float *prior; /* Dirichlet, by topic and padded with zeros; NULL for pLSI */
    float background;   /* a token's weight for belonging to no topic */
} fe_em;

/* Sets the counts of the owners begin..end-1. Returns the sum of their tokens' log-weights. */
typedef double fe_count_topics_kernel(const fe_em *model, int64_t begin, int64_t end);

/* Sets words' weights in proportion to exp(digamma(count + prior) - normalisers[topic]). Adds
 * their part of the evidence lower bound to `bound`; its costly terms in the prior only if `whole`.
 */
typedef fe_status fe_weigh_words_kernel(const fe_em *model, const float *normalisers, bool whole,
                                        int64_t begin, int64_t end, double *bound);

/* Iterates documents' counts and weights from an even start, until they settle.
 *
 * Under a prior, it adds their part of the bound to `bound`, and their E[log share] of each topic
 * to `log_shares`. With `guarded`, a document instead takes one step from the weights that it had,
 * if that gives a higher bound. So the bound cannot fall, and yet no document is stuck. */
typedef fe_status fe_fit_documents_kernel(const fe_em *model, bool guarded, int64_t begin,
                                          int64_t end, double *log_shares, double *bound);

/* Iterates documents' counts under a prior, from the values that they have, until a round changes
 * them by less than `tolerance` on average. Their weights become exp E[log share], not scaled. */
typedef fe_status fe_infer_topics_kernel(const fe_em *model, int32_t rounds, float tolerance,
                                         int64_t begin, int64_t end);
