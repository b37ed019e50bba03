cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from .buffers cimport ids_in, longs_in
from .core cimport documents_of, fe_documents, require

import numpy as np


cdef extern from "corpus/bigrams.h" nogil:
    enum:
        FE_FIRST_PREFIX
        FE_NO_PART
        FE_END
        FE_CONNECTOR

    ctypedef struct fe_bigram:
        int64_t key
        int64_t phrase

    ctypedef struct fe_bigrams:
        fe_bigram *slots
        int64_t n_slots

    fe_bigram *fe_bigram_slot(fe_bigrams, int64_t)
    int64_t fe_find_phrase(fe_bigrams, const int32_t *, int64_t, int64_t *)
    void fe_join_bigrams(fe_bigrams, fe_documents, int32_t *, int64_t *)
    int64_t fe_list_bigrams(
        fe_bigrams, int64_t *, int64_t *, fe_documents, const uint8_t *, int64_t *
    )


FIRST_PREFIX, NO_PART, END, CONNECTOR = FE_FIRST_PREFIX, FE_NO_PART, FE_END, FE_CONNECTOR

cdef object empty = np.empty, int32 = np.dtype(np.int32), int64 = np.dtype(np.int64)


@cython.final
cdef class BigramTable:
    cdef fe_bigrams table
    cdef int64_t[:, ::1] slots

    def __cinit__(
        self,
        const int64_t[::1] keys,
        const int32_t[::1] phrases,
        const int64_t[::1] prefixes,
        int64_t room=0,
    ):
        cdef int64_t i, n_slots = 1024
        require(keys.shape[0] == phrases.shape[0], "a phrase for each bigram")
        # Mostly empty, since most searches are in vain.
        while n_slots < max(4 * (keys.shape[0] + prefixes.shape[0]), 2 * room):
            n_slots *= 2
        self.slots = np.full((n_slots, 2), -1, int64)
        self.table = fe_bigrams(<fe_bigram *>&self.slots[0, 0], n_slots)
        with nogil:
            for i in range(keys.shape[0]):
                fe_bigram_slot(self.table, keys[i])[0] = fe_bigram(keys[i], phrases[i])
            for i in range(prefixes.shape[0]):
                fe_bigram_slot(self.table, prefixes[i])[0] = fe_bigram(
                    prefixes[i], i - FE_FIRST_PREFIX
                )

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
        cdef int64_t d, phrase, length, at = 0, n_documents = len(offsets) - 1
        require(starts[n_documents] == len(ids) == len(words), "an id for each word")
        narrow = ids.astype(int32)
        cdef const int32_t *known = ids_in(narrow)
        cdef list joined = []
        new_offsets = empty(n_documents + 1, int64)
        cdef int64_t *bounds = longs_in(new_offsets)
        bounds[0] = 0
        for d in range(n_documents):
            while at < starts[d + 1]:
                phrase = fe_find_phrase(self.table, known + at, starts[d + 1] - at, &length)
                id_of[len(joined)] = id_of[at] if phrase < 0 else phrase
                joined.append(words[at] if phrase < 0 else vocabulary[phrase])
                at += length
            bounds[d + 1] = len(joined)
        return joined, new_offsets, ids[:len(joined)]


@cython.final
cdef class BigramLister:
    cdef BigramTable known
    cdef const uint8_t[::1] roles
    cdef object keys
    cdef int64_t count

    def __cinit__(self, const uint8_t[::1] roles):
        self.roles, self.keys = roles, empty(0, int64)

    @property
    def prefixes(self):
        return self.keys[:self.count]

    def keys_in(self, const int32_t[::1] tokens, const int64_t[::1] offsets):
        cdef fe_documents documents = documents_of(tokens, offsets)
        cdef int64_t i, n_keys, needed = self.count + 1
        for i in range(tokens.shape[0]):
            needed += self.roles[tokens[i]] == FE_CONNECTOR
        require(needed < FE_FIRST_PREFIX - self.roles.shape[0], "an id for each prefix")
        if needed > len(self.keys):
            self.known = BigramTable(empty(0, int64), empty(0, int32), self.prefixes, 2 * needed)
            self.keys = np.concatenate([self.prefixes, empty(2 * needed - self.count, int64)])
        listed = empty(tokens.shape[0], int64)
        cdef int64_t *to = longs_in(listed)
        cdef int64_t *prefixes = longs_in(self.keys)
        with nogil:
            n_keys = fe_list_bigrams(
                self.known.table, prefixes, &self.count, documents, &self.roles[0], to
            )
        return listed[:n_keys]
