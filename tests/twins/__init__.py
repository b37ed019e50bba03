"""Slow, readable NumPy versions of the kernels."""
