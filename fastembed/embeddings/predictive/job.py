"""A run of the word2vec kernel on threads: ranges, rates and rounds."""

import math
from collections.abc import Iterator

import numpy as np

from ..._native.word2vec import Matrix, WordLists, combine
from ...basics.arrays import Ids, Longs, assign, padded_matrix, slices
from ...basics.errors import InputError
from ...corpus import Corpus
from ...corpus.spool import unload
from ...corpus.vocabulary import counts_of
from ...runtime.machine import current_isa, require_memory
from ...runtime.random import random_stream
from ...runtime.threads import Task
from ...storage import Contents
from ...training.run import Job, Stage
from .divergence import DivergenceCheck
from .kernels import Frozen, Kernels
from .network import Network
from .rates import rate_factors
from .settings import EPOCH_STREAM, ORDER_STREAM, Settings
from .weights import Weights
from .workload import count_hot_rows, replica_bytes, share_out, turn_size, use_rates

_RANGES_BETWEEN_SAVE_POINTS = 256  # for each thread; about half a minute
_COMBINE_PARTS = 4  # for each thread, since the first rows are the most work


class Word2VecJob(Job):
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
        """`rows` has the row of each of the corpus's words, or -1."""
        self.tokens_per_epoch = corpus.n_tokens
        self._corpus, self._rows, self._weights, self._settings = corpus, rows, weights, settings
        self._kernels = Kernels(weights, settings, frozen)
        self._check = DivergenceCheck(weights, settings)
        self._step, self._loss, self._predictions = 0, 0.0, 0  # of the current epoch

        counts, known = counts_of(corpus.vocabulary), rows >= 0
        counts = np.bincount(rows[known], counts[known], len(weights.vocabulary))
        shares = counts * self._kernels.keep / corpus.n_tokens  # that pass subsampling
        learned = counts_of(weights.vocabulary) * self._kernels.keep  # in earlier runs too
        self._factors = rate_factors(weights, learned, settings)
        rates = use_rates(weights, shares)
        self._turn = turn_size(corpus, weights, settings, shares, self._factors.get("inputs"))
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

    def take_tally(self) -> tuple[float, int]:
        """The loss and the number of predictions, since they were last taken."""
        tally = self._loss, self._predictions
        self._step, self._loss, self._predictions = 0, 0.0, 0
        return tally

    def store(self, contents: Contents) -> None:
        contents.tensors.update(self._weights.matrices)
        contents.values["tally"] = (
            self._step,
            self._loss,
            self._predictions,
            self._check.has_learned,
        )

    def restore(self, contents: Contents) -> None:
        step, loss, predictions, has_learned = contents.values["tally"]
        if not 0 <= step < self.tokens_per_epoch:
            raise InputError(
                f"it stopped at token {step}, but the corpus has {self.tokens_per_epoch:,}"
            )
        self._step, self._loss, self._predictions = int(step), float(loss), int(predictions)
        self._check.has_learned = bool(has_learned)
        for name, matrix in self._weights.matrices.items():
            assign(matrix, contents.tensor(name, np.float32, *matrix.shape))

    def result(self, epoch: int, *, is_last: bool) -> Network:
        if is_last:
            self._check.warn_if_poor()
        return self._weights.network(release=is_last)

    def _rate_in(self, epoch: int) -> tuple[float, float]:
        """The learning rate at its start, and what each token adds to that."""
        settings, n_tokens = self._settings, self.tokens_per_epoch
        step = -settings.fall / (len(settings.epochs) * n_tokens)
        return settings.learning_rate + step * (epoch - settings.epochs.start) * n_tokens, step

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
