"""The kernels on stored rows, in float64."""

import numpy as np


def inverse_lengths(values):
    lengths = np.linalg.norm(values.astype(np.float64), axis=1)
    return np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 1e-38)


def scores(values, scales, query):
    return values.astype(np.float64) @ query * scales


def weighted_sums(values, steps, rows, offsets, weights):
    entries = values[rows].astype(np.float64) * (steps[rows] * weights)[:, None]
    return np.array([part.sum(axis=0) for part in np.split(entries, offsets[1:-1])])
