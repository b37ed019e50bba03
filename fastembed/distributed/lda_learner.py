"""LDA within a worker: sweeps over its documents, and then the changes to the words' counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._arrays import Array, TopicIds
from .._training import Stage, random_stream
from ..corpus import Corpus, Vocabulary
from ..corpus.selection import counts_of, select_words, with_counts
from ..topics.evidence import Evidence, Histogram
from ..topics.gibbs_job import START_STREAM, GibbsJob, Settings
from ..topics.priors import Priors
from ..topics.seeds import Seeds
from ..topics.start import random_topics

Parcel = tuple[Array, Array, Array]
"""The arrays of a CSR matrix of changes: a shard's words by topics."""

_WORKER_STREAM = 100
_REDRAWING_SWEEPS = 30


@dataclass(frozen=True)
class Order:
    priors: Priors
    sweep: int | None
    """The number of its random stream; or None, to report the start."""


@dataclass(frozen=True, eq=False)
class LdaPlan:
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

    def __init__(self, plan: LdaPlan, corpus: Corpus, number: int) -> None:
        self._n_shards, self._n_topics = plan.n_workers, len(plan.priors.alpha)
        self._reached = plan.reached
        ids = plan.vocabulary._find(corpus.vocabulary)
        own = np.zeros(len(plan.vocabulary), np.int64)
        own[ids[ids >= 0]] = counts_of(corpus.vocabulary)[ids >= 0]
        kept = select_words(corpus._encoded, ids, with_counts(plan.vocabulary, own))
        self._corpus = Corpus._of(kept, corpus._origin)

        seed = random_stream(plan.settings.seed, _WORKER_STREAM, number)
        start = random_topics(kept, self._n_topics, random_stream(seed, START_STREAM))
        plan.seeds.plant(kept.tokens, start)
        settings = replace(plan.settings, seed=seed)
        room = counts_of(plan.vocabulary) + plan.seeds.by_word(len(own))
        self._job = GibbsJob(kept, start, plan.priors, plan.seeds, settings, foreign=room)
        self._known = plan.seeds.to_csr(len(own), self._n_topics)
        """The counts that all workers have been told of."""
        self._shard = self._known[number :: self._n_shards]

    def take(self, merged: Sequence[Parcel]) -> None:
        from scipy import sparse

        stacked = sparse.vstack([self._matrix(parcel) for parcel in merged], format="csr")
        words = np.arange(stacked.shape[0])
        firsts = np.cumsum([0, *(len(offsets) - 1 for _, _, offsets in merged)])
        changes = stacked[firsts[words % self._n_shards] + words // self._n_shards]
        self._job.add_word_counts(changes - self._own)
        self._known = self._known + changes

    def stages(self, order: Order) -> Iterator[Stage]:
        self._job.bind_kernel(order.priors)
        if order.sweep is not None:
            yield from self._job.stages(order.sweep)
        elif self._reached is not None:
            self._job.add_word_counts(self._reached)
            for sweep in range(_REDRAWING_SWEEPS):
                yield from self._job.stages(sweep)
            self._job.add_word_counts(-self._reached)

    def changes(self) -> tuple[list[Parcel], tuple[int, Evidence]]:
        self._own = self._job.word_counts() - self._known
        parcels = [_parcel(self._own[shard :: self._n_shards]) for shard in range(self._n_shards)]
        return parcels, (self._corpus.n_tokens, self._job.document_evidence())

    def merge(self, parcels: Sequence[Parcel]) -> tuple[Parcel, tuple[Histogram, Array]]:
        first, *others = map(self._matrix, parcels)
        changes = sum(others, first)
        self._shard = shard = self._shard + changes
        totals = np.bincount(shard.indices, shard.data, self._n_topics).astype(np.int64)
        return _parcel(changes), (Histogram.of(shard.data), totals)

    def shard(self) -> Any:
        return self._shard

    def documents(self) -> tuple[Corpus, TopicIds]:
        return self._corpus, self._job.assignments()

    def _matrix(self, parcel: Parcel) -> Any:
        from scipy import sparse

        return sparse.csr_matrix(parcel, (len(parcel[2]) - 1, self._n_topics))


def _parcel(matrix: Any) -> Parcel:
    return matrix.data, matrix.indices.astype(np.uint16), matrix.indptr
