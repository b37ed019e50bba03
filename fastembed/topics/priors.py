"""LDA's Dirichlet priors: the likelihood of counts under them, and the priors that raise it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._arrays import Array, Doubles, Longs
from .._errors import InputError
from ..storage import Contents

MIN_PRIOR, MAX_PRIOR = 1e-6, 1e6
DEFAULT_ETA = 0.01

_FIXED_POINT_ROUNDS, _NEWTON_ROUNDS = 20, 10


@dataclass(frozen=True)
class Priors:
    alpha: Doubles
    """For each topic."""
    eta: float

    @classmethod
    def default(cls, n_topics: int) -> "Priors":
        return cls(np.full(n_topics, min(0.1, 10 / n_topics)), DEFAULT_ETA)

    def store(self, contents: Contents) -> None:
        contents.tensors["alpha"], contents.values["eta"] = self.alpha, self.eta

    @classmethod
    def from_contents(cls, contents: Contents, n_topics: int | None = None) -> "Priors":
        alpha, eta = contents.tensor("alpha", np.float64, n_topics), float(contents.values["eta"])
        values = np.append(alpha, eta)
        if len(values) < 2 or not ((values >= MIN_PRIOR) & (values <= MAX_PRIOR)).all():
            raise InputError("its priors are out of range")
        return cls(alpha.copy(), eta)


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
class Evidence:
    """All that the likelihood needs of one side: documents over topics, or topics over words."""

    cells: Histogram
    totals: Histogram
    repeats: int
    """How many outcomes share each prior: 1 for a topic's alpha, and every word for eta."""

    @classmethod
    def joined(cls, parts: Sequence["Evidence"]) -> "Evidence":
        """Of several sets of documents as one."""
        cells, totals = [part.cells for part in parts], [part.totals for part in parts]
        return cls(Histogram.joined(cells), Histogram.joined(totals), 1)

    def log_likelihood(self, prior: Doubles | float) -> float:
        cells, totals = self._rises(_log_gamma, prior)
        return float(cells.sum() - totals)

    def _rises(
        self, function: Callable[[Any], Any], prior: Doubles | float
    ) -> tuple[Doubles, float]:
        total = float(np.sum(prior)) * self.repeats
        return self.cells.rises(function, prior), self.totals.rises(function, total)[0]

    def better_prior(self, prior: Doubles | float, given: "Evidence | None" = None) -> Doubles:
        """Minka's fixed point. `given` are counts within these that belong to the prior."""
        from scipy.special import digamma

        better = np.atleast_1d(prior)
        for _ in range(_FIXED_POINT_ROUNDS):
            cells, totals = self._rises(digamma, better)
            if given:
                given_cells, given_totals = given._rises(digamma, better)
                cells, totals = cells - given_cells, totals - given_totals
            better = np.clip(better * cells / (totals * self.repeats), MIN_PRIOR, MAX_PRIOR)
        return better


@dataclass(frozen=True)
class Testimony:
    """The evidence of both sides, and of the seed words' counts, which belong to the prior."""

    documents: Evidence
    words: Evidence
    seeds: Evidence

    def log_likelihood(self, priors: Priors) -> float:
        return (
            self.documents.log_likelihood(priors.alpha)
            + self.words.log_likelihood(priors.eta)
            - self.seeds.log_likelihood(priors.eta)
        )

    def better_priors(self, priors: Priors) -> Priors:
        eta = self.words.better_prior(priors.eta, self.seeds).item()
        return Priors(self.documents.better_prior(priors.alpha), eta)


def document_evidence(topics: Array, counts: Array, lengths: Longs) -> Evidence:
    return Evidence(Histogram.of(counts, topics), Histogram.of(lengths), 1)


def word_evidence(counts: Array, totals: Longs, n_words: int) -> Evidence:
    return Evidence(Histogram.of(counts), Histogram.of(totals), n_words)


def totals_term(totals: Longs, eta_sum: float) -> float:
    """The part of the log-likelihood that depends on the topics' sizes."""
    return -float(_log_gamma(totals + eta_sum).sum())


def expected_log_shares(alpha: Doubles) -> Doubles:
    from scipy.special import digamma

    return np.asarray(digamma(alpha) - digamma(alpha.sum()))


def likeliest_alpha(alpha: Doubles, log_shares: Doubles) -> Doubles:
    """For documents with this mean E[log share], by Newton's method. It is never less likely."""
    from scipy.special import gammaln, polygamma

    def fit(alpha: Doubles) -> float:
        return float(gammaln(alpha.sum()) + (alpha * log_shares - gammaln(alpha)).sum())

    for _ in range(_NEWTON_ROUNDS if len(alpha) > 1 else 0):
        # The Hessian is a diagonal plus a constant, so a step takes linear time (Minka 2000).
        slope, widths = log_shares - expected_log_shares(alpha), 1 / polygamma(1, alpha)
        shift = (slope * widths).sum() / (widths.sum() - 1 / polygamma(1, alpha.sum()))
        step, reached = (slope - shift) * widths, fit(alpha)
        trials = ((alpha + step / 2**n).clip(MIN_PRIOR, MAX_PRIOR) for n in range(8))
        if (better := next((trial for trial in trials if fit(trial) > reached), None)) is None:
            break
        alpha = better
    return alpha


def _log_gamma(values: Array) -> Doubles:
    """For the few values here, importing SciPy's would cost more time and memory than it saves."""
    return np.fromiter(map(math.lgamma, values.tolist()), np.float64, len(values))
