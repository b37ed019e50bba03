from libc.stdint cimport int64_t

from .core cimport require
from .cpu cimport kernels_for
from .kernels cimport fe_kernels, fe_shortlist


def keep_best(
    str isa,
    const float[:, ::1] dots,
    const float[::1] scales,
    int64_t first,
    float[:, ::1] scores,
    int64_t[:, ::1] candidates,
):
    cdef const fe_kernels *kernels = kernels_for(isa)
    cdef int64_t query, size = scores.shape[1]
    cdef fe_shortlist best
    require(dots.shape[0] == scores.shape[0] == candidates.shape[0], "a shortlist per query")
    require(dots.shape[1] == scales.shape[0], "a scale per candidate")
    require(size == candidates.shape[1] > 0, "shortlists of one size")
    with nogil:
        for query in range(dots.shape[0]):
            best = fe_shortlist(&scores[query, 0], &candidates[query, 0], size)
            kernels.neighbours(best, &dots[query, 0], &scales[0], first, dots.shape[1])
