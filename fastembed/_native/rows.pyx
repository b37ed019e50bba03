# Kernels on a stored matrix: a contiguous array of float32, float16 or int8.

cimport cython
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int64_t

from .buffers cimport floats_in, longs_in
from .core cimport require
from .cpu cimport kernels_for
from .kernels cimport (
    FE_FLOAT32,
    fe_kernels,
    fe_matrix,
    fe_number,
    fe_selection,
    fe_shortlist,
    fe_sums,
)


@cython.final
cdef class _Stored:
    """Holds the buffer itself, since memory views know no float16."""

    cdef Py_buffer view
    cdef fe_matrix matrix
    cdef int64_t n_rows

    def __cinit__(self, values):
        PyObject_GetBuffer(values, &self.view, PyBUF_C_CONTIGUOUS)
        require(self.view.ndim == 2 and self.view.shape[1] > 0, "a matrix")
        require(self.view.itemsize in (1, 2, 4), "float32, float16 or int8")
        self.n_rows = self.view.shape[0]
        self.matrix = fe_matrix(
            <const char *>self.view.buf, <fe_number>self.view.itemsize, self.view.shape[1]
        )

    def __dealloc__(self):
        PyBuffer_Release(&self.view)


cdef bint _all_below(const int64_t *rows, int64_t count, int64_t limit) noexcept nogil:
    cdef int64_t i
    for i in range(count):
        if not 0 <= rows[i] < limit:
            return False
    return True


def measure_rows(str isa, values, float[::1] results, query=None):
    cdef const fe_kernels *kernels = kernels_for(isa)
    cdef _Stored stored = _Stored(values)
    cdef const float *factors = floats_in(query)
    require(results.shape[0] == stored.n_rows, "a result for each row")
    require(query is None or len(query) == stored.matrix.width, "a query as wide as the rows")
    with nogil:
        kernels.inverse_lengths(stored.matrix, 0, stored.n_rows, factors, &results[0])


def scan_rows(
    str isa,
    values,
    const float[::1] scales,
    const int64_t[::1] chosen,
    slice span,
    const float[::1] query,
    float[::1] scores,
    int64_t[::1] rows,
):
    cdef const fe_kernels *kernels = kernels_for(isa)
    cdef _Stored stored = _Stored(values)
    cdef int64_t first = span.start, stop = span.stop
    cdef fe_selection selection = fe_selection(NULL, first, stop - first)
    require(scales.shape[0] == stored.n_rows, "a scale for each row")
    require(query.shape[0] == stored.matrix.width, "a query as wide as the rows")
    require(scores.shape[0] == rows.shape[0] > 0, "a shortlist")
    require(0 <= first <= stop <= (stored.n_rows if chosen is None else chosen.shape[0]), "a span")
    if chosen is not None:
        selection.chosen = &chosen[0]
        require(_all_below(&chosen[first], stop - first, stored.n_rows), "rows of the matrix")
    cdef fe_shortlist best = fe_shortlist(&scores[0], &rows[0], scores.shape[0])
    with nogil:
        kernels.scan(stored.matrix, selection, &scales[0], &query[0], best)


def pool_rows(str isa, values, steps, rows, offsets, weights, results):
    cdef const fe_kernels *kernels = kernels_for(isa)
    cdef _Stored stored = _Stored(values), pooled = _Stored(results)
    cdef fe_sums sums = fe_sums(
        longs_in(rows), longs_in(offsets), floats_in(weights), floats_in(steps), pooled.n_rows
    )
    cdef int64_t first = 0, stop = sums.count
    require(pooled.matrix.type == FE_FLOAT32, "results in float32")
    require(pooled.matrix.width == stored.matrix.width, "results as wide as the rows")
    if offsets is not None:
        require(len(offsets) == sums.count + 1, "offsets for each result")
        first, stop = sums.offsets[0], sums.offsets[sums.count]
    require(0 <= first <= stop <= len(rows), "offsets within the rows")
    require(_all_below(sums.rows + first, stop - first, stored.n_rows), "rows of the matrix")
    require(weights is None or len(weights) == len(rows), "a weight for each entry")
    require(steps is None or len(steps) == stored.n_rows, "a step for each row")
    with nogil:
        kernels.pool(stored.matrix, sums, <float *>pooled.view.buf)
