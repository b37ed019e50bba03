"""LDA within a worker: sweeps over its documents, and then the changes to the words' counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..basics.arrays import Array, TopicIds
from ..corpus import Corpus, Vocabulary
from ..corpus.corpus import corpus_of, encoded_of, origin_of
from ..corpus.selection import select_words
from ..corpus.vocabulary import counts_of, find_keys, with_counts
from ..runtime.random import random_stream
from ..topics.gibbs.job import START_STREAM, GibbsJob, Settings
from ..topics.gibbs.likelihood import CountStatistics, Histogram
from ..topics.gibbs.seeds import Seeds
from ..topics.gibbs.start import random_topics
from ..topics.priors import Priors
from ..training.run import Stage

Update = tuple[Array, Array, Array]
"""The arrays of a CSR matrix of changes: a shard's words by topics."""

_WORKER_STREAM = 100
_REDRAWING_SWEEPS = 30


@dataclass(frozen=True)
class SweepRequest:
    priors: Priors
    sweep: int | None
    """The number of its random stream; or None, to report the start."""


@dataclass(frozen=True, eq=False)
class LdaStart:
    """All that a worker needs besides its documents."""

    vocabulary: Vocabulary
    seeds: Seeds
    settings: Settings
    priors: Priors
    n_workers: int
    reached: Any = None
    """The words' counts of an interrupted run, from which the tokens' topics are drawn again."""

    def __call__(self, corpus: Corpus, number: int) -> "LdaLearner":
        return LdaLearner(self, corpus, number)


class LdaLearner:
    """Its table of words by topics holds everyone's tokens. Shard s has the words s, s + N, ..."""

    def __init__(self, start: LdaStart, corpus: Corpus, number: int) -> None:
        self._n_shards, self._n_topics = start.n_workers, len(start.priors.alpha)
        self._reached = start.reached
        ids = find_keys(start.vocabulary, corpus.vocabulary)
        own = np.zeros(len(start.vocabulary), np.int64)
        own[ids[ids >= 0]] = counts_of(corpus.vocabulary)[ids >= 0]
        kept = select_words(encoded_of(corpus), ids, with_counts(start.vocabulary, own))
        self._corpus = corpus_of(kept, origin_of(corpus))

        seed = random_stream(start.settings.seed, _WORKER_STREAM, number)
        topics = random_topics(kept, self._n_topics, random_stream(seed, START_STREAM))
        start.seeds.assign(kept.tokens, topics)
        settings = replace(start.settings, seed=seed)
        room = counts_of(start.vocabulary) + start.seeds.by_word(len(own))
        self._job = GibbsJob(kept, topics, start.priors, start.seeds, settings, foreign=room)
        self._known = start.seeds.to_csr(len(own), self._n_topics)
        """The counts that all workers have been told of."""
        self._shard = self._known[number :: self._n_shards]

    def take(self, merged: Sequence[Update]) -> None:
        from scipy import sparse

        stacked = sparse.vstack([self._matrix(update) for update in merged], format="csr")
        words = np.arange(stacked.shape[0])
        firsts = np.cumsum([0, *(len(offsets) - 1 for _, _, offsets in merged)])
        changes = stacked[firsts[words % self._n_shards] + words // self._n_shards]
        self._job.add_word_counts(changes - self._own)
        self._known = self._known + changes

    def stages(self, request: SweepRequest) -> Iterator[Stage]:
        self._job.bind_kernel(request.priors)
        if request.sweep is not None:
            yield from self._job.stages(request.sweep)
        elif self._reached is not None:
            self._job.add_word_counts(self._reached)
            for sweep in range(_REDRAWING_SWEEPS):
                yield from self._job.stages(sweep)
            self._job.add_word_counts(-self._reached)

    def changes(self) -> tuple[list[Update], tuple[int, CountStatistics]]:
        self._own = self._job.word_counts() - self._known
        updates = [
            _as_update(self._own[shard :: self._n_shards]) for shard in range(self._n_shards)
        ]
        return updates, (self._corpus.n_tokens, self._job.document_statistics())

    def merge(self, updates: Sequence[Update]) -> tuple[Update, tuple[Histogram, Array]]:
        first, *others = map(self._matrix, updates)
        changes = sum(others, first)
        self._shard = shard = self._shard + changes
        totals = np.bincount(shard.indices, shard.data, self._n_topics).astype(np.int64)
        return _as_update(changes), (Histogram.of(shard.data), totals)

    def shard(self) -> Any:
        return self._shard

    def documents(self) -> tuple[Corpus, TopicIds]:
        return self._corpus, self._job.assignments()

    def _matrix(self, update: Update) -> Any:
        from scipy import sparse

        return sparse.csr_matrix(update, (len(update[2]) - 1, self._n_topics))


def _as_update(matrix: Any) -> Update:
    return matrix.data, matrix.indices.astype(np.uint16), matrix.indptr
