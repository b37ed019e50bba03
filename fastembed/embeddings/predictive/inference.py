"""Fits vectors for new documents, with all else frozen."""

from dataclasses import replace

import numpy as np

from ..._native.word2vec import Matrix
from ...basics.arrays import Floats, assign, padded_matrix, padded_width, squeeze_padding
from ...basics.errors import InputError
from ...corpus import Corpus
from ...corpus.selection import document_runs
from ...corpus.vocabulary import find_keys
from ...runtime.machine import require_result_memory
from ...runtime.progress import progress_bar
from ...runtime.random import random_stream
from ...runtime.threads import Task, Workers
from .job import EPOCH_STREAM, FINAL_RATE_SHARE
from .kernels import Frozen, Kernels
from .network import Network
from .settings import Settings
from .weights import Weights

_RUN_TOKENS = 2**12  # few enough that their rows stay in the cache from one epoch to the next


class Inference:
    """Changes no state, so threads may share one."""

    def __init__(self, network: Network, settings: Settings) -> None:
        if network.shape.combination == "each":  # where frozen words would only waste time
            settings = replace(settings, window=0, fixed_window=True)
        self._vocabulary, self._settings = network.vectors.vocabulary, settings
        self._size = network.shape.vector_size
        weights = Weights(network.shape, self._vocabulary, network)
        weights.initialise(0, threads=1)
        everything = Frozen(np.ones(len(weights.matrices["inputs"]), np.uint8), outputs=True)
        self._kernels = Kernels(weights, settings, everything)
        self._matrices = {name: Matrix(matrix) for name, matrix in weights.matrices.items()}

    def infer(self, corpus: Corpus, threads: int, progress: bool | None) -> Floats:
        """Every document meets the same random numbers, so its vector depends on it alone."""
        settings, n_epochs = self._settings, len(self._settings.epochs)
        require_result_memory(len(corpus), padded_width(self._size))
        vectors: Floats = padded_matrix(len(corpus), self._size)
        assign(vectors, 0)
        windows = self._kernels.windows(corpus, find_keys(self._vocabulary, corpus.vocabulary))
        kernel = self._kernels.make(windows, self._matrices | {"documents": Matrix(vectors)})
        streams = [random_stream(settings.seed, EPOCH_STREAM, epoch) for epoch in settings.epochs]
        change = -settings.learning_rate * (1 - FINAL_RATE_SHARE) / n_epochs

        def task(run: slice) -> Task:
            n_tokens = int(corpus.offsets[run.stop] - corpus.offsets[run.start])
            for epoch, stream in enumerate(streams):
                rate = settings.learning_rate + epoch * change
                kernel.infer(run.start, run.stop, stream, rate, change)
                yield n_tokens

        total = corpus.n_tokens * n_epochs
        with (
            progress_bar(progress, "inferring", total, delay=1) as bar,
            Workers(threads) as workers,
        ):
            workers.run(map(task, document_runs(corpus.offsets, _RUN_TOKENS)), bar.advance)
        if not np.isfinite(vectors).all():
            raise InputError("inference diverged; train with a lower learning_rate")
        return squeeze_padding(vectors, self._size)
