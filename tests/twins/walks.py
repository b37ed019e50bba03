"""The exact probabilities of a walk's steps (Grover and Leskovec 2016), from a dense matrix."""

import numpy as np


def first_order(weights):
    """[here, next]. The row of a dead end is all zeros."""
    totals = weights.sum(axis=-1, keepdims=True)
    return weights / np.where(totals > 0, totals, 1)


def second_order(weights, p, q):
    """[previous, here, next]."""
    bias = np.where(weights > 0, 1, 1 / q)
    np.fill_diagonal(bias, 1 / p)
    return first_order(bias[:, None, :] * weights[None, :, :])
