from .kernels cimport fe_kernels


cdef const fe_kernels *kernels_for(str isa) except NULL
