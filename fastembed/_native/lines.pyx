from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memchr

from .core cimport fe_count_byte, fe_span, require, span_of


cdef extern from "corpus/ascii.h" nogil:
    int64_t fe_abridge_ascii(fe_span, uint8_t *)


cdef extern from "corpus/labels.h" nogil:
    ctypedef struct fe_parted_lines:
        uint8_t *text
        uint8_t *labels
        int64_t text_length
        int64_t labels_length

    void fe_part_labels(fe_span, fe_span, fe_parted_lines *)


cdef extern from "corpus/lines.h" nogil:
    int64_t fe_with_line_feeds(fe_span, uint8_t *)
    void fe_with_marks(fe_span, const int64_t *, int64_t, uint8_t, uint8_t *)


cdef bytes rewritten(bytes text, int64_t (*rewrite)(fe_span, uint8_t *) noexcept nogil):
    """The copy is never longer than the text."""
    copy = PyBytes_FromStringAndSize(NULL, len(text))
    cdef fe_span span = span_of(text)
    cdef uint8_t *to = copy
    cdef int64_t length
    with nogil:
        length = rewrite(span, to)
    return copy[:length]


def count_line_feeds(bytes text not None):
    return fe_count_byte(span_of(text), ord("\n"))


def with_line_feeds(bytes text not None):
    cdef fe_span span = span_of(text)
    cdef bint has_return
    with nogil:
        has_return = memchr(span.bytes, ord("\r"), span.length) != NULL
    return rewritten(text, fe_with_line_feeds) if has_return else text


def with_marks(const uint8_t[::1] text, const int64_t[::1] places, uint8_t mark):
    cdef int64_t n_places = places.shape[0]
    require(n_places == 0 or places[n_places - 1] <= text.shape[0], "places in the text")
    copy = PyBytes_FromStringAndSize(NULL, text.shape[0] + n_places)
    cdef uint8_t *to = copy
    with nogil:
        fe_with_marks(fe_span(&text[0], text.shape[0]), &places[0], n_places, mark, to)
    return copy


def abridge_ascii(bytes text not None):
    return rewritten(text, fe_abridge_ascii)


def part_labels(bytes lines not None, bytes prefix not None):
    require(len(prefix) > 0, "a prefix")
    text = PyBytes_FromStringAndSize(NULL, len(lines))
    labels = PyBytes_FromStringAndSize(NULL, 2 * len(lines) + 1)
    cdef fe_parted_lines parted = fe_parted_lines(text, labels, 0, 0)
    cdef fe_span lines_span = span_of(lines), prefix_span = span_of(prefix)
    with nogil:
        fe_part_labels(lines_span, prefix_span, &parted)
    return text[:parted.text_length], labels[:parted.labels_length]
