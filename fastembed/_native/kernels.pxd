# The table of kernels, and what each of them takes.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from .classify cimport fe_answers, fe_classifier, fe_classifier_batch, fe_predictor, fe_texts
from .core cimport fe_alias_table, fe_documents, fe_status


cdef extern from "simd/dispatch.h" nogil:
    ctypedef struct fe_shortlist:
        float *scores
        int64_t *candidates
        int64_t size

    ctypedef enum fe_number:
        FE_INT8
        FE_FLOAT16
        FE_FLOAT32

    ctypedef struct fe_matrix:
        const char *values
        fe_number type
        int64_t width

    ctypedef struct fe_selection:
        const int64_t *chosen
        int64_t first
        int64_t count

    ctypedef struct fe_sums:
        const int64_t *rows
        const int64_t *offsets
        const float *weights
        const float *steps
        int64_t count

    ctypedef enum fe_combination:
        FE_EACH
        FE_MEAN
        FE_CONCAT
        FE_WEIGHTED
        FE_SUM

    ctypedef enum fe_loss:
        FE_NEGATIVE
        FE_HIERARCHICAL
        FE_SOFTMAX
        FE_IN_BATCH

    enum:
        ORDER_RUN
        FE_SPAN

    ctypedef struct fe_word_use:
        uint32_t keep
        int32_t row

    ctypedef struct fe_window_source:
        fe_documents documents
        const int64_t *order
        const int64_t *starts
        const fe_word_use *uses
        int32_t window
        bint fixed
        bint keep_lone

    ctypedef struct fe_weights:
        float *rows
        int64_t stride
        int32_t count
        int32_t n_hot
        float *copies
        int32_t *slots
        const float *rate_factors

    ctypedef struct fe_word_lists:
        const int32_t *items
        const int64_t *offsets
        int64_t longest

    ctypedef struct fe_word2vec:
        fe_window_source source
        fe_combination combination
        int64_t vector_size
        int32_t turn
        float weight_decay
        fe_weights inputs
        fe_weights ngrams
        fe_word_lists bags
        fe_weights documents
        fe_word_lists tags
        fe_weights places
        double sample_share
        const uint8_t *frozen
        fe_loss loss
        fe_weights outputs
        bint frozen_outputs
        fe_alias_table noise
        int32_t negative
        float log_odds
        fe_word_lists paths

    ctypedef struct fe_pair:
        pass

    enum:
        FE_GLOVE_PARTS

    ctypedef struct fe_glove:
        float *rows
        int64_t vector_size
        int64_t stride
        float rate
        float log_x_max
        float exponent

    ctypedef struct fe_epoch:
        uint64_t stream
        double rate
        double rate_step

    ctypedef struct fe_tally:
        double loss
        int64_t predictions

    ctypedef struct fe_topic_counts:
        int32_t *counts
        int32_t *topics
        const int64_t *starts
        int32_t *lengths

    ctypedef struct fe_tokens:
        uint32_t *keys
        uint16_t *topics
        int32_t document_bits

    ctypedef struct fe_block:
        pass

    ctypedef struct fe_labels:
        const int64_t *offsets
        const int32_t *topics
        int32_t n_labels

    ctypedef struct fe_gibbs:
        fe_tokens tokens
        int32_t n_topics
        fe_topic_counts documents
        fe_topic_counts words
        int32_t *shared_words
        const int64_t *part_starts
        int64_t n_parts
        int64_t *totals
        const float *masses
        const float *alpha
        const int32_t *alpha_rows
        float eta
        fe_labels labels

    ctypedef fe_status fe_gibbs_kernel(
        const fe_gibbs *, const fe_block *, uint64_t, double *
    ) noexcept nogil

    ctypedef struct fe_drift:
        const int64_t *offsets
        const int32_t *documents
        uint16_t *topics
        const int32_t *slices
        int32_t first_document
        int32_t last_document
        int32_t n_topics
        int32_t n_slices
        const int32_t *counts
        int32_t *next_counts
        const float *scales
        const float *alpha
        const float *decay
        float backoff
        float eta

    ctypedef struct fe_clusters:
        const int64_t *offsets
        const int32_t *words
        const int32_t *amounts
        uint16_t *topics
        int32_t n_topics
        int32_t *counts
        int32_t *totals
        int32_t *members
        const float *alpha
        float eta
        float eta_sum
        float power

    ctypedef struct fe_topics:
        int32_t n_topics
        const float *alpha
        const float *scales
        float eta
        const int64_t *offsets
        const int32_t *topics
        const float *counts

    ctypedef struct fe_bag:
        const int32_t *words
        const float *amounts
        int64_t size

    ctypedef struct fe_em:
        const int64_t *offsets
        const int32_t *others
        const float *amounts
        int32_t n_topics
        int64_t stride
        float *counts
        float *weights
        const float *other_weights
        const float *prior
        float background

    ctypedef struct fe_kernels:
        double count_topics(const fe_em *, int64_t, int64_t) noexcept nogil
        fe_status weigh_words(
            const fe_em *, const float *, bint, int64_t, int64_t, double *
        ) noexcept nogil
        fe_status fit_documents(
            const fe_em *, bint, int64_t, int64_t, double *, double *
        ) noexcept nogil
        fe_status infer_topics(const fe_em *, int32_t, float, int64_t, int64_t) noexcept nogil
        fe_gibbs_kernel *gibbs_dense
        fe_gibbs_kernel *gibbs_sparse
        fe_gibbs_kernel *gibbs_labels
        fe_status drift(
            const fe_drift *, const int32_t *, int64_t, uint64_t, double *
        ) noexcept nogil
        fe_status clusters(const fe_clusters *, int64_t, int64_t, uint64_t) noexcept nogil
        fe_status fold_in(const fe_topics *, fe_bag, fe_bag, float *, double *) noexcept nogil
        fe_status word2vec(
            const fe_word2vec *, const fe_epoch *, int64_t, int64_t, fe_tally *
        ) noexcept nogil
        fe_status infer_documents(
            const fe_word2vec *, const fe_epoch *, int64_t, int64_t, fe_tally *
        ) noexcept nogil
        fe_status combine(const fe_weights *, int, int64_t, int64_t) noexcept nogil
        fe_status classifier(const fe_classifier *, fe_classifier_batch, double *) noexcept nogil
        fe_status score_documents(
            const fe_classifier *, fe_classifier_batch, float *
        ) noexcept nogil
        fe_status predict(const fe_predictor *, const fe_texts *, fe_answers *) noexcept nogil
        double glove(const fe_glove *, const fe_pair *, int64_t) noexcept nogil
        void neighbours(fe_shortlist, const float *, const float *, int64_t, int64_t) noexcept nogil
        void inverse_lengths(fe_matrix, int64_t, int64_t, const float *, float *) noexcept nogil
        void scan(
            fe_matrix, fe_selection, const float *, const float *, fe_shortlist
        ) noexcept nogil
        void pool(fe_matrix, fe_sums, float *) noexcept nogil
