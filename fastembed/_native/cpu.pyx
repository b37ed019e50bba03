from .kernels cimport fe_kernels_for


def supports(str isa):
    return fe_kernels_for(isa.encode()) != NULL
