from libc.stdint cimport int32_t, int64_t, uint16_t, uint64_t

from .core cimport LINE_FLOATS, check, documents_of, fe_status, require
from .kernels cimport fe_gibbs, fe_kernels, fe_topic_counts, kernels_for


cdef extern from "topics/counts.h" nogil:
    fe_status fe_add_runs(
        fe_topic_counts,
        int32_t,
        const uint16_t *,
        const int32_t *,
        const int64_t *,
        const int32_t *,
        int64_t,
    )
    void fe_take_places(int64_t *, int64_t, int64_t *)


cdef class TopicCounts:
    cdef fe_topic_counts table
    cdef int32_t n_topics
    cdef tuple buffers  # keeps alive what the table points into

    def __cinit__(
        self,
        int32_t n_topics,
        int32_t[::1] counts not None,
        int32_t[::1] topics=None,
        const int64_t[::1] starts=None,
        int32_t[::1] lengths=None,
    ):
        self.n_topics = n_topics
        self.buffers = (counts, topics, starts, lengths)
        self.table.counts = &counts[0]
        if topics is not None:
            require(starts.shape[0] == lengths.shape[0] + 1, "a start and a length per list")
            require(starts[lengths.shape[0]] == topics.shape[0] == counts.shape[0], "whole lists")
            self.table = fe_topic_counts(&counts[0], &topics[0], &starts[0], &lengths[0])

    def add_runs(
        self,
        const uint16_t[::1] assignments,
        const int64_t[::1] offsets,
        const int32_t[::1] owners,
        const int32_t[::1] amounts=None,
    ):
        cdef int64_t n_runs = owners.shape[0]
        cdef fe_status status
        require(self.table.topics != NULL, "sparse lists")
        require(offsets.shape[0] == n_runs + 1, "an owner per run")
        require(offsets[n_runs] <= assignments.shape[0], "runs within the assignments")
        cdef const int32_t *each = NULL
        if amounts is not None:
            require(amounts.shape[0] == assignments.shape[0], "an amount per assignment")
            each = &amounts[0]
        with nogil:
            status = fe_add_runs(
                self.table, self.n_topics, &assignments[0], each, &offsets[0], &owners[0], n_runs
            )
        check(status)


cdef class GibbsKernel:
    cdef const fe_kernels *kernels
    cdef fe_gibbs model
    cdef tuple buffers  # keeps alive what the model points into

    def __cinit__(
        self,
        *,
        str isa,
        const int32_t[::1] others,
        const int64_t[::1] offsets,
        int64_t n_owners,
        uint16_t[::1] assignments,
        TopicCounts documents not None,
        TopicCounts words not None,
        const float[::1] alpha,
        float eta,
        double eta_sum,
    ):
        require((documents.table.topics == NULL) == (words.table.topics == NULL), "one layout")
        require(documents.n_topics == words.n_topics <= alpha.shape[0], "the same topics")
        require(alpha.shape[0] % LINE_FLOATS == 0, "a padded alpha")
        require(others.shape[0] == assignments.shape[0], "a topic per token")
        require(n_owners > 0 or others.shape[0] == 0, "an owner per token")
        self.kernels = kernels_for(isa)
        self.buffers = (others, offsets, assignments, documents, words, alpha)
        self.model = fe_gibbs(
            documents_of(others, offsets),
            n_owners,
            &assignments[0],
            documents.table,
            words.table,
            words.n_topics,
            &alpha[0],
            eta,
            eta_sum,
        )

    def sample(self, int64_t begin, int64_t end, uint64_t stream, int64_t[::1] totals):
        cdef double gain = 0
        cdef fe_status status
        cdef int64_t n_tokens = self.model.runs.offsets[self.model.runs.count]
        require(0 <= begin <= end <= n_tokens, "a range within the corpus")
        require(totals.shape[0] == self.model.n_topics, "a total per topic")
        sampler = self.kernels.gibbs_sparse if self.model.words.topics else self.kernels.gibbs_dense
        with nogil:
            status = sampler(&self.model, &totals[0], stream, begin, end, &gain)
        check(status)
        return gain


def take_places(int64_t[::1] keys, int64_t[::1] cursors):
    with nogil:
        fe_take_places(&keys[0], keys.shape[0], &cursors[0])
