"""How labels are sampled to compete with the true ones, where there are too many to score all."""

from dataclasses import dataclass

import numpy as np

from .._native.classifier import NEGATIVES
from ..basics.arrays import Array, Floats, Longs
from ..corpus import AliasTable
from ..corpus.alias import columns_of

_OUTPUT_RATE = 0.02  # of the rows' rate. Outputs that move faster lose their right angles.


@dataclass(frozen=True, eq=False)
class Noise:
    columns: Array
    log_draws: Floats
    rates: Floats
    """Lower for the labels that are met more often."""

    @classmethod
    def of(cls, counts: Longs) -> "Noise":
        weights = np.sqrt(counts + 1)
        draws = np.asarray(NEGATIVES * weights / weights.sum(), np.float32)
        rates = np.asarray(_OUTPUT_RATE / np.sqrt(weights), np.float32)
        return cls(columns_of(AliasTable(weights)), np.log(draws), rates)
