"""Turns one set of vectors onto another, so that the two can be compared word by word."""

import numpy as np

from ..basics.arrays import Floats, slices


def best_rotation(sources: Floats, targets: Floats) -> Floats:
    """Orthogonal Procrustes (Schönemann 1966): it minimises |sources @ rotation - targets|."""
    products = np.zeros((sources.shape[1], targets.shape[1]))
    for rows in slices(len(sources), 2**12):
        products += sources[rows].T @ targets[rows]
    left, _, right = np.linalg.svd(products)
    return np.asarray(left @ right, np.float32)
