cimport cython
from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.unicode cimport PyUnicode_AsEncodedString
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy, memset

from .buffers cimport floats_in, longs_in
from .classify cimport (
    FE_MAX_SUBWORD,
    FE_MAX_WORD_NGRAM,
    FE_SIGMOID_LINK,
    FE_SOFTMAX_LINK,
    FE_STEPPED_LINK,
    FE_TREE_LINK,
    fe_answers,
    fe_guess,
    fe_predictor,
    fe_texts,
    key_table,
    network_of,
)
from .core cimport (
    FE_NO_MEMORY,
    check,
    fe_documents,
    fe_lexicon_add_packed,
    fe_lexicon_free,
    fe_ngram_rule,
    fe_span,
    fe_splitter,
    fe_status,
    require,
    span_of,
)
from .cpu cimport kernels_for
from .kernels cimport fe_kernels

import numpy as np


cdef extern from "Python.h":
    int PyGC_Disable()
    int PyGC_Enable()
    bint PyUnicode_IS_ASCII(object)
    void *PyUnicode_DATA(object)


LINKS = {
    "softmax": FE_SOFTMAX_LINK,
    "sigmoid": FE_SIGMOID_LINK,
    "stepped": FE_STEPPED_LINK,
    "tree": FE_TREE_LINK,
}

cdef object empty = np.empty, float32 = np.dtype(np.float32)


cdef fe_span span_in(owner) except *:
    """Quicker than a memory view, which matters for one short text."""
    cdef Py_buffer view
    PyObject_GetBuffer(owner, &view, PyBUF_SIMPLE)
    cdef fe_span span = fe_span(<const uint8_t *>view.buf, view.len)
    PyBuffer_Release(&view)
    return span


def lengths_of(list texts not None):
    lengths = empty(len(texts), np.int64)
    cdef int64_t *to = longs_in(lengths)
    cdef Py_ssize_t i
    for i in range(len(texts)):
        if type(texts[i]) is not str:
            return None
        to[i] = len(<str>texts[i])
    return lengths


cdef bytes joined(list texts):
    """In UTF-8, with 0xFF between them. ASCII is copied straight from its string."""
    cdef list parts = [
        text if PyUnicode_IS_ASCII(<str?>text)
        else PyUnicode_AsEncodedString(text, "utf-8", "surrogatepass")
        for text in texts
    ]
    cdef Py_ssize_t size = len(parts) - 1, at = 0, length
    for part in parts:
        size += len(part)
    cdef bytes whole = PyBytes_FromStringAndSize(NULL, size)
    cdef char *to = whole
    cdef char *source
    for part in parts:
        length = len(part)
        source = <char *><bytes>part if type(part) is bytes else <char *>PyUnicode_DATA(part)
        memcpy(to + at, source, length)
        at += length + 1
        if at <= size:
            to[at - 1] = <char>0xFF
    return whole


@cython.final
cdef class Batch:
    cdef fe_texts texts
    cdef tuple owners  # keeps the arrays alive
    cdef readonly int64_t n_known

    def __len__(self):
        return self.texts.documents.count

    @staticmethod
    def of_texts(list texts not None, prepare):
        return batch_of(texts, prepare)

    @staticmethod
    def of_one_text(source, prepare):
        if type(source) is not list or len(<list>source) != 1 or type(source[0]) is not str:
            return None
        cdef str text = source[0]
        if not text or text[len(text) - 1] in "])}":
            return None
        return batch_of(source, prepare)

    @staticmethod
    def of_tokens(
        const int32_t[::1] tokens,
        const int64_t[::1] offsets,
        bytes spellings not None,
        const int64_t[::1] bounds,
    ):
        cdef Batch batch = Batch.__new__(Batch)
        cdef int64_t count = offsets.shape[0] - 1
        require(count > 0 and offsets[count] <= tokens.shape[0], "documents")
        require(bounds[bounds.shape[0] - 1] == len(spellings), "bounds that span the words")
        batch.owners = tokens, offsets, spellings, bounds
        batch.texts.text = span_of(spellings)
        batch.texts.documents = fe_documents(&tokens[0], &offsets[0], count)
        batch.texts.bounds = &bounds[0]
        return batch


cdef Batch batch_of(list texts, prepare):
    cdef Batch batch = Batch.__new__(Batch)
    cdef int64_t count = len(texts)
    require(count > 0, "texts")
    cdef tuple ready = prepare(joined(texts))
    cdef fe_span roles = span_in(ready[1])
    require(roles.length >= 128, "a role for all of ASCII")
    batch.owners = ready
    batch.texts.text = span_in(ready[0])
    batch.texts.splitter = fe_splitter(roles.bytes, roles.length, 0xFF)
    batch.texts.documents.count = count
    return batch


