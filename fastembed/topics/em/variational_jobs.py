"""Runs of variational Bayes for LDA, in batch and online, as the training driver sees them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...basics.arrays import Doubles, Floats, padded_vector
from ...corpus.counts import without_empty_columns
from ...runtime.random import random_stream
from ...runtime.training import Stage
from ..priors import Priors, expected_log_shares, likeliest_alpha
from .expectation import Factors, Step

START_STREAM, SAMPLE_STREAM, _ORDER_STREAM = 0, 1, 2


class BatchJob:
    """Coordinate ascent on the bound, from the weights that the tables hold."""

    def __init__(self, tables: Factors, priors: Priors, learn_priors: bool) -> None:
        self.tokens_per_epoch, self.priors = tables.documents.n_tokens, priors
        self._tables, self._learn_priors = tables, learn_priors
        self._log_shares: Doubles | None = None
        self._bound = 0.0

    def stages(self, epoch: int) -> Iterator[Stage]:
        tables, (alpha, eta) = self._tables, (self.priors.alpha, self.priors.eta)
        if self._learn_priors and self._log_shares is not None:
            self.priors = Priors(alpha := likeliest_alpha(alpha, self._log_shares), eta)
        yield from tables.words.count_topics(tables.documents)
        totals, eta_sum = (yield from tables.words.totals()), eta * len(tables.words.lengths)
        of_words = yield from _weigh_words(tables, eta, totals + eta_sum, whole=True)
        of_documents, self._log_shares = yield from tables.fit_documents(alpha, guarded=True)
        self._bound = of_words - _divergence_terms(totals, eta_sum) + of_documents

    def finish(self, epoch: int) -> float:
        return float(-self._bound / self._tables.documents.lengths.sum())


@dataclass
class OnlineState:
    """All that online training carries from one minibatch to the next."""

    word_counts: Floats
    priors: Priors
    n_updates: int
    n_documents: int
    """Those met so far, each counted once."""

    def weighed(self, matrix: Any) -> Step[tuple[Factors, Any, float]]:
        """Factors for the words in some documents, those words, and their part of the bound."""
        present, matrix = without_empty_columns(matrix)
        tables, eta = Factors.of(matrix, len(self.priors.alpha)), self.priors.eta
        tables.words.counts[:] = self.word_counts[present]
        sums = self.word_counts.sum(axis=0, dtype=np.float64) + eta * len(self.word_counts)
        bound = yield from _weigh_words(tables, eta, sums, whole=False)
        return tables, present, bound


@dataclass(frozen=True)
class Schedule:
    batch_size: int
    offset: float
    decay: float
    total_documents: int | None
    learn_priors: bool
    seed: int


class OnlineJob:
    """Stochastic natural gradients (Hoffman et al. 2010), which change the stream in place."""

    def __init__(self, matrix: Any, stream: OnlineState, schedule: Schedule) -> None:
        self._matrix, self._stream, self._schedule = matrix, stream, schedule
        self._length = float(matrix.sum(dtype=np.float64))
        self.tokens_per_epoch = round(self._length)
        self._bound = 0.0

    def stages(self, epoch: int) -> Iterator[Stage]:
        generator = np.random.default_rng(random_stream(self._schedule.seed, _ORDER_STREAM, epoch))
        order = generator.permutation(self._matrix.shape[0])
        self._bound = 0.0
        # Of equal sizes, since a small remainder would count for as much as a full minibatch.
        for documents in np.array_split(order, -(-len(order) // self._schedule.batch_size)):
            yield from self._update(self._matrix[documents])

    def finish(self, epoch: int) -> float:
        return -self._bound / (self._length or 1)

    def _update(self, minibatch: Any) -> Step[None]:
        if not minibatch.nnz:
            return
        stream, schedule, alpha = self._stream, self._schedule, self._stream.priors.alpha
        tables, present, of_words = yield from stream.weighed(minibatch)
        of_documents, log_shares = yield from tables.fit_documents(alpha)
        yield from tables.words.count_topics(tables.documents)
        self._bound += of_words + of_documents

        rate = (schedule.offset + stream.n_updates) ** -schedule.decay
        scale = (schedule.total_documents or stream.n_documents) / minibatch.shape[0]
        stream.word_counts *= np.float32(1 - rate)
        stream.word_counts[present] += np.float32(rate * scale) * tables.words.counts
        if schedule.learn_priors:
            # The evidence is blended, not the estimates: that of a few documents is far too high.
            blend = (1 - rate) * expected_log_shares(alpha) + rate * log_shares
            stream.priors = Priors(likeliest_alpha(alpha, blend), stream.priors.eta)
        stream.n_updates += 1


class DocumentsJob:
    """Finds documents' counts by topics, and learns nothing."""

    def __init__(self, matrix: Any, stream: OnlineState) -> None:
        self._matrix, self._stream = matrix, stream
        self.tokens_per_epoch = round(matrix.sum(dtype=np.float64))

    def stages(self, epoch: int) -> Iterator[Stage]:
        self.counts = np.zeros((self._matrix.shape[0], len(self._stream.priors.alpha)), np.float32)
        if not self._matrix.nnz:
            return
        tables, _, _ = yield from self._stream.weighed(self._matrix)
        yield from tables.fit_documents(self._stream.priors.alpha)
        self.counts = tables.documents.counts

    def finish(self, epoch: int) -> float:
        return 0


def _weigh_words(tables: Factors, eta: float, sums: Doubles, *, whole: bool) -> Step[float]:
    """`sums` are those of each topic's counts and priors, over the whole vocabulary."""
    from scipy.special import digamma

    kernel = tables.words.kernel(tables.documents, np.full(len(sums), eta))
    normalisers = padded_vector(digamma(sums))
    return tables.words.each(
        lambda run: kernel.weigh_words(run.start, run.stop, normalisers, whole)
    )


def _divergence_terms(counts: Doubles, prior: float) -> float:
    """As in csrc/kernels/dirichlet.inc."""
    from scipy.special import digamma, gammaln

    return float(
        (gammaln(counts + prior) - gammaln(prior) - counts * digamma(counts + prior)).sum()
    )
