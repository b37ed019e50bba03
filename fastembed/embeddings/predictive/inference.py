"""Fits vectors for new documents, with all else frozen."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..._native.word2vec import RUN, Matrix
from ...basics.arrays import Floats, padded_matrix, padded_width, row_runs, squeeze_padding
from ...basics.errors import InputError
from ...corpus.matching import Matched
from ...corpus.selection import document_runs
from ...runtime.machine import require_result_memory, usable_cpus
from ...runtime.progress import progress_bar
from ...runtime.random import random_stream
from ...runtime.threads import Task, Workers
from ..options import EPOCHS, FINAL_RATE, RATE
from .kernels import Frozen, Kernels
from .network import Network
from .settings import EPOCH_STREAM, Settings, require_falling_rate
from .weights import Weights

_RUN_TOKENS = 2**12  # few enough that their rows stay in the cache from one epoch to the next
_BRIEF_TOKENS = 2**18  # over all epochs: done long before a progress bar would show
_EPOCHS = EPOCHS.or_none()

Schedule = tuple[tuple[int, float, float], ...]
"""For each epoch its random stream, its first rate and the change of that."""


def schedule_of(
    settings: Settings,
    epochs: int | None = None,
    rate: float | None = None,
    final_rate: float | None = None,
) -> Schedule:
    """What is None is as in the settings."""
    _EPOCHS.check("epochs", epochs)
    RATE.check("learning_rate", rate)
    FINAL_RATE.check("final_learning_rate", final_rate)
    return _schedule(settings, epochs, rate, final_rate)


@lru_cache(maxsize=8)  # since making one takes longer than a short document does
def _schedule(
    settings: Settings, epochs: int | None, rate: float | None, final_rate: float | None
) -> Schedule:
    start, count = float(rate or settings.learning_rate), epochs or len(settings.epochs)
    require_falling_rate(start, final_rate)
    final = settings.final_rate if final_rate is None else float(final_rate)
    settings = replace(settings, learning_rate=start, final_rate=final and min(final, start))
    change = -settings.fall / count
    return tuple(
        (random_stream(settings.seed, EPOCH_STREAM, epoch), start + epoch * change, change)
        for epoch in range(count)
    )


class Inference:
    """Changes no state, so threads may share one."""

    def __init__(self, network: Network, settings: Settings) -> None:
        if network.shape.combination == "each":  # where frozen words would only waste time
            settings = replace(settings, window=0, fixed_window=True)
        self._size = network.shape.vector_size
        weights = Weights(network.shape, network.vectors.vocabulary, network)
        weights.initialise(0, threads=1)
        everything = Frozen(np.ones(len(weights.matrices["inputs"]), np.uint8), outputs=True)
        self._kernels = Kernels(weights, settings, everything)
        self._matrices = {name: Matrix(matrix) for name, matrix in weights.matrices.items()}
        self._epochs = schedule_of(settings)

    def infer(
        self,
        documents: Matched,
        threads: int | None,
        progress: bool | None,
        epochs: Schedule | None = None,
    ) -> Floats:
        """Every document meets the same random numbers, so its vector depends on it alone."""
        epochs = epochs or self._epochs
        require_result_memory(len(documents), padded_width(self._size))
        vectors: Floats = padded_matrix(len(documents), self._size)
        for rows in row_runs(vectors):
            vectors[rows] = 0
        windows = self._kernels.windows(documents, documents.rows)
        matrices = self._matrices | {"documents": Matrix(vectors)}
        # The kernel makes room for a turn's tokens in every epoch. This one still holds them all.
        turn = min(RUN, 1 << len(documents.tokens).bit_length())
        kernel = self._kernels.make(windows, matrices, turn)

        def task(run: slice) -> Task:
            n_tokens = int(documents.offsets[run.stop] - documents.offsets[run.start])
            for epoch in epochs:
                kernel.infer(run.start, run.stop, *epoch)
                yield n_tokens

        runs = list(document_runs(documents.offsets, _RUN_TOKENS))
        total = len(documents.tokens) * len(epochs)
        if len(runs) == 1 and total <= _BRIEF_TOKENS:
            sum(task(runs[0]))
        else:
            with (
                progress_bar(progress, "inferring", total, delay=1) as bar,
                Workers(int(threads or usable_cpus())) as workers,
            ):
                workers.run(map(task, runs), bar.advance)
        if not np.isfinite(vectors).all():
            raise InputError("inference diverged; train with a lower learning_rate")
        return squeeze_padding(vectors, self._size)
