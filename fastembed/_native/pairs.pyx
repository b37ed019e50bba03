from libc.stdint cimport int32_t, int64_t

from .core cimport check, documents_of, fe_documents, fe_status, require
from .kernels cimport fe_pair


cdef extern from "corpus/pairs.h" nogil:
    ctypedef struct fe_place:
        pass

    ctypedef struct fe_word_places:
        int32_t first
        int32_t count
        int64_t *bounds
        fe_place *places

    void fe_find_places(const fe_documents *, int64_t, int64_t, int32_t, fe_word_places)
    fe_status fe_count_pairs(const int32_t *, fe_word_places, fe_pair *, int64_t *)
    void fe_count_documents(const fe_documents *, int64_t, int64_t, int64_t *, int64_t *)


def find_places(
    const int32_t[::1] tokens,
    const int64_t[::1] offsets,
    int64_t begin,
    int64_t end,
    int32_t window,
    int32_t first,
    int64_t[::1] cursors,
    int64_t[:, ::1] places,
):
    cdef fe_documents documents = documents_of(tokens, offsets)
    cdef fe_word_places words = fe_word_places(
        first, len(cursors), &cursors[0], <fe_place *>&places[0, 0]
    )
    require(0 <= begin <= end <= len(tokens), "a range within the corpus")
    require(places.shape[1] == 2, "two numbers per place")
    with nogil:
        fe_find_places(&documents, begin, end, window, words)


def count_pairs(
    const int32_t[::1] tokens,
    int32_t first,
    int64_t[::1] bounds,
    int64_t[:, ::1] places,
    int32_t[:, ::1] pairs,
):
    cdef fe_word_places words = fe_word_places(
        first, len(bounds) - 1, &bounds[0], <fe_place *>&places[0, 0]
    )
    cdef int64_t n_pairs
    cdef fe_status status
    require(words.count >= 0 and bounds[words.count] <= len(places), "bounds within the places")
    require(places.shape[1] == 2 and pairs.shape[1] == 3, "whole places and pairs")
    with nogil:
        status = fe_count_pairs(&tokens[0], words, <fe_pair *>&pairs[0, 0], &n_pairs)
    check(status)
    return n_pairs


def count_documents(
    const int32_t[::1] tokens,
    const int64_t[::1] offsets,
    int64_t begin,
    int64_t end,
    int64_t[::1] latest,
    int64_t[::1] counts,
):
    cdef fe_documents documents = documents_of(tokens, offsets)
    require(0 <= begin <= end <= documents.count, "a range of the documents")
    require(len(latest) == len(counts), "two entries per word")
    with nogil:
        fe_count_documents(&documents, begin, end, &latest[0], &counts[0])
