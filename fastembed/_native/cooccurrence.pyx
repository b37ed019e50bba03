from libc.stdint cimport int32_t, int64_t

from .core cimport check, documents_of, fe_documents, fe_status, require

import numpy as np


cdef extern from "topics/cooccurrence.h" nogil:
    ctypedef struct fe_pairs:
        const int32_t *watched
        int32_t n_watched
        const int64_t *offsets
        const int32_t *partners
        int64_t window
        bint like_gensim

    fe_status fe_count_windows(
        const fe_pairs *, const fe_documents *, int64_t, int64_t, int64_t *, int64_t *
    )


def count_windows(
    const int32_t[::1] tokens,
    const int64_t[::1] offsets,
    int64_t first,
    int64_t last,
    const int32_t[::1] watched,
    const int64_t[::1] partner_offsets,
    const int32_t[::1] partners,
    int64_t window,
    bint like_gensim,
):
    cdef fe_documents documents = documents_of(tokens, offsets)
    cdef int32_t n_watched = documents_of(partners, partner_offsets).count
    cdef fe_pairs pairs = fe_pairs(
        &watched[0], n_watched, &partner_offsets[0], &partners[0], window, like_gensim
    )
    cdef fe_status status
    require(0 <= first <= last <= documents.count and window > 0, "a range of the documents")
    counts = np.zeros(n_watched + partners.shape[0], np.int64)
    cdef int64_t[::1] view = counts
    with nogil:
        status = fe_count_windows(&pairs, &documents, first, last, &view[0], &view[n_watched])
    check(status)
    return counts
