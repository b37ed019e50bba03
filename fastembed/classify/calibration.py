"""Turns scores into probabilities that are right as often as they say (Platt 1999)."""

from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Array, Doubles, Floats

_MOST_REMEMBERED = 1000  # documents, so that a model that goes on learning is calibrated anew
_LEAST_SLOPE = 0.1


@dataclass(frozen=True)
class Calibration:
    """The logits are `slope * scores + offset`."""

    slope: float
    offset: float = 0
    n_documents: int = 0

    def updated(self, scores: Floats, truth: Array, is_multi_label: bool) -> "Calibration":
        """By documents that were not trained on. `truth` marks their labels."""
        start = np.array([self.slope, self.offset])
        prior = np.eye(2) / self.slope**2  # which decides where there are few documents
        derivatives = _of_sigmoids if is_multi_label else _of_softmax
        best = start.copy()
        for _ in range(40):
            gradient, hessian = derivatives(scores, truth, *best.tolist())
            step = np.linalg.solve(hessian + prior, gradient + prior @ (best - start))
            step /= max(1, 3 * np.abs(step).max() / max(1, best[0]))  # Newton's can be far too long
            before, best = best, np.maximum(best - step, [_LEAST_SLOPE, -np.inf])
            if np.abs(best - before).max() < 0.01:
                break
        weights = [min(self.n_documents, _MOST_REMEMBERED), len(scores)]
        slope, offset = np.average([start, best], axis=0, weights=weights).tolist()
        return Calibration(slope, offset, self.n_documents + len(scores))


def _of_softmax(scores: Floats, truth: Array, slope: float, _: float) -> tuple[Doubles, Doubles]:
    """The gradient and the Hessian of the log loss."""
    scores = scores - scores.max(axis=1, keepdims=True)
    shares = np.exp(slope * scores)
    shares /= shares.sum(axis=1, keepdims=True)
    shares *= scores
    means = shares.sum(axis=1, dtype=np.float64)
    variance = np.vdot(shares, scores) - means @ means
    return np.array([means.sum() - scores[truth].sum(), 0]), np.diag([max(0, variance), 0])


def _of_sigmoids(
    scores: Floats, truth: Array, slope: float, offset: float
) -> tuple[Doubles, Doubles]:
    inputs = np.stack([scores.ravel(), np.ones(scores.size)])
    probabilities = (1 + np.tanh((slope * inputs[0] + offset) / 2)) / 2
    spreads = probabilities * (1 - probabilities)
    return inputs @ (probabilities - truth.ravel()), (inputs * spreads) @ inputs.T
