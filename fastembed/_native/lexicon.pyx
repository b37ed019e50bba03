from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.unicode cimport PyUnicode_AsEncodedString
from libc.stdint cimport int32_t, int64_t, uint8_t

from .core cimport (
    FE_NO_MEMORY,
    check,
    fe_count_byte,
    fe_encoded,
    fe_lexicon,
    fe_lexicon_add_packed,
    fe_lexicon_free,
    fe_span,
    fe_splitter,
    fe_status,
    require,
    span_of,
)

import numpy as np


cdef extern from "corpus/split.h" nogil:
    ctypedef struct fe_word_run:
        const fe_lexicon *lexicon
        int64_t first_id
        int64_t start
        int64_t stop

    enum:
        FE_SEPARATOR
        FE_LETTER
        FE_JOINER

    fe_status fe_lexicon_add(fe_lexicon *, const fe_span *, int, const uint8_t *, int32_t *)
    fe_status fe_lexicon_add_integers(fe_lexicon *, const int64_t *, int64_t, int32_t *)
    void fe_renumber(int32_t *, int64_t, const int32_t *)
    void fe_lexicon_hash(const fe_lexicon *, int64_t, uint8_t *)
    fe_status fe_lexicon_merge(
        fe_lexicon *, const fe_word_run *, const int64_t *, int64_t, int32_t *, int64_t *
    )
    fe_status fe_encode_text(const fe_splitter *, fe_span, fe_lexicon *, fe_encoded *)


cdef extern from "corpus/fields.h" nogil:
    ctypedef struct fe_fields:
        fe_span text
        bint punctuated
        fe_lexicon distinct

    ctypedef struct fe_spellings:
        const uint8_t *bytes
        const int64_t *offsets

    fe_status fe_fields_find(fe_fields *)
    void fe_fields_free(fe_fields *)
    void fe_fields_list(const fe_fields *, uint8_t *)
    int64_t fe_respelt_length(const fe_fields *, fe_spellings)
    void fe_respell(const fe_fields *, fe_spellings, uint8_t *)


SEPARATOR, LETTER, JOINER = FE_SEPARATOR, FE_LETTER, FE_JOINER


def renumber(int32_t[::1] ids, const int32_t[::1] new_ids):
    with nogil:
        fe_renumber(&ids[0], ids.shape[0], &new_ids[0])


cdef class Lexicon:
    cdef fe_lexicon lexicon

    def __dealloc__(self):
        with nogil:
            fe_lexicon_free(&self.lexicon)

    def __len__(self):
        return self.lexicon.size

    def add_text(self, const uint8_t[::1] text, const uint8_t[::1] roles, uint8_t terminator):
        require(roles.shape[0] >= 128, "a role for all of ASCII")
        cdef fe_splitter splitter = fe_splitter(&roles[0], roles.shape[0], terminator)
        cdef fe_span span = fe_span(&text[0], text.shape[0])
        cdef int64_t n_ends
        with nogil:
            n_ends = fe_count_byte(span, terminator)
        ids = np.empty((span.length + 1) // 2, np.int32)
        ends = np.empty(n_ends, np.int64)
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
            span = span_of(spelling)
            check(fe_lexicon_add(&self.lexicon, &span, 1, span.bytes + span.length, &view[i]))
        return ids

    def add_packed(self, const uint8_t[::1] text, const int64_t[::1] offsets):
        cdef int64_t n_words = offsets.shape[0] - 1
        require(n_words >= 0 and offsets[n_words] <= text.shape[0], "offsets in the text")
        ids = np.empty(n_words, np.int32)
        cdef int32_t[::1] view = ids
        cdef fe_status status
        with nogil:
            status = fe_lexicon_add_packed(&self.lexicon, &text[0], &offsets[0], n_words, &view[0])
        check(status)
        return ids

    def add_integers(self, const int64_t[::1] values):
        ids = np.empty(values.shape[0], np.int32)
        cdef int32_t[::1] view = ids
        cdef fe_status status
        with nogil:
            status = fe_lexicon_add_integers(&self.lexicon, &values[0], values.shape[0], &view[0])
        check(status)
        return ids

    def hashes(self, int64_t begin):
        require(0 <= begin <= self.lexicon.size, "known words")
        hashes = np.empty(self.lexicon.size - begin, np.uint8)
        cdef uint8_t[::1] view = hashes
        with nogil:
            fe_lexicon_hash(&self.lexicon, begin, &view[0])
        return hashes

    def merge(self, WordList words not None, const int64_t[::1] places):
        cdef int64_t n_places = places.shape[0], known = self.lexicon.size
        require(n_places == 0 or places[n_places - 1] < words.size, "places in the list")
        ids, first_places = np.empty(n_places, np.int32), np.empty(n_places, np.int64)
        cdef int32_t[::1] ids_view = ids
        cdef int64_t[::1] first_view = first_places
        cdef fe_status status
        with nogil:
            status = fe_lexicon_merge(
                &self.lexicon, words.runs, &places[0], n_places, &ids_view[0], &first_view[0]
            )
        check(status)
        return ids, first_places[:self.lexicon.size - known]

    def contents(self):
        cdef int64_t size = self.lexicon.size
        if size == 0:
            return b"", np.zeros(1, np.int64), np.zeros(0, np.int64)
        return (
            self.lexicon.spellings[:self.lexicon.offsets[size]],
            np.array(<int64_t[:size + 1]>self.lexicon.offsets),
            np.array(<int64_t[:size]>self.lexicon.counts),
        )


cdef class WordList:
    cdef fe_word_run *runs
    cdef int64_t size
    cdef tuple owners  # keeps the lexicons alive

    def __cinit__(self, list runs not None):
        self.owners = tuple(runs)
        self.runs = <fe_word_run *>PyMem_Malloc(len(runs) * sizeof(fe_word_run))
        if self.runs == NULL:
            check(FE_NO_MEMORY)
        cdef Lexicon owner
        cdef int64_t i, begin, end
        for i, (owner, begin, end) in enumerate(runs):
            require(0 <= begin <= end <= len(owner), "known words")
            self.runs[i] = fe_word_run(&owner.lexicon, begin, self.size, self.size + end - begin)
            self.size += end - begin

    def __dealloc__(self):
        PyMem_Free(self.runs)


cdef class Fields:
    cdef fe_fields fields
    cdef bytes text

    def __cinit__(self, bytes text not None, bint punctuated=False):
        self.text = text
        self.fields.punctuated = punctuated
        self.fields.text = span_of(text)
        cdef fe_status status
        with nogil:
            status = fe_fields_find(&self.fields)
        check(status)

    def __dealloc__(self):
        with nogil:
            fe_fields_free(&self.fields)

    def distinct(self):
        cdef int64_t size = self.fields.distinct.size
        if size == 0:
            return b""
        listed = PyBytes_FromStringAndSize(NULL, self.fields.distinct.offsets[size] + size)
        cdef uint8_t *to = listed
        with nogil:
            fe_fields_list(&self.fields, to)
        return listed

    def respell(self, bytes listed not None):
        spaces = np.flatnonzero(np.frombuffer(listed, np.uint8) == ord(" "))
        require(len(spaces) == self.fields.distinct.size, "a spelling for each field")
        cdef const int64_t[::1] offsets = np.concatenate([[0], spaces + 1])
        cdef fe_spellings spellings = fe_spellings(<const uint8_t *>listed, &offsets[0])
        copy = np.empty(fe_respelt_length(&self.fields, spellings), np.uint8)
        cdef uint8_t[::1] view = copy
        with nogil:
            fe_respell(&self.fields, spellings, &view[0])
        return copy
