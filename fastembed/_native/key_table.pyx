cimport cython
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport int64_t, uint8_t, uint32_t

from .buffers cimport longs_in
from .core cimport require

import reprlib
from collections.abc import Hashable
from numbers import Number

import numpy as np

from fastembed.basics.errors import InputTypeError


cdef extern from "Python.h":
    bint PyUnicode_IS_ASCII(object)
    void *PyUnicode_DATA(object)
    Py_ssize_t PyUnicode_GET_LENGTH(object)


cdef extern from "vectors/key_table.h" nogil:
    ctypedef struct fe_key_table:
        const uint8_t *text
        const int64_t *starts
        const int64_t *stops
        uint32_t *slots
        int64_t n_slots

    void fe_key_table_add(fe_key_table, int64_t, int64_t)
    int64_t fe_key_table_find(const fe_key_table *, const uint8_t *, int64_t)


cdef object _INTEGERS = (int, np.integer)


def decode_words(bytes text not None, starts, stops):
    cdef const int64_t *start = longs_in(starts)
    cdef const int64_t *stop = longs_in(stops)
    cdef const char *spellings = text
    cdef int64_t i
    require(len(starts) == len(stops), "a stop for each start")
    return [
        PyUnicode_DecodeUTF8(spellings + start[i], stop[i] - start[i], "surrogatepass")
        for i in range(len(starts))
    ]


cdef bint _is_whole(number) except -1:
    """7.0 finds 7, as it would in a dict."""
    try:
        return number == int(number)
    except (ArithmeticError, TypeError, ValueError):
        return False


@cython.final
cdef class KeyTable:
    cdef fe_key_table table
    cdef int64_t n_position_keys
    cdef object buffers

    def __init__(
        self,
        const int64_t[::1] starts,
        const int64_t[::1] stops = None,
        bytes text = b"",
        bint has_position_keys = False,
    ):
        cdef int64_t n_slots = 2
        while 2 * n_slots < 3 * (starts.shape[0] + 1):
            n_slots *= 2
        require(n_slots <= 2LL**32, "fewer keys")
        cdef uint32_t[::1] slots = np.full(n_slots, 0, np.uint32)  # np.zeros would fault twice
        require(stops is None or stops.shape[0] == starts.shape[0], "a stop for each start")
        self.buffers = starts, stops, text, slots
        self.table = fe_key_table(<const uint8_t *>text, &starts[0], NULL, &slots[0], n_slots)
        if stops is not None:
            self.table.stops = &stops[0]
        self.n_position_keys = starts.shape[0] if has_position_keys else 0

    def add(self, int64_t first, int64_t stop):
        with nogil:
            fe_key_table_add(self.table, first, stop)

    cpdef int64_t find(self, key) except -2:
        if isinstance(key, str):
            return self._find_word(key) if self.table.stops else -1
        if isinstance(key, _INTEGERS) or (isinstance(key, Number) and _is_whole(key)):
            return self._find_number(key)
        if not isinstance(key, Hashable):
            raise InputTypeError(f"{reprlib.repr(key)} stands where one key is expected")
        return -1

    def find_all(self, list keys not None):
        positions = np.empty(len(keys), np.int64)
        cdef int64_t[::1] found = positions
        cdef int64_t i
        with cython.boundscheck(True):  # another thread may shorten the list
            for i in range(found.shape[0]):
                found[i] = self.find(keys[i])
        return positions

    cdef int64_t _find_word(self, word) except -2:
        if PyUnicode_IS_ASCII(word):
            return fe_key_table_find(
                &self.table, <const uint8_t *>PyUnicode_DATA(word), PyUnicode_GET_LENGTH(word)
            )
        cdef bytes spelling = word.encode("utf-8", "surrogatepass")
        return fe_key_table_find(&self.table, <const uint8_t *>spelling, len(spelling))

    cdef int64_t _find_number(self, number) except -2:
        cdef int overflow = 0
        cdef int64_t value = PyLong_AsLongLongAndOverflow(int(number), &overflow)
        if not overflow and 0 <= value < self.n_position_keys:
            return value
        if overflow or self.table.stops:
            return -1
        return fe_key_table_find(&self.table, <const uint8_t *>&value, sizeof(value))
