from libc.stdint cimport int32_t, int64_t

from .core cimport LINE_FLOATS, check, fe_status, require
from .cpu cimport kernels_for
from .kernels cimport fe_em, fe_kernels


cdef extern from "kernels/em.h":
    const float FE_LEAST_WEIGHT

LEAST_WEIGHT = FE_LEAST_WEIGHT


cdef class EmKernel:
    cdef const fe_kernels *kernels
    cdef fe_em model
    cdef int64_t n_owners
    cdef object arrays

    def __cinit__(
        self,
        *,
        str isa,
        const int64_t[::1] offsets,
        const int32_t[::1] others,
        const float[::1] amounts,
        int32_t n_topics,
        float[:, ::1] counts,
        float[:, ::1] weights,
        const float[:, ::1] other_weights,
        const float[::1] prior,
        float background=0,
    ):
        cdef int64_t stride = counts.shape[1]
        self.kernels, self.n_owners = kernels_for(isa), offsets.shape[0] - 1
        self.arrays = offsets, others, amounts, counts, weights, other_weights, prior
        require(self.n_owners == counts.shape[0] == weights.shape[0], "two rows for each owner")
        require(offsets[self.n_owners] == others.shape[0] == amounts.shape[0], "compressed rows")
        require(0 < n_topics <= stride and stride % LINE_FLOATS == 0, "padded rows")
        require(stride == weights.shape[1] == other_weights.shape[1], "rows of one width")
        require(prior is None or prior.shape[0] == stride, "a padded prior")
        self.model = fe_em(
            &offsets[0],
            &others[0],
            &amounts[0],
            n_topics,
            stride,
            &counts[0, 0],
            &weights[0, 0],
            &other_weights[0, 0],
            NULL,
            background,
        )
        if prior is not None:
            self.model.prior = &prior[0]

    def count_topics(self, int64_t begin, int64_t end):
        cdef double log_weight
        require(0 <= begin <= end <= self.n_owners, "a range of owners")
        with nogil:
            log_weight = self.kernels.count_topics(&self.model, begin, end)
        return log_weight

    def weigh_words(self, int64_t begin, int64_t end, const float[::1] normalisers, bint whole):
        cdef double bound = 0
        cdef fe_status status
        require(0 <= begin <= end <= self.n_owners, "a range of words")
        require(self.model.prior != NULL, "a prior")
        require(normalisers.shape[0] == self.model.stride, "padded normalisers")
        with nogil:
            status = self.kernels.weigh_words(
                &self.model, &normalisers[0], whole, begin, end, &bound
            )
        check(status)
        return bound

    def fit_documents(self, int64_t begin, int64_t end, bint guarded, double[::1] log_shares):
        cdef double bound = 0
        cdef fe_status status
        require(0 <= begin <= end <= self.n_owners, "a range of documents")
        require(log_shares.shape[0] == self.model.n_topics, "a sum for each topic")
        with nogil:
            status = self.kernels.fit_documents(
                &self.model, guarded, begin, end, &log_shares[0], &bound
            )
        check(status)
        return bound

    def infer_topics(self, int64_t begin, int64_t end, int32_t rounds, float tolerance):
        cdef fe_status status
        require(0 <= begin <= end <= self.n_owners, "a range of documents")
        require(self.model.prior != NULL, "a prior")
        with nogil:
            status = self.kernels.infer_topics(&self.model, rounds, tolerance, begin, end)
        check(status)


def are_within(const float[::1] values, float low, float high):
    cdef bint within = True
    cdef int64_t i
    for i in range(values.shape[0]):
        within &= (low <= values[i]) & (values[i] <= high)
    return within
