"""The training of csrc/kernels/classifier.h, a document at a time, in float64."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_softmax

from .random import alias_draw, random_bits

BIAS_MASS, NEGATIVES = 0.05, 31


@dataclass
class Classifier:
    vectors: np.ndarray
    masses: np.ndarray
    dense_vectors: np.ndarray
    biases: np.ndarray
    outputs: np.ndarray | None = None
    noise: object = None
    is_multi_label: bool = False

    def value(self, rows):
        mass = self.masses[rows].sum()
        return mass**-0.5 if mass else 0

    def hidden(self, rows, dense):
        return self.value(rows) * self.vectors[rows].sum(axis=0) + dense @ self.dense_vectors

    def train(self, features, labels, dense, order, first_rate, last_rate, stream):
        """Returns the sum of the losses."""
        rates, total = np.linspace(first_rate, last_rate, len(order), endpoint=False), 0
        for document, rate in zip(order, rates, strict=True):
            rows, values, true = features[document], dense[document], labels[document]
            hidden, squared_length = self.hidden(rows, values), 1 + values @ values
            if self.outputs is None:
                loss, move = self._hinge(hidden, true, rate / (1 + rate * squared_length))
            else:
                loss, move = self._contest(hidden, true, rate, random_bits(stream, document))
                move /= squared_length
            self.vectors[rows] += np.outer(self.value(rows) * self.masses[rows], move)
            self.dense_vectors += np.outer(values, move)
            total += loss
        return total

    def _hinge(self, scores, true, step):
        signs = np.where(np.isin(np.arange(len(scores)), true), 1, -1)
        errors = signs * np.maximum(0, 1 - signs * (scores + self.biases))
        self.biases += BIAS_MASS * step * errors
        return errors @ errors, step * errors

    def _contest(self, hidden, true, rate, stream):
        drawn = [alias_draw(self.noise.columns, random_bits(stream, n)) for n in range(NEGATIVES)]
        entered = [*true, *(label for label in drawn if label not in true)]
        scores = self.outputs[entered] @ hidden + (self.biases - self.noise.log_draws)[entered]
        is_true = np.arange(len(entered)) < len(true)
        if self.is_multi_label:
            loss = np.logaddexp(0, np.where(is_true, -scores, scores)).sum()
            errors = is_true - expit(scores)
        else:
            logs = log_softmax(scores)
            loss, errors = -logs[0], is_true - np.exp(logs)
        move = np.zeros(len(hidden))
        for label, error in zip(entered, rate * errors, strict=True):
            move += error * self.outputs[label]
            self.outputs[label] += self.noise.rates[label] * error * hidden
            self.biases[label] += BIAS_MASS * self.noise.rates[label] * error
        return loss, move
