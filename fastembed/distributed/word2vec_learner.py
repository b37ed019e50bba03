"""Word2vec within a worker: a stretch of its documents, and then the rows that have changed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from .._native.word2vec import Matrix, combine
from ..basics.arrays import LINE_FLOATS, Floats, Ids, padded_matrix
from ..corpus import Corpus, Vocabulary
from ..corpus.vocabulary import find_keys
from ..embeddings.predictive.job import Word2VecJob
from ..embeddings.predictive.kernels import Frozen
from ..embeddings.predictive.settings import Settings, Shape
from ..embeddings.predictive.weights import Weights
from ..runtime.machine import current_isa
from ..training.run import Stage
from .worker import worker_stream

Rows = tuple[Ids, Floats]
"""Positions within a shard, and the rows there."""
Combiner = Callable[[Floats, Sequence[Rows]], None]
"""Models use `weigh_each_row`, and the benchmark compares it with others."""


def weigh_each_row(shard: Floats, versions: Sequence[Rows]) -> None:
    """Sums a row's changes where they differ, and averages where they agree (combine.inc)."""
    replicas = []
    for positions, rows in versions:
        copies = padded_matrix(len(shard) + 1, shard.shape[1])
        slots = np.zeros(len(shard), np.int32)
        copies[1 : len(rows) + 1], slots[positions] = rows, np.arange(1, len(rows) + 1)
        replicas.append(Matrix(shard, 0, copies, slots))
    combine(current_isa(), replicas, 0, len(shard))


@dataclass(frozen=True, eq=False)
class Word2VecStart:
    """All that a worker needs besides its documents."""

    shape: Shape
    vocabulary: Vocabulary
    matrices: dict[str, Floats]
    settings: Settings
    frozen: Frozen
    n_workers: int
    rounds_per_epoch: int
    threads: int
    combiner: Combiner

    def __call__(self, corpus: Corpus, number: int) -> "Word2VecLearner":
        return Word2VecLearner(self, corpus, number)


class Word2VecLearner:
    """Shard s has the rows s, s + N, s + 2N and so on, and so its share of the frequent words."""

    def __init__(self, start: Word2VecStart, corpus: Corpus, number: int) -> None:
        weights, self._n_shards = Weights(start.shape, start.vocabulary), start.n_workers
        self._matrices, self._shard = weights.matrices, {}
        for name, matrix in start.matrices.items():
            self._matrices[name][:] = matrix
            self._shard[name] = matrix[number :: start.n_workers].copy()
        self._note_heads()
        self._combiner, self._per_epoch = start.combiner, start.rounds_per_epoch
        self._n_tokens, self._tally, self._job = corpus.n_tokens, (0, 0.0, 0), None
        if corpus.n_tokens:
            seed = worker_stream(start.settings.seed, number)
            settings = replace(start.settings, seed=seed, is_partial=True)
            rows = find_keys(start.vocabulary, corpus.vocabulary)
            self._job = Word2VecJob(corpus, rows, weights, settings, start.frozen, start.threads)

    def take(self, merged: Sequence[dict[str, Rows]]) -> None:
        for number, update in enumerate(merged):
            for name, (positions, rows) in update.items():
                self._matrices[name][number :: self._n_shards][positions] = rows
        self._note_heads()

    def stages(self, request: int) -> Iterator[Stage]:
        if self._job:
            epoch, part = divmod(request, self._per_epoch)
            begin, end = (self._n_tokens * n // self._per_epoch for n in (part, part + 1))
            yield from self._job.stretch(epoch, begin, end)
            self._tally = end - begin, *self._job.take_tally()

    def changes(self) -> tuple[list[dict[str, Rows]], tuple[int, float, int]]:
        updates: list[dict[str, Rows]] = [{} for _ in range(self._n_shards)]
        for name, matrix in self._matrices.items():
            changed = np.flatnonzero((matrix[:, :LINE_FLOATS] != self._heads[name]).any(axis=1))
            positions, shards = np.divmod(changed, self._n_shards)
            for number, update in enumerate(updates):
                own = shards == number
                update[name] = positions[own].astype(np.int32), matrix.take(changed[own], axis=0)
        return updates, self._tally

    def merge(self, updates: Sequence[dict[str, Rows]]) -> tuple[dict[str, Rows], None]:
        merged = {}
        for name, shard in self._shard.items():
            versions, touched = [update[name] for update in updates], np.zeros(len(shard), bool)
            for positions, _ in versions:
                touched[positions] = True
            if len(positions := np.flatnonzero(touched).astype(np.int32)):
                self._combiner(shard, versions)
            merged[name] = positions, shard.take(positions, axis=0)
        return merged, None

    def shard(self) -> dict[str, Floats]:
        return self._shard

    def _note_heads(self) -> None:
        """An update moves all of a row, so its first cache line tells whether there was one."""
        self._heads = {name: m[:, :LINE_FLOATS].copy() for name, m in self._matrices.items()}
