from libc.stdint cimport int32_t, int64_t, uint8_t

from .core cimport fe_ngram_rule, require

import numpy as np


cdef extern from "vectors/ngrams.h" nogil:
    void fe_hash_ngrams(
        fe_ngram_rule, const uint8_t *, const int64_t *, int64_t, int64_t *, int32_t *
    )


def hash_ngrams(
    bytes spellings not None,
    const int64_t[::1] bounds,
    int32_t shortest,
    int32_t longest,
    int32_t n_buckets,
):
    cdef fe_ngram_rule rule = fe_ngram_rule(shortest, longest, n_buckets)
    cdef const uint8_t *text = spellings
    cdef int64_t n_words = len(bounds) - 1
    require(n_buckets > 0, "buckets")
    require(n_words >= 0 and bounds[n_words] == len(spellings), "bounds that span the words")
    offsets = np.zeros(n_words + 1, np.int64)
    cdef int64_t[::1] offset_view = offsets
    fe_hash_ngrams(rule, text, &bounds[0], n_words, &offset_view[1], NULL)
    buckets = np.empty(offset_view[n_words], np.int32)
    cdef int32_t[::1] bucket_view = buckets
    fe_hash_ngrams(rule, text, &bounds[0], n_words, &offset_view[1], &bucket_view[0])
    return buckets, offsets
