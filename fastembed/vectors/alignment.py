"""Turns one set of vectors onto another, so that the two can be compared word by word."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .._arrays import Floats, slices
from .._options import integer
from ..corpus import Key

if TYPE_CHECKING:
    from .vectors import Vectors


@dataclass(frozen=True, eq=False, repr=False)
class Alignment:
    vectors: "Vectors"
    """All of the first set, rotated. Cosines within it are as they were."""
    rotation: Floats
    """The orthogonal matrix that its rows were multiplied by."""
    keys: list[Key]
    """Those that both sets have."""
    distances: Floats
    """For each of them, one less the cosine between its two vectors."""

    def moved(self, topn: int = 10) -> list[tuple[Key, float]]:
        """The keys whose two vectors lie furthest apart, with their distances."""
        integer(0).check("topn", topn)
        furthest = np.argsort(-self.distances, kind="stable")[:topn].tolist()
        return [(self.keys[i], float(self.distances[i])) for i in furthest]


def best_rotation(sources: Floats, targets: Floats) -> Floats:
    """Orthogonal Procrustes (Schönemann 1966): it minimises |sources @ rotation - targets|."""
    products = np.zeros((sources.shape[1], targets.shape[1]))
    for rows in slices(len(sources), 2**12):
        products += sources[rows].T @ targets[rows]
    left, _, right = np.linalg.svd(products)
    return np.asarray(left @ right, np.float32)
