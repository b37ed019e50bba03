/* The kernels, compiled once for each instruction set, and the choice among them at run time. */
#pragma once

#include "../kernels/classifier.h"
#include "../kernels/clusters.h"
#include "../kernels/drift.h"
#include "../kernels/em.h"
#include "../kernels/fold_in.h"
#include "../kernels/gibbs.h"
#include "../kernels/glove.h"
#include "../kernels/matrix.h"
#include "../kernels/neighbours.h"
#include "../kernels/predictor.h"
#include "../kernels/word2vec.h"

typedef struct {
    fe_word2vec_kernel *word2vec, *infer_documents;
    fe_combine_kernel *combine;
    fe_glove_kernel *glove;
    fe_neighbours_kernel *neighbours;
    fe_lengths_kernel *inverse_lengths;
    fe_scan_kernel *scan;
    fe_pool_kernel *pool;
    fe_gibbs_kernel *gibbs_dense, *gibbs_sparse, *gibbs_labels;
    fe_drift_kernel *drift;
    fe_clusters_kernel *clusters;
    fe_fold_in_kernel *fold_in;
    fe_count_topics_kernel *count_topics;
    fe_weigh_words_kernel *weigh_words;
    fe_fit_documents_kernel *fit_documents;
    fe_infer_topics_kernel *infer_topics;
    fe_classifier_kernel *classifier;
    fe_scoring_kernel *score_documents;
    fe_predict_kernel *predict;
} fe_kernels;

/* NULL if this build or this CPU lacks the instruction set. */
const fe_kernels *fe_kernels_for(const char *isa);

extern const fe_kernels fe_avx512_kernels, fe_avx2_kernels, fe_neon_kernels, fe_portable_kernels;

#if defined(__x86_64__)
#define FE_X86 1
#elif defined(__aarch64__)
#define FE_ARM 1
#endif

/* Only the functions between these two may use the features, so one build runs on every CPU. */
#define FE_PRAGMA(text) _Pragma(#text)
#if defined(FE_EMULATED)
#define FE_TARGET_BEGIN(features)
#define FE_TARGET_END
#elif defined(__clang__)
#define FE_TARGET_BEGIN(features)                                                                  \
    FE_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define FE_TARGET_END FE_PRAGMA(clang attribute pop)
#else
#define FE_TARGET_BEGIN(features) FE_PRAGMA(GCC push_options) FE_PRAGMA(GCC target(features))
#define FE_TARGET_END FE_PRAGMA(GCC pop_options)
#endif
