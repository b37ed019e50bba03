"""Judges each epoch of a predictive model, so that a run that failed never passes in silence."""

import math

from ...basics.errors import warn
from ...training.run import diverged, warn_if_rate_is_too_high
from ..options import MOST_USEFUL_RATE
from .settings import Settings, negatives_of
from .weights import Weights


class DivergenceCheck:
    def __init__(self, weights: Weights, settings: Settings) -> None:
        self._weights, self._settings = weights, settings
        self.has_learned, self._latest_loss = False, 0.0

    def mean_loss(self, epoch: int, total_loss: float, n_predictions: int) -> float:
        """The epoch's loss for each prediction."""
        loss, rate = total_loss / max(1, n_predictions), self._settings.learning_rate
        self.has_learned |= n_predictions > 0
        if not (math.isfinite(loss) and self._weights.are_finite()):
            raise diverged(epoch, rate)
        self._latest_loss = loss
        return loss

    def warn_if_poor(self) -> None:
        rate = self._settings.learning_rate
        if self._latest_loss > 2 * self._loss_of_guessing():
            warn(f"the vectors predict worse than chance; lower learning_rate from {rate:g}")
        else:
            warn_if_rate_is_too_high(rate, MOST_USEFUL_RATE)
        if not self.has_learned:
            warn(
                "nothing was learned, since no two words that were kept met in a window; "
                "set sample=0, lower min_count or use more text"
            )

    def _loss_of_guessing(self) -> float:
        loss, k = self._weights.shape.loss, negatives_of(self._weights.shape, self._settings)
        if loss == "negative":
            return (k + 1) * math.log(2)
        if loss == "in_batch":  # which knows the odds of a negative
            return math.log(k + 1) + k * math.log(1 + 1 / k)
        return math.log(2 * len(self._weights.vocabulary))
