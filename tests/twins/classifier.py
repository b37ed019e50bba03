"""The training of csrc/kernels/classifier.h, a document at a time, in float64."""

from dataclasses import dataclass

import numpy as np

BIAS_MASS, SPARSE_GOAL, SPARSE_LIMIT = 0.05, 2, 0.5


@dataclass
class Classifier:
    vectors: np.ndarray
    masses: np.ndarray
    dense_vectors: np.ndarray
    biases: np.ndarray
    has_entry: np.ndarray | None = None
    """For sparse rows, which of the vectors' weights exist."""

    def value(self, rows):
        mass = self.masses[rows].sum()
        return mass**-0.5 if mass else 0

    def scores(self, rows, dense):
        return self.value(rows) * self.vectors[rows].sum(axis=0) + dense @ self.dense_vectors

    def train(self, features, labels, dense, order, first_rate, last_rate):
        """Returns the sum of the losses."""
        rates, total = np.linspace(first_rate, last_rate, len(order), endpoint=False), 0
        for document, rate in zip(order, rates, strict=True):
            rows, values = features[document], dense[document]
            scores, step = self.scores(rows, values), rate / (1 + rate * (1 + values @ values))
            is_true = np.isin(np.arange(len(scores)), labels[document])
            if self.has_entry is None:
                goal, limit, exists = 1 - self.biases, -1 - self.biases, 1
            else:
                goal, limit, exists = SPARSE_GOAL, SPARSE_LIMIT, self.has_entry[rows]
            errors = np.where(is_true, np.maximum(0, goal - scores), np.minimum(0, limit - scores))
            self.biases += BIAS_MASS * step * errors * (self.has_entry is None)
            moves = np.outer(self.value(rows) * self.masses[rows], step * errors)
            self.vectors[rows] += moves * exists
            self.dense_vectors += np.outer(values, step * errors)
            total += errors @ errors
        return total
