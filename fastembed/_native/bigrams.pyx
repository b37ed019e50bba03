cimport cython
from libc.stdint cimport int32_t, int64_t

from .buffers cimport ids_in, longs_in
from .core cimport documents_of, fe_documents, require

import numpy as np


cdef extern from "corpus/bigrams.h" nogil:
    ctypedef struct fe_bigram:
        int64_t key
        int64_t phrase

    ctypedef struct fe_bigrams:
        fe_bigram *slots
        int64_t n_slots

    fe_bigram *fe_bigram_slot(fe_bigrams, int64_t)
    int64_t fe_phrase_of(fe_bigrams, int64_t, int64_t)
    void fe_join_bigrams(fe_bigrams, fe_documents, int32_t *, int64_t *)


cdef object empty = np.empty, int64 = np.dtype(np.int64)


@cython.final
cdef class BigramTable:
    cdef fe_bigrams table
    cdef int64_t[:, ::1] slots

    def __cinit__(self, const int64_t[::1] keys, const int32_t[::1] phrases):
        cdef int64_t i, n_slots = 1024
        require(keys.shape[0] == phrases.shape[0], "a phrase for each bigram")
        while n_slots < 4 * keys.shape[0]:  # mostly empty, since most searches are in vain
            n_slots *= 2
        self.slots = np.full((n_slots, 2), -1, int64)
        self.table = fe_bigrams(<fe_bigram *>&self.slots[0, 0], n_slots)
        with nogil:
            for i in range(keys.shape[0]):
                fe_bigram_slot(self.table, keys[i])[0] = fe_bigram(keys[i], phrases[i])

    def join(self, const int32_t[::1] tokens, const int64_t[::1] offsets):
        cdef fe_documents documents = documents_of(tokens, offsets)
        joined, new_offsets = empty(tokens.shape[0], np.int32), empty(offsets.shape[0], int64)
        cdef int32_t *to = ids_in(joined)
        cdef int64_t *bounds = longs_in(new_offsets)
        with nogil:
            fe_join_bigrams(self.table, documents, to, bounds)
        return joined[:bounds[documents.count]], new_offsets

    def join_words(self, list words not None, offsets, ids, vocabulary):
        cdef const int64_t *starts = longs_in(offsets)
        cdef int64_t *id_of = longs_in(ids)
        cdef int64_t d, phrase, at = 0, n_documents = len(offsets) - 1
        require(starts[n_documents] == len(ids) == len(words), "an id for each word")
        cdef list joined = []
        new_offsets = empty(n_documents + 1, int64)
        cdef int64_t *bounds = longs_in(new_offsets)
        bounds[0] = 0
        for d in range(n_documents):
            while at < starts[d + 1]:
                phrase = -1
                if at + 1 < starts[d + 1]:
                    phrase = fe_phrase_of(self.table, id_of[at], id_of[at + 1])
                id_of[len(joined)] = id_of[at] if phrase < 0 else phrase
                joined.append(words[at] if phrase < 0 else vocabulary[phrase])
                at += 1 if phrase < 0 else 2
            bounds[d + 1] = len(joined)
        return joined, new_offsets, ids[:len(joined)]
