# The one module that links the kernels. The others get them from here, or each would hold a copy.

from .core cimport require
from .kernels cimport fe_kernels


cdef extern from "simd/dispatch.h" nogil:
    const fe_kernels *fe_kernels_for(const char *isa)


cdef const fe_kernels *kernels_for(str isa) except NULL:
    cdef const fe_kernels *kernels = fe_kernels_for(isa.encode())
    require(kernels != NULL, "an instruction set that this CPU has")
    return kernels


def supports(str isa):
    return fe_kernels_for(isa.encode()) != NULL
