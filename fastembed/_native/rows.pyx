# Kernels on a stored matrix: a contiguous array of float32, float16 or int8.

cimport cython
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int64_t

from .core cimport require
from .kernels cimport (
    fe_kernels,
    fe_matrix,
    fe_number,
    fe_selection,
    fe_shortlist,
    fe_sums,
    kernels_for,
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


def measure_rows(str isa, values, float[::1] inverses):
    cdef const fe_kernels *kernels = kernels_for(isa)
    cdef _Stored stored = _Stored(values)
    require(inverses.shape[0] == stored.n_rows, "a length for each row")
    with nogil:
        kernels.inverse_lengths(stored.matrix, 0, stored.n_rows, &inverses[0])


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


def pool_rows(
    str isa,
    values,
    const float[::1] steps,
    const int64_t[::1] rows,
    const int64_t[::1] offsets,
    const float[::1] weights,
    float[:, ::1] results,
):
    cdef const fe_kernels *kernels = kernels_for(isa)
    cdef _Stored stored = _Stored(values)
    cdef fe_sums sums = fe_sums(&rows[0], NULL, NULL, NULL, results.shape[0])
    cdef int64_t first = 0, stop = sums.count
    require(results.shape[1] == stored.matrix.width, "results as wide as the rows")
    if offsets is not None:
        require(offsets.shape[0] == sums.count + 1, "offsets for each result")
        sums.offsets, first, stop = &offsets[0], offsets[0], offsets[sums.count]
    require(0 <= first <= stop <= rows.shape[0], "offsets within the rows")
    require(_all_below(&rows[first], stop - first, stored.n_rows), "rows of the matrix")
    if weights is not None:
        require(weights.shape[0] == rows.shape[0], "a weight for each entry")
        sums.weights = &weights[0]
    if steps is not None:
        require(steps.shape[0] == stored.n_rows, "a step for each row")
        sums.steps = &steps[0]
    with nogil:
        kernels.pool(stored.matrix, sums, &results[0, 0])
