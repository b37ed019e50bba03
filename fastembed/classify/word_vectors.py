"""Word vectors as further features: a document has the weighted sum of its words' vectors.

The classifier is linear, so what it learns of these can be added to the words' own rows. It then
needs no vectors, and knows every word that they have.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ..basics.arrays import Floats, runs_of, slices
from ..corpus.vocabulary import find_keys
from ..vectors import Vectors
from .examples import Examples
from .weights import Weights

_WEIGHT = 0.5  # of a typical document's sum, where one of its features has 1; more adds noise


class DenseFeatures:
    def __init__(self, given: Vectors, examples: Examples) -> None:
        features, n_words = examples.features, len(examples.features.vocabulary)
        assert features.frequencies is not None
        masses = features.masses()
        self._matrix, self._places = given.matrix, find_keys(given.vocabulary, features.vocabulary)
        self._scales = np.sqrt(masses[:n_words]) * (self._places >= 0)

        shares = self._scales * features.frequencies[:n_words]
        sums = [shares[run] @ self._unit_vectors(run) for run in slices(n_words, 2**12)]
        self._centre = np.sum(sums, axis=0) / max(float(shares.sum()), 1e-9)
        self.values = self._of_documents(examples, masses)
        """Documents by dimensions."""
        typical = np.sqrt(np.einsum("ij,ij->i", self.values, self.values).mean())
        n_features = max(1, len(examples.rows) / len(self.values))
        factor = _WEIGHT / math.sqrt(n_features) / max(float(typical), 0.01)
        self.values *= factor
        self._scales *= factor

    def folded_into(self, weights: Weights) -> Weights:
        """Spoils `weights`, whose last rows are those of the dimensions."""
        size = len(self._centre)
        learned = weights.vectors[-size:].copy()
        for run in slices(len(self._places), 2**21 // max(learned.shape)):
            weights.vectors[run] += self._of_words(run) @ learned
        return replace(weights, rows=weights.rows[:-size])

    def _of_documents(self, examples: Examples, masses: Floats) -> Floats:
        values = np.empty((len(examples.lengths), len(self._centre)), np.float32)
        for run in runs_of(examples.offsets, 2**19):
            bags = examples.bags(run)
            words = np.flatnonzero(np.bincount(bags.indices[bags.indices < len(self._places)]))
            lengths = np.sqrt(bags @ masses).clip(min=1e-9)
            values[run] = bags[:, words] @ self._of_words(words) / lengths[:, None]
        return values

    def _of_words(self, words: Any) -> Floats:
        centred = self._unit_vectors(words) - self._centre
        return np.asarray(centred * self._scales[words, None], np.float32)

    def _unit_vectors(self, words: Any) -> Floats:
        vectors = self._matrix[self._places[words]]
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-30))
