"""The topics' expected counts of words, which online training blends."""

from typing import Any

import numpy as np

from ....basics.arrays import Array
from ..matutils import dirichlet_expectation
from ..utils import SaveLoad


class LdaState(SaveLoad):
    """What an `LdaModel` has learned: each topic's expected count of each word.

    `sstats` holds those counts as topics by words, and stands for `numdocs` documents.
    """

    def __init__(self, eta: Array, shape: tuple[int, int], dtype: Any = np.float32) -> None:
        self.eta, self.sstats = np.asarray(eta, dtype), np.zeros(shape, dtype)
        self.numdocs, self.dtype = 0, dtype

    def reset(self) -> None:
        self.sstats[:], self.numdocs = 0, 0

    def merge(self, other: "LdaState") -> None:
        self.sstats += other.sstats
        self.numdocs += other.numdocs

    def blend(self, rhot: float, other: "LdaState", targetsize: int | None = None) -> None:
        """Scales both to `targetsize` documents, and moves the share `rhot` towards `other`."""
        size = self.numdocs if targetsize is None else targetsize
        own, others = (size / state.numdocs if state.numdocs else 1 for state in (self, other))
        # A new array, since the old one may be a mapped file.
        self.sstats = self.sstats * float((1 - rhot) * own)
        self.sstats += other.sstats * float(rhot * others)
        self.numdocs = size

    def blend2(self, rhot: float, other: "LdaState", targetsize: int | None = None) -> None:
        """Adds the other's counts as they are."""
        self.sstats += other.sstats
        self.numdocs = self.numdocs if targetsize is None else targetsize

    def get_lambda(self) -> Array:
        """The parameters of each topic's posterior."""
        return np.asarray(self.eta + self.sstats)

    def get_Elogbeta(self) -> Array:
        return dirichlet_expectation(self.get_lambda())


def weights_of(state: LdaState, words: Array) -> Array:
    """exp(`get_Elogbeta()`) in the columns of these words, and zero in the others."""
    from scipy.special import digamma

    posteriors, weights = state.get_lambda(), np.zeros_like(state.sstats)
    normalisers = digamma(posteriors.sum(axis=1, keepdims=True))
    weights[:, words] = np.exp(digamma(posteriors.take(words, axis=1)) - normalisers)
    return weights
