# A few documents' tokens as one list of Python objects, with offsets that cut it.

from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport free, malloc, qsort

from .buffers cimport bytes_in, ids_in, longs_in
from .core cimport (
    FE_NO_MEMORY,
    FE_OK,
    check,
    fe_count_byte,
    fe_encoded,
    fe_span,
    fe_splitter,
    require,
)

import numpy as np


cdef extern from "corpus/split.h" nogil:
    ctypedef struct fe_scanner:
        pass

    enum:
        FE_LEXICON_BATCH

    fe_scanner fe_scanner_for(fe_splitter, int64_t)
    int fe_next_words(
        const fe_scanner *, const uint8_t **, const uint8_t *, fe_span *, fe_encoded *
    )


cdef object empty = np.empty, int32 = np.dtype(np.int32), int64 = np.dtype(np.int64)


def split_text(text, roles, uint8_t terminator):
    require(len(roles) >= 128, "a role for all of ASCII")
    cdef fe_splitter splitter = fe_splitter(bytes_in(roles), len(roles), terminator)
    cdef fe_scanner scanner = fe_scanner_for(splitter, len(text))
    cdef const uint8_t *at = bytes_in(text)
    cdef const uint8_t *end = at + len(text)
    offsets = empty(1 + fe_count_byte(fe_span(at, end - at), terminator), int64)
    cdef int64_t *bounds = longs_in(offsets)
    cdef fe_encoded found = fe_encoded(NULL, bounds, 0, 1)
    cdef fe_span[FE_LEXICON_BATCH] spans
    cdef fe_span span
    cdef list tokens = []
    cdef int n_spans
    bounds[0] = 0
    while at < end:
        n_spans = fe_next_words(&scanner, &at, end, spans, &found)
        found.n_ids += n_spans
        for span in spans[:n_spans]:
            tokens.append(PyUnicode_DecodeUTF8(<char *>span.bytes, span.length, "surrogatepass"))
    return tokens, offsets


def total_length(list documents not None):
    cdef bint are_texts = len(documents) > 0 and type(documents[0]) is str
    cdef int64_t total = 0
    for document in documents:
        if not (type(document) is str if are_texts else type(document) in (list, tuple)):
            return -1
        total += len(document)
    return total


cdef bint is_plain_integer(token) except -1:
    cdef int overflow = 0
    if type(token) is not int:
        return False
    PyLong_AsLongLongAndOverflow(token, &overflow)
    return not overflow


def flatten(list documents not None):
    cdef list tokens = []
    offsets = empty(len(documents) + 1, int64)
    cdef int64_t *bounds = longs_in(offsets)
    cdef int64_t d
    bounds[0] = 0
    for d in range(len(documents)):
        tokens.extend(documents[d])
        bounds[d + 1] = len(tokens)
    cdef bint are_words = len(tokens) > 0 and type(tokens[0]) is str
    for token in tokens:
        if not (type(token) is str if are_words else is_plain_integer(token)):
            return None
    return tokens, offsets


def leave_out(list tokens not None, offsets, frozenset words not None):
    cdef const int64_t *starts = longs_in(offsets)
    cdef int64_t d, i, n_documents = len(offsets) - 1
    require(starts[n_documents] == len(tokens), "offsets that span the tokens")
    cdef list kept = []
    new_offsets = empty(n_documents + 1, int64)
    cdef int64_t *bounds = longs_in(new_offsets)
    bounds[0] = 0
    for d in range(n_documents):
        for i in range(starts[d], starts[d + 1]):
            if tokens[i] not in words:
                kept.append(tokens[i])
        bounds[d + 1] = len(kept)
    return kept, new_offsets


cdef struct counted_word:
    int64_t count
    uint64_t precedence
    int64_t first  # the position of its first token


cdef int compare_ranks(const void *left, const void *right) noexcept nogil:
    cdef const counted_word *a = <const counted_word *>left
    cdef const counted_word *b = <const counted_word *>right
    if a.count != b.count:
        return -1 if a.count > b.count else 1
    if a.precedence != b.precedence:
        return -1 if a.precedence < b.precedence else 1
    return -1 if a.first < b.first else 1


def rank_tokens(list tokens not None, precedence=None):
    cdef int64_t i, first, n_words = 0, n_tokens = len(tokens)
    require(precedence is None or len(precedence) == n_tokens, "a number for each token")
    cdef const uint64_t *order = <const uint64_t *>longs_in(precedence)
    ids = empty(n_tokens, int32)
    cdef int32_t *id_of = ids_in(ids)
    cdef int64_t *count_of
    cdef dict firsts = {}
    cdef counted_word *words = <counted_word *>malloc((n_tokens + 1) * sizeof(counted_word))
    check(FE_OK if words else FE_NO_MEMORY)
    try:
        # A word is counted at its first token.
        for i in range(n_tokens):
            words[i] = counted_word(0, order[i] if order else 0, i)
            first = firsts.setdefault(tokens[i], i)
            words[first].count += 1
            id_of[i] = <int32_t>first
        for i in range(n_tokens):
            if words[i].count:
                words[n_words] = words[i]
                n_words += 1
        qsort(words, n_words, sizeof(counted_word), compare_ranks)
        counts = empty(n_words, int64)
        count_of = longs_in(counts)
        for i in range(n_words):
            count_of[i] = words[i].count
            id_of[words[i].first] = <int32_t>~i  # negative, to tell a rank from a position
        for i in range(n_tokens):
            id_of[i] = ~id_of[i] if id_of[i] < 0 else id_of[id_of[i]]
        return ids, [tokens[words[i].first] for i in range(n_words)], counts
    finally:
        free(words)


def pack_words(list words not None):
    cdef str joined = "".join(words)
    cdef bytes spellings = joined.encode("utf-8", "surrogatepass")
    cdef bint is_ascii = len(spellings) == len(joined)
    starts, stops = empty(len(words), int64), empty(len(words), int64)
    cdef int64_t *start_of = longs_in(starts)
    cdef int64_t *stop_of = longs_in(stops)
    cdef int64_t i, size = 0
    for i in range(len(words)):
        start_of[i] = size
        size += len(words[i] if is_ascii else words[i].encode("utf-8", "surrogatepass"))
        stop_of[i] = size
    return spellings, starts, stops


def count_found(positions):
    cdef const int64_t *position = longs_in(positions)
    cdef int64_t i, count = 0
    for i in range(len(positions)):
        count += position[i] >= 0
    return count
