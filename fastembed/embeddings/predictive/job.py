"""A run of the word2vec kernel on threads: ranges, rates and rounds."""

import math
from collections.abc import Iterator

import numpy as np

from ..._native.word2vec import Matrix, WordLists, combine
from ...basics.arrays import Ids, Longs, padded_matrix, slices
from ...corpus import Corpus
from ...corpus.spool import unload
from ...runtime.machine import current_isa, require_memory
from ...runtime.random import random_stream
from ...runtime.threads import Task
from ...training.run import Job, Stage
from .kernels import Frozen
from .run import EPOCH_STREAM, ORDER_STREAM, PredictiveRun
from .settings import Settings
from .weights import Weights
from .workload import count_hot_rows, replica_bytes, share_out, turn_size, use_rates

_RANGES_BETWEEN_SAVE_POINTS = 256  # for each thread; about half a minute
_COMBINE_PARTS = 4  # for each thread, since the first rows are the most work


class Word2VecJob(PredictiveRun, Job):
    def __init__(
        self,
        corpus: Corpus,
        rows: Longs,
        weights: Weights,
        settings: Settings,
        frozen: Frozen,
        threads: int,
        tags: tuple[Ids, Longs] | None = None,
    ) -> None:
        super().__init__(corpus, rows, weights, settings, frozen)
        rates = use_rates(weights, self._shares)
        self._turn = turn_size(corpus, weights, settings, self._shares, self._factors.get("inputs"))
        self._tags = tags and WordLists(*tags)
        n_tags = np.average(np.diff(tags[1]), weights=np.diff(corpus.offsets)) if tags else 1
        threads, self._range_size = share_out(corpus, weights, settings, rates, threads, n_tags)
        self.threads = threads
        self._in_rounds = settings.deterministic and threads > 1
        if self._in_rounds:
            require_memory(
                threads * replica_bytes(weights, settings, rates, self._range_size),
                f"deterministic training on {threads} threads",
                "use fewer threads",
            )
            self._matrices = [self._replicas() for _ in range(threads)]
            self._stage_size = self._range_size * threads
        else:
            n_hot = count_hot_rows(weights, rates, self._range_size) if threads > 1 else {}
            self._matrices = [
                {
                    name: Matrix(matrix, n_hot.get(name, 0), rate_factors=self._factors.get(name))
                    for name, matrix in weights.matrices.items()
                }
            ]
            self._stage_size = self._range_size * threads * _RANGES_BETWEEN_SAVE_POINTS

    def stages(self, epoch: int) -> Iterator[Stage]:
        return self.stretch(epoch, self._step, self.tokens_per_epoch)

    def stretch(self, epoch: int, start: int, limit: int) -> Iterator[Stage]:
        """The stages for a part of an epoch's tokens."""
        self._step, (rate, step) = start, self._rate_in(epoch)
        stream = random_stream(self._settings.seed, EPOCH_STREAM, epoch)
        windows = self._kernels.windows(self._corpus, self._rows, self._order(epoch))
        kernels = [self._kernels.make(windows, m, self._turn, self._tags) for m in self._matrices]
        tallies: list[tuple[float, int]] = []

        def task(number: int, begin: int) -> Task:
            end = min(begin + self._range_size, limit)
            tallies.append(kernels[number % len(kernels)].train(begin, end, stream, rate, step))
            if number % self.threads == 0:  # which interrupts every other core
                unload(self._corpus.tokens)
            yield end - begin

        while self._step < limit:
            stop = min(self._step + self._stage_size, limit)
            yield (task(*work) for work in enumerate(range(self._step, stop, self._range_size)))
            if self._in_rounds:
                yield self._combine_replicas()
            self._loss += math.fsum(loss for loss, _ in tallies)  # exact, so in any order
            self._predictions += sum(predictions for _, predictions in tallies)
            self._step = stop
            tallies.clear()
            if stop < limit:
                yield None

    def finish(self, epoch: int) -> float:
        return self._check.mean_loss(epoch, *self.take_tally())

    def _order(self, epoch: int) -> Longs | None:
        if not self._settings.shuffle:
            return None
        stream = random_stream(self._settings.seed, ORDER_STREAM, epoch)
        return np.random.default_rng(stream).permutation(len(self._corpus))

    def _replicas(self) -> dict[str, Matrix]:
        """Copies fill from the front, so memory is taken only for the rows that one round uses."""
        return {
            name: Matrix(
                m,
                0,
                padded_matrix(len(m) + 1, m.shape[1]),
                np.zeros(len(m), np.int32),
                self._factors.get(name),
            )
            for name, m in self._weights.matrices.items()
        }

    def _combine_replicas(self) -> Iterator[Task]:
        isa, n_parts = current_isa(), _COMBINE_PARTS * len(self._matrices)

        def task(name: str, rows: slice) -> Task:
            combine(isa, [replica[name] for replica in self._matrices], rows.start, rows.stop)
            yield 0

        for name, matrix in self._weights.matrices.items():
            yield from (task(name, rows) for rows in slices(len(matrix), len(matrix) // n_parts))
