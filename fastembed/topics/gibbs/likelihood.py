"""The likelihood of the sampler's counts, and the priors that raise it."""

from dataclasses import dataclass, replace

import numpy as np

from ...basics.arrays import Array, Longs
from ..polya import CountStatistics, log_gamma
from ..priors import Priors
from .word_parts import WordParts


@dataclass(frozen=True)
class SufficientStatistics:
    """Those of the documents, of the words, and of the seed words' counts in the prior."""

    documents: CountStatistics
    words: CountStatistics
    seeds: CountStatistics

    def log_likelihood(self, priors: Priors) -> float:
        return (
            self.documents.log_likelihood(priors.table)
            + self.words.log_likelihood(priors.eta)
            - self.seeds.log_likelihood(priors.eta)
        )

    def better_priors(self, priors: Priors) -> Priors:
        eta = self.words.better_prior(priors.eta, self.seeds).item()
        return replace(priors.refitted(self.documents), eta=eta)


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
    return float((log_gamma(distinct + prior) * repeats).sum())
