"""Thin bindings to csrc/: buffers become pointers, and a status becomes an exception."""
