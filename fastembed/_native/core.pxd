# The C declarations that several bindings share.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t


cdef extern from "common.h" nogil:
    ctypedef enum fe_status:
        FE_OK
        FE_NO_MEMORY
        FE_TOO_MANY_WORDS

    enum:
        LINE_FLOATS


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

    void fe_lexicon_free(fe_lexicon *)
    fe_status fe_lexicon_add_packed(
        fe_lexicon *, const uint8_t *, const int64_t *, int64_t, int32_t *
    )


cdef extern from "corpus/lines.h" nogil:
    int64_t fe_count_byte(fe_span, uint8_t)


cdef extern from "vectors/ngrams.h" nogil:
    ctypedef struct fe_ngram_rule:
        int32_t shortest
        int32_t longest
        uint32_t n_buckets


cdef extern from "corpus/documents.h" nogil:
    ctypedef struct fe_documents:
        const int32_t *tokens
        const int64_t *offsets
        int64_t count


cdef extern from "corpus/alias.h" nogil:
    ctypedef struct fe_alias_column:
        uint32_t threshold
        int32_t alias

    ctypedef struct fe_alias_table:
        const fe_alias_column *columns
        int64_t size


cdef inline int check(fe_status status) except -1:
    if status == FE_OK:
        return 0
    from fastembed.basics.errors import InputError, TooLargeError
    if status == FE_TOO_MANY_WORDS:
        raise InputError("a corpus can hold at most 2,147,483,647 distinct words")
    raise TooLargeError("out of memory")


cdef inline int require(bint condition, str what) except -1:
    """Guards memory against a mistake in the Python layer, which checks the users' input."""
    if not condition:
        raise AssertionError(f"a kernel needs {what}")
    return 0


cdef inline int64_t padded(int64_t n_floats) noexcept:
    """Rounds up to whole cache lines."""
    return (n_floats + LINE_FLOATS - 1) // LINE_FLOATS * LINE_FLOATS


cdef inline fe_span span_of(bytes text) noexcept:
    return fe_span(<const uint8_t *>text, len(text))


cdef inline fe_alias_table alias_table(const uint32_t[:, ::1] columns) except *:
    require(columns.shape[0] > 0 and columns.shape[1] == 2, "an alias table")
    return fe_alias_table(<const fe_alias_column *>&columns[0, 0], columns.shape[0])


cdef inline fe_documents documents_of(
    const int32_t[::1] tokens, const int64_t[::1] offsets
) except *:
    cdef int64_t count = offsets.shape[0] - 1
    require(count >= 0 and offsets[count] == tokens.shape[0], "offsets that span the tokens")
    return fe_documents(&tokens[0], &offsets[0], count)
