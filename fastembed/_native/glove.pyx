from libc.stdint cimport int32_t, int64_t

from .core cimport LINE_FLOATS, require
from .cpu cimport kernels_for
from .kernels cimport FE_GLOVE_PARTS, fe_glove, fe_kernels, fe_pair


def train_pairs(
    str isa,
    float[:, ::1] rows,
    int64_t vector_size,
    const int32_t[:, ::1] pairs,
    float rate,
    float log_x_max,
    float exponent,
):
    cdef const fe_kernels *kernels = kernels_for(isa)
    cdef int64_t stride = (rows.shape[1] - LINE_FLOATS) // FE_GLOVE_PARTS
    cdef fe_glove model = fe_glove(&rows[0, 0], vector_size, stride, rate, log_x_max, exponent)
    cdef double loss
    require(rows.shape[1] == FE_GLOVE_PARTS * stride + LINE_FLOATS, "rows of equal parts")
    require(0 < vector_size <= stride and stride % LINE_FLOATS == 0, "padded parts")
    require(pairs.shape[1] == 3, "whole pairs")
    with nogil:
        loss = kernels.glove(&model, <const fe_pair *>&pairs[0, 0], pairs.shape[0])
    return loss
