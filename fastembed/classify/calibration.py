"""Turns scores into probabilities that are right as often as they say (after Platt 1999)."""

from dataclasses import astuple, dataclass

import numpy as np

from ..basics.arrays import Array, Doubles, Floats
from .classes import Classes

_MOST_REMEMBERED = 1000  # documents, so that a model that goes on learning is calibrated anew
_LEAST = 0.1, -np.inf, -np.inf


@dataclass(frozen=True)
class Calibration:
    """A label's logit is `slope * score + offset + tilt * log(count / mean count)`.

    The tilt is needed where labels are of unequal size, since scores misjudge the rare ones.
    """

    slope: float
    offset: float = 0
    tilt: float = 0
    n_documents: int = 0

    def offsets(self, classes: Classes) -> Doubles:
        return self.offset + self.tilt * _log_sizes(classes)

    def updated(self, scores: Floats, truth: Array, classes: Classes) -> "Calibration":
        """By documents that were not trained on. `truth` marks their labels."""
        best = start = np.array(astuple(self)[:3])
        prior = np.diag([(3 * self.slope) ** -2, 0.1, 1])  # it decides if documents are few
        inputs = np.stack(np.broadcast_arrays(scores, 1, _log_sizes(classes)), dtype=np.float64)
        derivatives = _of_sigmoids if classes.is_multi_label else _of_softmax
        for _ in range(40):
            gradient, hessian = derivatives(inputs, truth, np.tensordot(best, inputs, 1))
            step = np.linalg.solve(hessian + prior, gradient + prior @ (best - start))
            step /= max(1, 3 * np.abs(step).max() / max(1, best[0]))  # Newton's can be far too long
            before, best = best, np.maximum(best - step, _LEAST)
            if np.abs(best - before).max() < 0.02:
                break
        weights = [min(self.n_documents, _MOST_REMEMBERED), len(scores)]
        slope, offset, tilt = np.average([start, best], axis=0, weights=weights).tolist()
        return Calibration(slope, offset, tilt, self.n_documents + len(scores))


def _log_sizes(classes: Classes) -> Doubles:
    return np.asarray(np.log((classes.counts + 1) / (classes.counts.mean() + 1)))


def _of_softmax(inputs: Doubles, truth: Array, logits: Doubles) -> tuple[Doubles, Doubles]:
    """The gradient and the Hessian of the log loss."""
    shares = np.exp(logits - logits.max(axis=1, keepdims=True))
    weighted = inputs * (shares / shares.sum(axis=1, keepdims=True))
    means = weighted.sum(axis=2)
    squares = np.einsum("idk,jdk->ij", weighted, inputs)
    return means.sum(axis=1) - inputs[:, truth].sum(axis=1), squares - means @ means.T


def _of_sigmoids(inputs: Doubles, truth: Array, logits: Doubles) -> tuple[Doubles, Doubles]:
    probabilities = (1 + np.tanh(logits / 2)) / 2
    weighted = inputs * (probabilities * (1 - probabilities))
    gradient = np.einsum("idk,dk->i", inputs, probabilities - truth)
    return gradient, np.einsum("idk,jdk->ij", weighted, inputs)
