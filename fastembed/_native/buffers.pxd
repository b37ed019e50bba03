# Arrays as pointers, for calls so short that making memory views would take most of their time.
# A pointer is good for as long as its array is held.

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int32_t, int64_t, uint8_t

from .core cimport require


cdef inline void *data_of(array, Py_ssize_t item_bytes) except? NULL:
    """NULL for None. It checks that the array is contiguous, and the size of its items."""
    cdef Py_buffer view
    if array is None:
        return NULL
    PyObject_GetBuffer(array, &view, PyBUF_SIMPLE)
    cdef void *data = view.buf
    cdef bint fits = view.itemsize == item_bytes
    PyBuffer_Release(&view)
    require(fits, "items of the right size")
    return data


cdef inline uint8_t *bytes_in(array) except? NULL:
    return <uint8_t *>data_of(array, sizeof(uint8_t))


cdef inline int32_t *ids_in(array) except? NULL:
    return <int32_t *>data_of(array, sizeof(int32_t))


cdef inline int64_t *longs_in(array) except? NULL:
    return <int64_t *>data_of(array, sizeof(int64_t))


cdef inline float *floats_in(array) except? NULL:
    return <float *>data_of(array, sizeof(float))


cdef inline double *doubles_in(array) except? NULL:
    return <double *>data_of(array, sizeof(double))