@cython.final
cdef class Predictor:
    cdef const fe_kernels *kernels
    cdef fe_predictor model
    cdef tuple owners  # keeps the arrays alive

    def __cinit__(
        self,
        str isa,
        weights,
        *,
        int64_t n_rows,
        bytes spellings not None,
        const int64_t[::1] bounds,
        const uint32_t[::1] hashes,
        const int32_t[::1] word_sizes,
        table,
        rule,
        int32_t end_word,
        str link,
        float slope,
        const int32_t[:, ::1] children,
    ):
        cdef fe_predictor *model = &self.model
        self.owners = weights, hashes, word_sizes, table, children
        self.kernels = kernels_for(isa)
        model.network, model.n_rows = network_of(weights, n_rows, not rule.is_fasttext), n_rows
        model.hashes, model.n_words = &hashes[0], hashes.shape[0]
        model.word_ngrams, model.is_fasttext = rule.word_ngrams, rule.is_fasttext
        model.subwords = fe_ngram_rule(rule.shortest, rule.longest, rule.n_buckets)
        model.end_word, model.link, model.slope = end_word, LINKS[link], slope
        require(0 < model.word_ngrams <= FE_MAX_WORD_NGRAM and rule.n_buckets, "short n-grams")
        require(0 <= rule.shortest <= rule.longest <= FE_MAX_SUBWORD, "short subwords")
        require(-1 <= end_word < model.n_words <= n_rows, "a row for each word")
        if rule.is_fasttext:
            require(word_sizes.shape[0] == model.n_words, "a size for each word")
            model.word_sizes = &word_sizes[0]
        if table is None:
            require(n_rows == model.n_words + rule.n_keys, "a row for each bucket")
        else:
            model.ngrams = key_table(table)
        if model.link == FE_TREE_LINK:
            require(children.shape[0] == weights.n_labels - 1 and children.shape[1] == 2, "a tree")
            model.children = &children[0, 0]

        cdef int64_t count = bounds.shape[0] - 1
        require(count >= model.n_words and bounds[count] == len(spellings), "spellings")
        cdef int32_t[::1] ids = np.empty(count, np.int32)
        check(fe_lexicon_add_packed(&model.words, spellings, &bounds[0], count, &ids[0]))

    def __dealloc__(self):
        fe_lexicon_free(&self.model.words)

    def scores(self, Batch batch not None):
        return self.matrix(batch, False)

    def probabilities(self, Batch batch not None):
        return self.matrix(batch, True)

    def likeliest(self, Batch batch not None, classes):
        cdef int64_t count = batch.texts.documents.count, start = 0, label, d
        cdef fe_answers answers = self.guess(batch, 1, 0)
        cdef int64_t *labels = answers.ends  # each end is read before its place is written
        try:
            for d in range(count):
                label = answers.guesses[start].label if start < answers.ends[d] else 0
                start = answers.ends[d]
                labels[d] = label
            if count == 1:
                return classes[labels[0]:labels[0] + 1].copy()
            return classes.take(<int64_t[:count]>labels)
        finally:
            PyMem_Free(answers.ends)

    def best(self, Batch batch not None, int64_t k, float threshold, list names not None):
        require(k > 0 and len(names) == self.model.network.n_labels, "a name for each label")
        cdef fe_answers answers = self.guess(batch, min(k, len(names)), threshold)
        cdef list lists = [], guesses
        cdef int64_t i = 0, d
        # The collector would go through all of the program's objects again and again.
        cdef bint was_collecting = PyGC_Disable()
        try:
            for d in range(batch.texts.documents.count):
                guesses = []
                while i < answers.ends[d]:
                    guesses.append(
                        (names[answers.guesses[i].label], answers.guesses[i].probability)
                    )
                    i += 1
                lists.append(guesses)
        finally:
            PyMem_Free(answers.ends)
            if was_collecting:
                PyGC_Enable()
        return lists

    cdef matrix(self, Batch batch, bint as_probabilities):
        matrix = empty((batch.texts.documents.count, self.model.network.n_labels), float32)
        cdef fe_answers answers
        memset(&answers, 0, sizeof(answers))
        answers.matrix, answers.as_probabilities = floats_in(matrix), as_probabilities
        check(self.run(batch, &answers))
        return matrix

    cdef fe_answers guess(self, Batch batch, int64_t k, float threshold) except *:
        """The caller frees `ends`, and with it the guesses."""
        cdef int64_t count = batch.texts.documents.count
        cdef int64_t *ends = <int64_t *>PyMem_Malloc(count * (8 + k * sizeof(fe_guess)))
        cdef fe_answers answers = fe_answers(
            NULL, False, <fe_guess *>(ends + count), ends, k, threshold, 0
        )
        if ends == NULL or self.run(batch, &answers) == FE_NO_MEMORY:
            PyMem_Free(ends)
            check(FE_NO_MEMORY)
        return answers

    cdef fe_status run(self, Batch batch, fe_answers *answers) noexcept:
        cdef fe_status status
        with nogil:
            status = self.kernels.predict(&self.model, &batch.texts, answers)
        batch.n_known = answers.n_known
        return status
