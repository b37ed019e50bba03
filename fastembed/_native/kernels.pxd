# The table of kernels, and what each of them takes.

from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t

from .core cimport fe_alias_table, fe_documents, fe_status, require


cdef extern from "simd/dispatch.h" nogil:
    ctypedef struct fe_shortlist:
        float *scores
        int64_t *candidates
        int64_t size

    ctypedef enum fe_architecture:
        FE_SKIPGRAM
        FE_CBOW

    ctypedef struct fe_word_use:
        uint32_t keep
        int32_t row

    ctypedef struct fe_window_source:
        fe_documents documents
        const fe_word_use *uses
        int32_t window

    ctypedef struct fe_word2vec:
        fe_architecture architecture
        fe_window_source source
        fe_alias_table noise
        int32_t negative
        float *inputs
        float *outputs
        int32_t n_hot
        int64_t vector_size
        int64_t stride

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

    ctypedef struct fe_gibbs:
        fe_documents runs
        int64_t n_owners
        uint16_t *assignments
        fe_topic_counts documents
        fe_topic_counts words
        int32_t n_topics
        const float *alpha
        float eta
        double eta_sum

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

    ctypedef struct fe_kernels:
        fe_status gibbs_dense(
            const fe_gibbs *, int64_t *, uint64_t, int64_t, int64_t, double *
        ) noexcept nogil
        fe_status gibbs_sparse(
            const fe_gibbs *, int64_t *, uint64_t, int64_t, int64_t, double *
        ) noexcept nogil
        fe_status fold_in(const fe_topics *, fe_bag, fe_bag, float *, double *) noexcept nogil
        fe_status word2vec(
            const fe_word2vec *, const fe_epoch *, int64_t, int64_t, fe_tally *
        ) noexcept nogil
        void neighbours(fe_shortlist, const float *, const float *, int64_t, int64_t) noexcept nogil

    const fe_kernels *fe_kernels_for(const char *isa)


cdef inline const fe_kernels *kernels_for(str isa) except NULL:
    cdef const fe_kernels *kernels = fe_kernels_for(isa.encode())
    require(kernels != NULL, "an instruction set that this CPU has")
    return kernels
