"""Fits vectors for new documents, with all else frozen."""

from dataclasses import replace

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
from .kernels import Frozen, Kernels
from .network import Network
from .run import EPOCH_STREAM
from .settings import Settings
from .weights import Weights

_RUN_TOKENS = 2**12  # few enough that their rows stay in the cache from one epoch to the next
_BRIEF_TOKENS = 2**18  # over all epochs: done long before a progress bar would show


_Epochs = list[tuple[int, float, float]]


def epochs_of(settings: Settings) -> _Epochs:
    """For each, its random stream, its first rate and the change of that."""
    change = -settings.fall / len(settings.epochs)
    return [
        (
            random_stream(settings.seed, EPOCH_STREAM, epoch),
            settings.learning_rate + number * change,
            change,
        )
        for number, epoch in enumerate(settings.epochs)
    ]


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
        self._epochs = epochs_of(settings)

    def infer(
        self,
        documents: Matched,
        threads: int | None,
        progress: bool | None,
        epochs: _Epochs | None = None,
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
