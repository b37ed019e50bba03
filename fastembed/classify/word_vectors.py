"""Word vectors as further features: a document has the weighted sum of its words' vectors.

The classifier is linear, so what it learns of these can be added to the words' own rows. It then
needs no vectors, and knows every word that they have.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..basics.arrays import Floats, Longs, runs_of, slices
from ..corpus.vocabulary import find_keys
from ..vectors import Vectors
from .examples import Examples
from .weights import Weights

_WEIGHT = 0.7  # of a word's vector, beside the word itself


@dataclass(frozen=True, eq=False)
class DenseFeatures:
    given: Vectors
    sources: Longs
    """Each word's place among the given vectors."""
    scales: Floats
    """Of each word's vector; 0 if it has none."""
    centre: Floats

    @classmethod
    def of(cls, given: Vectors, examples: Examples) -> "DenseFeatures":
        features = examples.features
        assert features.frequencies is not None
        sources, n_words = (
            find_keys(given.vocabulary, features.vocabulary),
            len(features.vocabulary),
        )
        scales = _WEIGHT * np.sqrt(features.masses()[:n_words]) * (sources >= 0)
        shares = scales * features.frequencies[:n_words]
        total = np.zeros(given.vector_size)
        for run in slices(n_words, 2**12):
            total += shares[run] @ _unit_vectors(given, sources[run])
        centre = total / max(shares.sum(), 1e-9)
        return cls(given, sources, scales.astype(np.float32), centre.astype(np.float32))

    def of_documents(self, examples: Examples) -> Floats:
        from scipy import sparse

        masses, offsets = examples.features.masses(), examples.offsets
        values = np.empty((len(offsets) - 1, len(self.centre)), np.float32)
        for run in runs_of(offsets, 2**20):
            bounds = offsets[run.start : run.stop + 1]
            rows = examples.rows[bounds[0] : bounds[-1]]
            parts = np.ones(len(rows), np.float32), rows, bounds - bounds[0]
            bags = sparse.csr_matrix(parts, (len(bounds) - 1, len(masses)))
            words = np.flatnonzero(np.bincount(rows[rows < len(self.sources)]))
            lengths = np.sqrt(bags @ masses).clip(min=1e-9)
            values[run] = bags[:, words] @ self._of_words(words) / lengths[:, None]
        return values

    def folded_into(self, weights: Weights) -> Weights:
        """Spoils `weights`, whose last rows are those of the dimensions."""
        size = len(self.centre)
        learned = weights.vectors[-size:].copy()
        for run in slices(len(self.sources), 2**21 // max(learned.shape)):
            weights.vectors[run] += self._of_words(run) @ learned
        return replace(weights, rows=weights.rows[:-size])

    def _of_words(self, words: Any) -> Floats:
        centred = _unit_vectors(self.given, self.sources[words]) - self.centre
        return np.asarray(centred * self.scales[words, None])


def _unit_vectors(given: Vectors, places: Longs) -> Floats:
    vectors = given.matrix[places]
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-30))
