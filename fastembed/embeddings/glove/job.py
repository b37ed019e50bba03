"""A GloVe run on threads.

An epoch takes short stretches of the bins in a random order. Within a bin the frequent side of the
pairs has few distinct rows, which stay in the cache and which threads on other bins seldom touch.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..._native.glove import train_pairs
from ...basics.arrays import (
    LINE_FLOATS,
    Floats,
    Ids,
    assign,
    copy_of,
    offsets_of,
    padded_matrix,
    padded_width,
    row_runs,
    slices,
)
from ...corpus.spool import unload
from ...runtime.machine import current_isa
from ...runtime.random import random_stream
from ...runtime.threads import Task
from ...storage import Contents
from ...training.run import Job, Stage, diverged, warn_if_rate_is_too_high
from ..options import MOST_USEFUL_RATE

_WEIGHTS_STREAM, _ORDER_STREAM = 0, 1
_STRETCHES = 4096  # in an epoch, within the bounds below
_MIN_STRETCH, _MAX_STRETCH_FLOATS = 64, 2**22


@dataclass(frozen=True)
class Settings:
    vector_size: int
    learning_rate: float
    x_max: float
    exponent: float
    seed: int


def row_floats(size: int) -> int:
    """See csrc/kernels/glove.h."""
    return 4 * padded_width(size) + LINE_FLOATS


def initial_rows(n_words: int, size: int, seed: int) -> Floats:
    stride = padded_width(size)
    rows: Floats = padded_matrix(n_words, row_floats(size))
    assign(
        rows,
        np.repeat(np.array([0, 1, 0, 1], np.float32), [2 * stride, 2 * stride, 2, LINE_FLOATS - 2]),
    )
    generator = np.random.default_rng(random_stream(seed, _WEIGHTS_STREAM))
    for block in slices(n_words, 2**19 // size):
        for first in (0, stride):
            vectors = rows[block, first : first + size]
            vectors[:] = (generator.random(vectors.shape, np.float32) - 0.5) / size
    return rows


def _count_cells(pairs: Ids) -> int:
    """A pair stands for two cells of the symmetric matrix, unless it lies on the diagonal."""
    count = len(pairs) + int(np.count_nonzero(pairs[:, 0] != pairs[:, 1]))
    unload(pairs)
    return count


class GloveJob(Job):
    def __init__(
        self, bins: list[Ids], n_words: int, n_tokens: int, settings: Settings, threads: int
    ) -> None:
        self.tokens_per_epoch, self.threads, self._settings = n_tokens, threads, settings
        self._rows = initial_rows(n_words, settings.vector_size, settings.seed)
        n_pairs = sum(map(len, bins))
        size = min(n_pairs // _STRETCHES, _MAX_STRETCH_FLOATS // padded_width(settings.vector_size))
        size = max(size, _MIN_STRETCH)
        self._stretches = [pairs[span] for pairs in bins for span in slices(len(pairs), size)]
        self._n_cells = sum(map(_count_cells, self._stretches))
        # Progress is told in tokens, of which each stretch stands for its share.
        ends = offsets_of(np.array(list(map(len, self._stretches)))).tolist()
        self._tokens = np.diff([end * n_tokens // n_pairs for end in ends]).tolist()
        self._losses: list[float] = []

    def stages(self, epoch: int) -> Iterator[Stage]:
        settings, isa = self._settings, current_isa()
        fit = settings.learning_rate, math.log(settings.x_max), settings.exponent

        def task(number: int) -> Task:
            pairs = self._stretches[number]
            self._losses.append(train_pairs(isa, self._rows, settings.vector_size, pairs, *fit))
            unload(pairs)
            yield self._tokens[number]

        self._losses.clear()
        generator = np.random.default_rng(random_stream(settings.seed, _ORDER_STREAM, epoch))
        yield map(task, generator.permutation(len(self._stretches)))

    def finish(self, epoch: int) -> float:
        loss = math.fsum(self._losses) / self._n_cells
        total = sum(self._rows[run].sum(dtype=np.float64) for run in row_runs(self._rows))
        if not (math.isfinite(loss) and math.isfinite(total)):
            raise diverged(epoch, self._settings.learning_rate)
        return loss

    def store(self, contents: Contents) -> None:
        contents.tensors["rows"] = self._rows

    def restore(self, contents: Contents) -> None:
        assign(self._rows, contents.tensor("rows", np.float32, *self._rows.shape))

    def result(self, epoch: int, *, is_last: bool) -> Floats:
        """The sum of each word's two vectors."""
        if is_last:
            warn_if_rate_is_too_high(self._settings.learning_rate, MOST_USEFUL_RATE)
        size = self._settings.vector_size
        vectors = copy_of(self._rows[:, :size])
        for run in row_runs(vectors):
            vectors[run] += self._rows[run, padded_width(size) :][:, :size]
        return vectors
