/* Every kernel, for the instruction set whose file includes this one. */
#include "classifier.inc"
#include "clusters.inc"
#include "combine.inc"
#include "drift.inc"
#include "em.inc"
#include "fold_in.inc"
#include "gibbs_dense.inc"
#include "gibbs_labels.inc"
#include "gibbs_sparse.inc"
#include "glove.inc"
#include "neighbours.inc"
#include "pool.inc"
#include "predictor.inc"
#include "scan.inc"
#include "word2vec.inc"

const fe_kernels KERNEL_TABLE = {
    .word2vec = train_word2vec,
    .infer_documents = infer_documents,
    .combine = combine_replicas,
    .glove = train_glove,
    .neighbours = keep_neighbours,
    .inverse_lengths = measure_rows,
    .scan = scan_rows,
    .pool = pool_rows,
    .gibbs_dense = sample_dense,
    .gibbs_sparse = sample_sparse,
    .gibbs_labels = sample_labels,
    .drift = sample_drift,
    .clusters = sample_clusters,
    .fold_in = fold_in,
    .count_topics = count_topics,
    .weigh_words = weigh_words,
    .fit_documents = fit_documents,
    .infer_topics = infer_topics,
    .classifier = train_classifier,
    .score_documents = score_documents,
    .predict = predict_labels,
};
