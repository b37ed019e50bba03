from cpython.unicode cimport PyUnicode_AsEncodedString
from libc.stdint cimport int32_t, int64_t, uint8_t

from .core cimport check, fe_status, require

import numpy as np


cdef extern from "corpus/split.h" nogil:
    ctypedef struct fe_span:
        const uint8_t *bytes
        int64_t length

    ctypedef struct fe_lexicon:
        int64_t size
        uint8_t *spellings
        int64_t *offsets
        int64_t *counts

    ctypedef struct fe_splitter:
        const uint8_t *roles
        int64_t n_roles
        uint8_t terminator

    ctypedef struct fe_encoded:
        int32_t *ids
        int64_t *ends
        int64_t n_ids
        int64_t n_ends

    enum:
        FE_SEPARATOR
        FE_LETTER
        FE_JOINER

    void fe_lexicon_free(fe_lexicon *)
    fe_status fe_lexicon_add(fe_lexicon *, const fe_span *, int, const uint8_t *, int32_t *)
    fe_status fe_lexicon_add_integers(fe_lexicon *, const int64_t *, int64_t, int32_t *)
    fe_status fe_lexicon_merge(fe_lexicon *, const fe_lexicon *, int64_t, int64_t, int32_t *)
    int64_t fe_count_terminators(const fe_splitter *, fe_span)
    fe_status fe_encode_text(const fe_splitter *, fe_span, fe_lexicon *, fe_encoded *)


SEPARATOR, LETTER, JOINER = FE_SEPARATOR, FE_LETTER, FE_JOINER


cdef class Lexicon:
    cdef fe_lexicon lexicon

    def __dealloc__(self):
        fe_lexicon_free(&self.lexicon)

    def __len__(self):
        return self.lexicon.size

    def add_text(self, bytes text not None, const uint8_t[::1] roles, uint8_t terminator):
        require(roles.shape[0] >= 128, "a role for all of ASCII")
        cdef fe_splitter splitter = fe_splitter(&roles[0], roles.shape[0], terminator)
        cdef fe_span span = fe_span(<const uint8_t *>text, len(text))
        ids = np.empty((span.length + 1) // 2, np.int32)
        ends = np.empty(fe_count_terminators(&splitter, span), np.int64)
        cdef int32_t[::1] ids_view = ids
        cdef int64_t[::1] ends_view = ends
        cdef fe_encoded encoded = fe_encoded(&ids_view[0], &ends_view[0], 0, 0)
        cdef fe_status status
        with nogil:
            status = fe_encode_text(&splitter, span, &self.lexicon, &encoded)
        check(status)
        return ids[:encoded.n_ids], ends[:encoded.n_ends]

    def add_words(self, list words not None):
        ids = np.empty(len(words), np.int32)
        cdef int32_t[::1] view = ids
        cdef bytes spelling
        cdef fe_span span
        cdef Py_ssize_t i
        for i in range(view.shape[0]):
            spelling = PyUnicode_AsEncodedString(words[i], "utf-8", "surrogatepass")
            span = fe_span(<const uint8_t *>spelling, len(spelling))
            check(fe_lexicon_add(&self.lexicon, &span, 1, span.bytes + span.length, &view[i]))
        return ids

    def add_integers(self, const int64_t[::1] values):
        ids = np.empty(values.shape[0], np.int32)
        cdef int32_t[::1] view = ids
        cdef fe_status status
        with nogil:
            status = fe_lexicon_add_integers(&self.lexicon, &values[0], values.shape[0], &view[0])
        check(status)
        return ids

    def merge(self, Lexicon other not None, int64_t begin, int64_t end):
        require(other is not self and 0 <= begin <= end <= other.lexicon.size, "known words")
        ids = np.empty(end - begin, np.int32)
        cdef int32_t[::1] view = ids
        check(fe_lexicon_merge(&self.lexicon, &other.lexicon, begin, end, &view[0]))
        return ids

    def contents(self):
        cdef int64_t size = self.lexicon.size
        if size == 0:
            return b"", np.zeros(1, np.int64), np.zeros(0, np.int64)
        return (
            self.lexicon.spellings[:self.lexicon.offsets[size]],
            np.array(<int64_t[:size + 1]>self.lexicon.offsets),
            np.array(<int64_t[:size]>self.lexicon.counts),
        )
