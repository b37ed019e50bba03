"""Sharpens the vectors' probabilities by the counts of companions, as in naive Bayes.

Each item of a basket multiplies the odds of the items that it has met more often than chance would
have it. Items that are alike say much the same, so they share one vote.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ....basics.arrays import Floats, Longs, offsets_of, runs_of
from ....vectors.search import unit_rows
from ..companions import Companions
from .batch import Batch

_TRUST = 0.3  # in a count, against the belief that items are bought independently
_STRENGTH = 0.7  # of the counts, which the vectors have learned from too
_OVERLAP = 2  # what a second item with the same vector adds to the divisor of a vote
_RUN_ENTRIES = 2**20


@dataclass(frozen=True, eq=False)
class Lift:
    """How much more often than by chance each pair of items stood in one basket."""

    prior: Floats
    """Each item's share of all pairs."""
    log_lifts: Any
    """Items by items, in CSR form: what the first adds to the log of the second's odds."""

    @classmethod
    def of(cls, companions: Companions) -> "Lift":
        totals = companions.totals.clip(min=1).astype(np.float64)
        prior, lifts = totals / totals.sum(), companions.matrix(len(totals))
        lifts.data = np.empty(lifts.nnz, np.float32)
        for run in runs_of(companions.offsets, _RUN_ENTRIES):
            bounds = companions.offsets[run.start : run.stop + 1]
            span = slice(bounds[0], bounds[-1])
            by_chance = totals[run].repeat(np.diff(bounds)) * prior[companions.items[span]]
            lifts.data[span] = _STRENGTH * np.log1p(_TRUST * companions.counts[span] / by_chance)
        return cls(prior.astype(np.float32), lifts)

    def sharpen(self, chances: Floats, batch: Batch, inputs: Floats, rows: Longs) -> Floats:
        """`inputs` and `rows` are those of the batch's keys; an unseen word has row -1."""
        units, rows = unit_rows(inputs), rows[batch.items]
        votes = [_votes(units[batch.items[a:b]]) for a, b in pairwise(batch.offsets.tolist())]
        is_known = rows >= 0
        parts = np.concatenate(votes)[is_known], rows[is_known], offsets_of(is_known)[batch.offsets]
        baskets = type(self.log_lifts)(parts, chances.shape)

        # The geometric mean with the prior takes out half of what the vectors made of these items.
        chances *= self.prior
        odds = np.log(chances.clip(min=np.finfo(np.float32).tiny, out=chances), out=chances)
        odds /= 2
        odds += (baskets @ self.log_lifts).toarray()
        odds[np.arange(len(batch)).repeat(batch.sizes)[is_known], rows[is_known]] = -1e30
        odds -= odds.max(axis=1, keepdims=True)
        np.exp(odds, out=odds)
        odds /= odds.sum(axis=1, keepdims=True)
        return odds


def _votes(units: Floats) -> Floats:
    """One for an item that is unlike the others of its basket, and less as their cosines grow."""
    is_short = len(units) < units.shape[1]
    projections = (units @ units.T) @ units if is_short else units @ (units.T @ units)
    others = np.einsum("ij,ij->i", projections, units) - 1  # the sum of their squared cosines
    return np.asarray(1 / (1 + _OVERLAP * others.clip(min=0)))
