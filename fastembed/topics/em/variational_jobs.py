"""Runs of variational Bayes for LDA, in batch and online."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...basics.arrays import Doubles, Floats, padded_vector
from ...corpus.counts import without_empty_columns
from ...runtime.random import random_stream
from ...runtime.threads import Workers
from ...storage import Contents
from ...training.run import Job, Stage
from ..priors import Priors
from .alpha import expected_log_shares, likeliest_alpha
from .expectation import Factors, Step

START_STREAM, SAMPLE_STREAM, _ORDER_STREAM = 0, 1, 2


class BatchJob(Job):
    """Coordinate ascent on the bound, from the weights that the factors hold."""

    def __init__(self, factors: Factors, priors: Priors, learn_priors: bool, threads: int) -> None:
        self.tokens_per_epoch, self.priors = factors.documents.n_tokens, priors
        self._factors, self._learn_priors, self.threads = factors, learn_priors, threads
        self._log_shares: Doubles | None = None
        self._bound = 0.0

    def stages(self, epoch: int) -> Iterator[Stage]:
        factors, (alpha, eta) = self._factors, (self.priors.alpha, self.priors.eta)
        if self._learn_priors and self._log_shares is not None:
            self.priors = Priors(alpha := likeliest_alpha(alpha, self._log_shares), eta)
        yield from factors.words.count_topics(factors.documents)
        totals, eta_sum = (yield from factors.words.totals()), eta * len(factors.words.lengths)
        of_words = yield from _weigh_words(factors, eta, totals + eta_sum, whole=True)
        of_documents, self._log_shares = yield from factors.fit_documents(alpha, guarded=True)
        self._bound = of_words - _divergence_terms(totals, eta_sum) + of_documents

    def finish(self, epoch: int) -> float:
        return float(-self._bound / self._factors.documents.lengths.sum())

    def store(self, contents: Contents) -> None:
        self._factors.store(contents)
        self.priors.store(contents)
        contents.tensors["log_shares"] = np.asarray(self._log_shares)

    def restore(self, contents: Contents) -> None:
        self._factors.restore(contents)
        self.priors = Priors.from_contents(contents, n_topics := len(self.priors.alpha))
        self._log_shares = contents.tensor("log_shares", np.float64, n_topics).copy()

    def result(self, epoch: int, *, is_last: bool) -> tuple["OnlineState", Floats]:
        documents, words = self._factors.documents.counts, self._factors.words.counts
        return OnlineState(words, self.priors, epoch + 1, len(documents)), documents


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
        factors, eta = Factors.of(matrix, len(self.priors.alpha)), self.priors.eta
        factors.words.counts[:] = self.word_counts[present]
        sums = self.word_counts.sum(axis=0, dtype=np.float64) + eta * len(self.word_counts)
        bound = yield from _weigh_words(factors, eta, sums, whole=False)
        return factors, present, bound


@dataclass(frozen=True)
class Schedule:
    batch_size: int
    offset: float
    decay: float
    total_documents: int | None
    learn_priors: bool
    seed: int


class OnlineJob(Job):
    """Stochastic natural gradients (Hoffman et al. 2010), which change the state in place."""

    def __init__(self, matrix: Any, state: OnlineState, schedule: Schedule, threads: int) -> None:
        self._matrix, self._state, self._schedule = matrix, state, schedule
        self._length = float(matrix.sum(dtype=np.float64))
        self.tokens_per_epoch, self.threads = round(self._length), threads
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

    def store(self, contents: Contents) -> None:
        contents.tensors["word_counts"] = self._state.word_counts
        contents.values["n_updates"] = self._state.n_updates
        self._state.priors.store(contents)

    def restore(self, contents: Contents) -> None:
        state = self._state
        state.word_counts[:] = contents.tensor("word_counts", np.float32, *state.word_counts.shape)
        state.n_updates = contents.count("n_updates")
        state.priors = Priors.from_contents(contents, len(state.priors.alpha))

    def result(self, epoch: int, *, is_last: bool) -> tuple[OnlineState, Floats]:
        counts = np.zeros((self._matrix.shape[0], len(self._state.priors.alpha)), np.float32)

        def count_topics() -> Step[None]:
            factors, _, _ = yield from self._state.weighed(self._matrix)
            yield from factors.fit_documents(self._state.priors.alpha)
            counts[:] = factors.documents.counts

        with Workers(self.threads) as workers:
            for stage in count_topics() if self._matrix.nnz else ():
                workers.run(stage or ())
        return self._state, counts

    def _update(self, minibatch: Any) -> Step[None]:
        if not minibatch.nnz:
            return
        state, schedule, alpha = self._state, self._schedule, self._state.priors.alpha
        factors, present, of_words = yield from state.weighed(minibatch)
        of_documents, log_shares = yield from factors.fit_documents(alpha)
        yield from factors.words.count_topics(factors.documents)
        self._bound += of_words + of_documents

        rate = (schedule.offset + state.n_updates) ** -schedule.decay
        scale = (schedule.total_documents or state.n_documents) / minibatch.shape[0]
        state.word_counts *= np.float32(1 - rate)
        state.word_counts[present] += np.float32(rate * scale) * factors.words.counts
        if schedule.learn_priors:
            # The evidence is blended, not the estimates: that of a few documents is far too high.
            blend = (1 - rate) * expected_log_shares(alpha) + rate * log_shares
            state.priors = Priors(likeliest_alpha(alpha, blend), state.priors.eta)
        state.n_updates += 1


def _weigh_words(factors: Factors, eta: float, sums: Doubles, *, whole: bool) -> Step[float]:
    """`sums` are those of each topic's counts and priors, over the whole vocabulary."""
    from scipy.special import digamma

    kernel = factors.words.kernel(factors.documents, np.full(len(sums), eta))
    normalisers = padded_vector(digamma(sums))
    return factors.words.each(
        lambda run: kernel.weigh_words(run.start, run.stop, normalisers, whole)
    )


def _divergence_terms(counts: Doubles, prior: float) -> float:
    """As in csrc/kernels/dirichlet.inc."""
    from scipy.special import digamma, gammaln

    return float(
        (gammaln(counts + prior) - gammaln(prior) - counts * digamma(counts + prior)).sum()
    )
