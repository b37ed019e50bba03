"""A run of pLSI's expectation-maximisation on threads."""

from collections.abc import Iterator

import numpy as np

from ..._native.em import LEAST_WEIGHT
from ...basics.arrays import Doubles, Floats, assign, copy_of, row_runs
from ...storage import Contents
from ...training.run import Job, Stage
from .expectation import Factors, Step


class PlsiJob(Job):
    """A document's weights are p(topic | document), and a word's are p(word | topic)."""

    def __init__(self, factors: Factors, stream: int, threads: int, smoothing: float = 0) -> None:
        """`smoothing` is added to each count of a word."""
        self._factors, self._documents, self._words = factors, factors.documents, factors.words
        self.tokens_per_epoch, self.threads = self._documents.n_tokens, threads
        self._stream, self._smoothing = stream, smoothing
        self._log_likelihood = 0.0

    def stages(self, epoch: int) -> Iterator[Stage]:
        documents, words = self._documents, self._words
        if epoch == 0:
            yield from self._start()
        # The documents' counts for this pass came with the likelihood of the last.
        yield from words.count_topics(documents)
        yield from self._normalise()
        self._log_likelihood = yield from documents.count_topics(words, covers_tokens=True)

    def finish(self, epoch: int) -> float:
        return float(-self._log_likelihood / self._documents.lengths.sum())

    def store(self, contents: Contents) -> None:
        self._factors.store(contents)

    def restore(self, contents: Contents) -> None:
        self._factors.restore(contents)

    def result(self, epoch: int, *, is_last: bool) -> tuple[Floats, Floats]:
        """The counts of documents and of words by topics."""
        documents = self._documents
        counts = documents.weights if is_last else copy_of(documents.weights)
        for rows in row_runs(counts):  # not `documents.counts`, which are a pass ahead
            counts[rows] *= documents.lengths[rows, None]
        return counts, self._words.counts

    def _start(self) -> Step[None]:
        """Topics start as noise on the words' frequencies, and documents as even mixtures."""
        documents, words = self._documents, self._words
        generator = np.random.default_rng(self._stream)
        for rows in row_runs(words.counts):
            noise = generator.random(words.counts[rows].shape, np.float32)
            words.counts[rows] = (noise + 0.01) * words.lengths[rows, None]
        assign(documents.counts, documents.lengths[:, None] / documents.n_topics)
        yield from self._normalise()
        yield from documents.count_topics(words)

    def _normalise(self) -> Step[None]:
        documents, words, eta = self._documents, self._words, self._smoothing
        totals = (yield from words.totals()) + eta * len(words.lengths)
        lengths = documents.lengths[:, None]
        yield from words.each(
            lambda run: _divide(words.counts[run] + eta, totals, words.weights[run])
        )
        yield from documents.each(
            lambda run: _divide(documents.counts[run], lengths[run], documents.weights[run])
        )


def _divide(counts: Floats, totals: Doubles, weights: Floats) -> None:
    divisors = totals.clip(min=np.finfo(np.float32).tiny).astype(np.float32)
    np.maximum(counts / divisors, LEAST_WEIGHT, out=weights)
