/* Collapsed Gibbs sampling for LDA. With the token's own count taken out,
 *
 *     p(topic k) is proportional to (n_dk + alpha_k) (n_kw + eta) / (n_k + V eta).
 *
 * Most tokens keep their topic. So both samplers first weigh that topic against the sum of all
 * others, and only a token that leaves pays for a search and for writing counts.
 *
 * Calls may run at once if they share no document and no word. Each has its own copy of n_k. */
#pragma once

#include "../corpus/documents.h"
#include "../topics/counts.h"

typedef struct {
    /* Run r holds tokens of the owner r % n_owners. For the dense sampler an owner is a document,
     * and `runs.tokens` names their words. For the sparse sampler it is the other way round. */
    fe_documents runs;
    int64_t n_owners;
    uint16_t *assignments;
    fe_topic_counts documents, words;
    int32_t n_topics;
    const float *alpha; /* padded to whole lines with zeros */
    float eta;
    double eta_sum; /* over the vocabulary */
} fe_gibbs;

/* Resamples the tokens begin..end-1. Adds to `gain` the change in log p(words, topics), apart from
 * the terms in n_k, which are known only when all threads have ended. */
typedef fe_status fe_gibbs_kernel(const fe_gibbs *model, int64_t *totals, uint64_t stream,
                                  int64_t begin, int64_t end, double *gain);
