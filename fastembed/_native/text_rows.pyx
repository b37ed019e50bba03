from libc.stdint cimport int64_t, uint8_t

from .core cimport require


cdef extern from "vectors/text_rows.h" nogil:
    ctypedef struct fe_text_rows:
        float *values
        int64_t *key_bounds
        int64_t width
        int64_t capacity
        int64_t count

    int64_t fe_parse_rows(const uint8_t *, int64_t, int64_t, fe_text_rows *)


def parse_rows(bytes text not None, int64_t start, float[:, ::1] values, int64_t[:, ::1] bounds):
    cdef const uint8_t *data = text
    cdef int64_t length = len(text)
    require(0 <= start <= length, "a start within the text")
    require(bounds.shape[0] == values.shape[0] and bounds.shape[1] == 2, "two bounds per row")
    cdef fe_text_rows rows = fe_text_rows(
        &values[0, 0], &bounds[0, 0], values.shape[1], values.shape[0], 0
    )
    with nogil:
        start = fe_parse_rows(data, start, length, &rows)
    return start, rows.count
