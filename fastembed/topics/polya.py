"""The Dirichlet-multinomial (Pólya) likelihood of counts, and a prior that raises it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..basics.arrays import Array, Doubles, Longs, row_runs

MIN_PRIOR, MAX_PRIOR = 1e-6, 1e6
FIXED_POINT_ROUNDS = 20

_FEW_VALUES = 2**12


@dataclass(frozen=True)
class Histogram:
    """The distinct pairs of a prior's number and a count in a table, and how often each occurs."""

    places: Longs
    counts: Longs
    repeats: Longs

    @classmethod
    def of(cls, counts: Array, places: Array | int = 0) -> "Histogram":
        base = int(counts.max(initial=0)) + 1
        keys = np.asarray(places, np.int64) * base + counts
        if keys.max(initial=0) <= 4 * len(keys):  # counting is then quicker than sorting
            pairs = np.flatnonzero(tallies := np.bincount(keys))
            repeats = tallies[pairs]
        else:
            pairs, repeats = np.unique(keys, return_counts=True)
        return cls(pairs // base, pairs % base, repeats)

    @classmethod
    def of_table(cls, table: Array, *, by_column: bool) -> "Histogram":
        """Of a dense table's counts above zero. Each column may have a prior of its own."""
        blocks = (table[rows] for rows in row_runs(table))
        return cls.joined([cls.of(b[b > 0], np.nonzero(b)[1] if by_column else 0) for b in blocks])

    @classmethod
    def joined(cls, parts: Sequence["Histogram"]) -> "Histogram":
        """Of several tables as one. A pair may then be listed more than once."""
        columns = zip(*((part.places, part.counts, part.repeats) for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def rises(self, function: Callable[[Any], Any], prior: Doubles | float) -> Doubles:
        """For each prior, the sum of function(count + prior) - function(prior)."""
        priors = np.ravel(prior)
        if len(priors) <= len(self.places) and priors.all():
            bases = function(priors)[self.places]
        else:
            bases = function(priors[self.places])
        terms = self.repeats * (function(self.counts + priors[self.places]) - bases)
        return np.asarray(np.bincount(self.places, terms, len(priors)), np.float64)


@dataclass(frozen=True)
class CountStatistics:
    """All that the likelihood needs of one side: documents over topics, or topics over words.

    Where groups of documents have priors of their own, a prior is a matrix with a row for each.
    """

    cells: Histogram
    totals: Histogram
    repeats: int
    """How many outcomes share each prior: 1 for a topic's alpha, and every word for eta."""

    @classmethod
    def joined(cls, parts: Sequence["CountStatistics"]) -> "CountStatistics":
        """Of several sets of documents as one."""
        cells, totals = [part.cells for part in parts], [part.totals for part in parts]
        return cls(Histogram.joined(cells), Histogram.joined(totals), 1)

    def log_likelihood(self, prior: Doubles | float) -> float:
        cells, totals = self.rises(log_gamma, prior)
        return float(cells.sum() - totals.sum())

    def rises(
        self, function: Callable[[Any], Any], prior: Doubles | float
    ) -> tuple[Doubles, Doubles]:
        """Of each entry of the prior, and of each of its rows' sums."""
        sums = np.atleast_2d(prior).sum(axis=1) * self.repeats
        return self.cells.rises(function, prior), self.totals.rises(function, sums)

    def better_prior(
        self, prior: Doubles | float, given: "CountStatistics | None" = None
    ) -> Doubles:
        """Minka's fixed point. `given` are counts within these that belong to the prior."""
        from scipy.special import digamma

        better = np.atleast_1d(prior)
        for _ in range(FIXED_POINT_ROUNDS):
            cells, totals = self.rises(digamma, better)
            if given:
                given_cells, given_totals = given.rises(digamma, better)
                cells, totals = cells - given_cells, totals - given_totals
            better = np.clip(better * cells / (totals * self.repeats), MIN_PRIOR, MAX_PRIOR)
        return better


def word_statistics(counts: Array, totals: Array, n_words: int) -> CountStatistics:
    return CountStatistics(Histogram.of(counts), Histogram.of(totals), n_words)


def log_gamma(values: Array) -> Doubles:
    """For few values, importing SciPy's would cost more time and memory than it saves."""
    if len(values) <= _FEW_VALUES:
        return np.fromiter(map(math.lgamma, values.tolist()), np.float64, len(values))
    from scipy.special import gammaln

    return np.asarray(gammaln(values))
