"""A learning rate for each row, higher for those that are seldom used."""

import numpy as np

from ...basics.arrays import Doubles, Floats
from .settings import Settings
from .weights import Weights
from .workload import use_rates

_MAX_FACTOR = 4
_MAX_RAISED_RATE = 0.25  # not far above it, training diverges


def rate_factors(weights: Weights, counts: Doubles, settings: Settings) -> dict[str, Floats]:
    """By matrix, what multiplies each row's rate. `counts` are the words' after subsampling.

    The word of the median token gets 1, so that `learning_rate` means the same on any corpus.
    """
    if not settings.rate_exponent:
        return {}
    ordered = np.sort(counts)
    median = ordered[np.searchsorted(np.cumsum(ordered), ordered.sum() / 2)]
    uses = use_rates(weights, counts)
    uses.pop("places", None)
    if not weights.tree:
        uses["outputs"] = counts
    if weights.shape.is_padded:
        uses["inputs"] = np.append(counts, median)
    highest = np.clip(_MAX_RAISED_RATE / settings.learning_rate, 1, _MAX_FACTOR)
    return {
        name: np.minimum(
            highest, (median / n.clip(min=1)) ** settings.rate_exponent, dtype=np.float32
        )
        for name, n in uses.items()
    }
