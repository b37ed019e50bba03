from libc.stdint cimport int64_t, uint32_t, uint64_t

from .core cimport alias_table, check, fe_alias_column, fe_alias_table, fe_status

import numpy as np


cdef extern from "corpus/alias.h" nogil:
    fe_status fe_alias_build(double *shares, int64_t size, fe_alias_column *columns)
    void fe_alias_sample(fe_alias_table table, uint64_t stream, int64_t *draws, int64_t n_draws)


def build(double[::1] shares):
    columns = np.empty((shares.shape[0], 2), np.uint32)
    cdef uint32_t[:, ::1] view = columns
    check(fe_alias_build(&shares[0], shares.shape[0], <fe_alias_column *>&view[0, 0]))
    return columns


def sample(const uint32_t[:, ::1] columns, uint64_t stream, int64_t[::1] draws):
    cdef fe_alias_table table = alias_table(columns)
    with nogil:
        fe_alias_sample(table, stream, &draws[0], draws.shape[0])
