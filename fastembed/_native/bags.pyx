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


cdef object empty = np.empty
cdef object int32 = np.dtype(np.int32), int64 = np.dtype(np.int64), float32 = np.dtype(np.float32)


def fill_bags(tokens, offsets, int64_t begin, int64_t end, rows, weights):
    require(0 <= begin <= end < len(offsets), "a range of the documents")
    require(weights is None or len(weights) == len(tokens), "a weight for each token")
    cdef fe_documents documents = fe_documents(
        ids_in(tokens), longs_in(offsets) + begin, end - begin
    )
    cdef int64_t first = documents.offsets[0], stop = documents.offsets[documents.count]
    require(0 <= first <= stop <= len(tokens), "offsets within the tokens")
    bounds = empty(documents.count + 1, int64)
    words, amounts = empty(stop - first, int32), empty(stop - first)
    cdef fe_word_bags bags = fe_word_bags(longs_in(bounds), ids_in(words), doubles_in(amounts))
    cdef const int64_t *row_of = longs_in(rows)
    cdef const double *weight_of = doubles_in(weights)
    cdef fe_status status
    with nogil:
        status = fe_fill_bags(documents, row_of, weight_of, bags)
    check(status)
    cdef int64_t size = bags.offsets[documents.count]
    return bounds, words[:size], amounts[:size]


def shares_in_bags(offsets, parts, wholes):
    cdef const int64_t *bounds = longs_in(offsets)
    cdef int64_t d, i, count = len(offsets) - 1
    require(bounds[count] == len(parts) == len(wholes), "two numbers for each entry")
    shares = empty(len(parts), float32)
    cdef const double *part = doubles_in(parts)
    cdef const double *whole = doubles_in(wholes)
    cdef float *share = floats_in(shares)
    cdef double total
    for d in range(count):
        total = 0
        for i in range(bounds[d], bounds[d + 1]):
            total += whole[i]
        for i in range(bounds[d], bounds[d + 1]):
            share[i] = <float>(part[i] / total)
    return shares
