from libc.stdint cimport int32_t, int64_t

from .buffers cimport doubles_in, floats_in, ids_in, longs_in
from .core cimport check, fe_documents, fe_status, require

import numpy as np


cdef extern from "corpus/bags.h" nogil:
    ctypedef struct fe_word_bags:
        int64_t *offsets
        int32_t *words
        double *amounts

    fe_status fe_fill_bags(fe_documents, const int64_t *, const double *, fe_word_bags)

    ctypedef struct fe_weighting:
        const double *factors
        int64_t last_word
        bint is_by_length

    ctypedef struct fe_means:
        int64_t *offsets
        int64_t *words
        float *shares

    fe_status fe_fill_means(fe_documents, const int64_t *, const double *, fe_weighting, fe_means)


cdef object empty = np.empty
cdef object int32 = np.dtype(np.int32), int64 = np.dtype(np.int64), float32 = np.dtype(np.float32)


cdef fe_documents run_of(tokens, offsets, int64_t begin, int64_t end, weights) except *:
    require(0 <= begin <= end < len(offsets), "a range of the documents")
    require(weights is None or len(weights) == len(tokens), "a weight for each token")
    cdef const int64_t *bounds = longs_in(offsets)
    require(0 <= bounds[begin] <= bounds[end] <= len(tokens), "offsets within the tokens")
    return fe_documents(ids_in(tokens), bounds + begin, end - begin)


def fill_bags(tokens, offsets, int64_t begin, int64_t end, rows, weights):
    cdef fe_documents documents = run_of(tokens, offsets, begin, end, weights)
    cdef int64_t size = documents.offsets[documents.count] - documents.offsets[0]
    bounds, words, amounts = empty(documents.count + 1, int64), empty(size, int32), empty(size)
    cdef fe_word_bags bags = fe_word_bags(longs_in(bounds), ids_in(words), doubles_in(amounts))
    cdef const int64_t *row_of = longs_in(rows)
    cdef const double *weight_of = doubles_in(weights)
    cdef fe_status status
    with nogil:
        status = fe_fill_bags(documents, row_of, weight_of, bags)
    check(status)
    size = bags.offsets[documents.count]
    return bounds, words[:size], amounts[:size]


def fill_means(
    tokens, offsets, int64_t begin, int64_t end, rows, weights, factors, bint is_by_length
):
    cdef fe_documents documents = run_of(tokens, offsets, begin, end, weights)
    cdef int64_t size = documents.offsets[documents.count] - documents.offsets[0]
    bounds, words, shares = empty(end - begin + 1, int64), empty(size, int64), empty(size, float32)
    cdef fe_means means = fe_means(longs_in(bounds), longs_in(words), floats_in(shares))
    cdef fe_weighting weighting = fe_weighting(doubles_in(factors), 0, is_by_length)
    if factors is not None:
        weighting.last_word = len(factors) - 1
        require(weighting.last_word >= 0, "a factor")
    cdef const int64_t *row_of = longs_in(rows)
    cdef const double *weight_of = doubles_in(weights)
    cdef fe_status status
    with nogil:
        status = fe_fill_means(documents, row_of, weight_of, weighting, means)
    check(status)
    return words, bounds, shares
