"""What sampled counts say of the priors: their likelihood, and the priors that raise it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...basics.arrays import Array, Doubles, Longs
from ..priors import MAX_PRIOR, MIN_PRIOR, Priors
from .word_parts import WordParts

_FIXED_POINT_ROUNDS = 20


@dataclass(frozen=True)
class Histogram:
    """The distinct (topic, count) pairs of a table, and how often each occurs."""

    topics: Longs
    counts: Longs
    repeats: Longs

    @classmethod
    def of(cls, counts: Array, topics: Array | int = 0) -> "Histogram":
        base = int(counts.max(initial=0)) + 1
        keys = np.asarray(topics, np.int64) * base + counts
        if keys.max(initial=0) <= len(keys):  # counting is then quicker than sorting
            pairs = np.flatnonzero(tallies := np.bincount(keys))
            repeats = tallies[pairs]
        else:
            pairs, repeats = np.unique(keys, return_counts=True)
        return cls(pairs // base, pairs % base, repeats)

    @classmethod
    def joined(cls, parts: Sequence["Histogram"]) -> "Histogram":
        """Of several tables as one. A pair may then be listed more than once."""
        columns = zip(*((part.topics, part.counts, part.repeats) for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def rises(self, function: Callable[[Any], Any], prior: Doubles | float) -> Doubles:
        """For each topic, the sum of function(count + prior) - function(prior)."""
        priors = np.atleast_1d(prior)
        terms = function(self.counts + priors[self.topics]) - function(priors)[self.topics]
        return np.asarray(np.bincount(self.topics, self.repeats * terms, len(priors)), np.float64)


@dataclass(frozen=True)
class CountStatistics:
    """All that the likelihood needs of one side: documents over topics, or topics over words."""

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
        cells, totals = self.rises(_log_gamma, prior)
        return float(cells.sum() - totals)

    def rises(
        self, function: Callable[[Any], Any], prior: Doubles | float
    ) -> tuple[Doubles, float]:
        total = float(np.sum(prior)) * self.repeats
        return self.cells.rises(function, prior), self.totals.rises(function, total)[0]

    def better_prior(
        self, prior: Doubles | float, given: "CountStatistics | None" = None
    ) -> Doubles:
        """Minka's fixed point. `given` are counts within these that belong to the prior."""
        from scipy.special import digamma

        better = np.atleast_1d(prior)
        for _ in range(_FIXED_POINT_ROUNDS):
            cells, totals = self.rises(digamma, better)
            if given:
                given_cells, given_totals = given.rises(digamma, better)
                cells, totals = cells - given_cells, totals - given_totals
            better = np.clip(better * cells / (totals * self.repeats), MIN_PRIOR, MAX_PRIOR)
        return better


@dataclass(frozen=True)
class SufficientStatistics:
    """The evidence of both sides, and of the seed words' counts, which belong to the prior."""

    documents: CountStatistics
    words: CountStatistics
    seeds: CountStatistics

    def log_likelihood(self, priors: Priors) -> float:
        return (
            self.documents.log_likelihood(priors.alpha)
            + self.words.log_likelihood(priors.eta)
            - self.seeds.log_likelihood(priors.eta)
        )

    def better_priors(self, priors: Priors) -> Priors:
        eta = self.words.better_prior(priors.eta, self.seeds).item()
        return Priors(self.documents.better_prior(priors.alpha), eta)


def word_statistics(counts: Array, totals: Longs, n_words: int) -> CountStatistics:
    return CountStatistics(Histogram.of(counts), Histogram.of(totals), n_words)


class JointTerms:
    """The log-likelihood's terms in the topics' sizes and the shared words' counts.

    All blocks change those, so no block's gain covers them.
    """

    def __init__(self, parts: WordParts) -> None:
        self._parts = parts
        self._latest: tuple[Longs, float, float] = np.zeros(0, np.int64), 0, 0

    def gain(self, before: Longs, after: Longs, eta: float) -> float:
        """Of a sweep, from the parts' totals. Threads wait for this, so it reuses what it can."""
        latest, latest_eta, terms = self._latest
        if eta != latest_eta or not np.array_equal(before, latest):
            terms = self._of(before, eta)
        self._latest = after, eta, self._of(after, eta)
        return self._latest[2] - terms

    def _of(self, totals: Longs, eta: float) -> float:
        sizes = _log_gamma_sum(totals.sum(axis=0), eta * len(self._parts.rows))
        return _log_gamma_sum(totals[len(self._parts) :], eta) - sizes


def _log_gamma_sum(counts: Array, prior: float) -> float:
    distinct, repeats = np.unique(counts, return_counts=True)
    return float((_log_gamma(distinct + prior) * repeats).sum())


def _log_gamma(values: Array) -> Doubles:
    """For the few values here, importing SciPy's would cost more time and memory than it saves."""
    return np.fromiter(map(math.lgamma, values.tolist()), np.float64, len(values))
