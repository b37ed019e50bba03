"""What a predictive model's run keeps track of: its rates, its tally and its checkpoint."""

import numpy as np

from ...basics.arrays import Longs, assign
from ...basics.errors import InputError
from ...corpus import Corpus
from ...corpus.vocabulary import counts_of
from ...storage import Contents
from ...training.run import Run
from .divergence import DivergenceCheck
from .kernels import Frozen, Kernels
from .network import Network
from .rates import rate_factors
from .settings import Settings
from .weights import Weights

WEIGHTS_STREAM, EPOCH_STREAM, ORDER_STREAM = range(3)


class PredictiveRun(Run):
    def __init__(
        self, corpus: Corpus, rows: Longs, weights: Weights, settings: Settings, frozen: Frozen
    ) -> None:
        """`rows` has the row of each of the corpus's words, or -1."""
        self.tokens_per_epoch = corpus.n_tokens
        self._corpus, self._rows, self._weights, self._settings = corpus, rows, weights, settings
        self._kernels = Kernels(weights, settings, frozen)
        counts, known = counts_of(corpus.vocabulary), rows >= 0
        counts = np.bincount(rows[known], counts[known], len(weights.vocabulary))
        self._shares = counts * self._kernels.keep / corpus.n_tokens
        """By row, the share of all tokens that are its word and pass subsampling."""
        learned = counts_of(weights.vocabulary) * self._kernels.keep  # in earlier runs too
        self._factors = rate_factors(weights, learned, settings)
        self._step, self._loss, self._predictions = 0, 0.0, 0  # of the current epoch
        self._check = DivergenceCheck(weights, settings)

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
