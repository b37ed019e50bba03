/* A new document's topic shares, with the topics fixed (zero-order collapsed variational Bayes,
 * Asuncion et al. 2009). It follows the Gibbs conditional with expected counts for drawn ones, so
 * it needs no random numbers. */
#pragma once

#include "../common.h"

/* It ends when a round moves less than this share of the document's tokens. */
#define FOLD_IN_TOLERANCE 1e-3f
enum { FOLD_IN_ROUNDS = 100 };

/* An entry of a word's list takes about as long as six topics of a dense belief, and a document's
 * background as long as two such beliefs. */
enum { FE_ENTRY_COST = 6, FE_BACKGROUND_COST = 2 };

/* p(word w | topic k) = (n_kw + eta) * scales[k], with n_kw in compressed rows by word. */
typedef struct {
    int32_t n_topics;
    const float *alpha, *scales; /* padded to whole lines with zeros */
    float eta;
    const int64_t *offsets;
    const int32_t *topics;
    const float *counts;
} fe_topics;

/* Distinct words, and how often each occurs. */
typedef struct {
    const int32_t *words;
    const float *amounts;
    int64_t size;
} fe_bag;

/* Writes the shares that `observed` gives, and the log-probability of `scored` under them. */
typedef fe_status fe_fold_in_kernel(const fe_topics *model, fe_bag observed, fe_bag scored,
                                    float *shares, double *log_probability);
