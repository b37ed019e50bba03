from libc.stdlib cimport getenv


def variable(bytes name not None):
    cdef const char *value = getenv(name)
    return value.decode("utf-8", "surrogateescape") if value else ""
