"""A word2vec run, as the training driver sees it: weights, tables, ranges and a rate schedule."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from .._arrays import Floats, Longs, padded_matrix, padded_width, slices, squeeze_padding
from .._errors import InputError, warn
from .._machine import current_isa, require_memory
from .._native.word2vec import Word2VecKernel
from .._threads import Task, Workers
from .._training import random_stream
from ..corpus import Corpus
from ..corpus.sampling import keep_probabilities, noise_table, word_uses
from ..corpus.selection import counts_of
from ..corpus.spool import unload

FINAL_RATE_SHARE = 1e-4

# Multiply-adds in one native call. About a tenth of a second: long beside copying the hot rows, and
# short beside a user's patience after Ctrl-C.
_RANGE_COST = 2**30
_HOT_USES = 16  # in one range, from which a row is worth a thread's own copy
_RANGES_PER_THREAD = 16
_INITIALISE_FLOATS = 2**19
_WEIGHTS_STREAM, _EPOCH_STREAM = 0, 1


@dataclass(frozen=True)
class Settings:
    architecture: str
    vector_size: int
    window: int
    negative: int
    ns_exponent: float
    sample: float
    epochs: int
    learning_rate: float
    seed: int


class Word2VecJob:
    def __init__(self, corpus: Corpus, words: Longs, settings: Settings, threads: int) -> None:
        """`words` are the corpus's ids of the words that get rows."""
        _require_pairs(corpus, words)
        counts = counts_of(corpus.vocabulary)[words]
        keep = keep_probabilities(counts, settings.sample)
        shares = counts * keep / corpus.n_tokens
        self.tokens_per_epoch = corpus.n_tokens
        self._settings, self._tokens = settings, corpus.tokens
        self._range_size = _range_size(settings, corpus, threads, float(shares.sum()))
        uses_in_range = shares * self._range_size
        self._tallies: list[tuple[float, int]] = []
        self._predictions = 0
        self.inputs, self.outputs = _initial_weights(len(words), settings, threads)
        self._kernel = Word2VecKernel(
            isa=current_isa(),
            architecture=settings.architecture,
            tokens=corpus.tokens,
            offsets=corpus.offsets,
            uses=word_uses(len(corpus.vocabulary), words, keep),
            noise=noise_table(counts, settings.ns_exponent)._columns,
            window=settings.window,
            negative=settings.negative,
            inputs=self.inputs,
            outputs=self.outputs,
            vector_size=settings.vector_size,
            n_hot=int(np.count_nonzero(uses_in_range >= _HOT_USES)) if threads > 1 else 0,
        )

    def stages(self, epoch: int) -> Iterator[Iterable[Task]]:
        settings, n_tokens = self._settings, self.tokens_per_epoch
        stream = random_stream(settings.seed, _EPOCH_STREAM, epoch)
        step = -settings.learning_rate * (1 - FINAL_RATE_SHARE) / (settings.epochs * n_tokens)
        rate = settings.learning_rate + step * epoch * n_tokens

        def task(span: slice) -> Task:
            self._tallies.append(self._kernel.train(span.start, span.stop, stream, rate, step))
            unload(self._tokens)
            yield span.stop - span.start

        self._tallies.clear()
        yield map(task, slices(n_tokens, self._range_size))

    def finish(self, epoch: int) -> float:
        loss = math.fsum(loss for loss, _ in self._tallies)
        predictions = sum(predictions for _, predictions in self._tallies)
        self._predictions += predictions
        rate = self._settings.learning_rate
        if not (math.isfinite(loss) and _is_finite(self.inputs) and _is_finite(self.outputs)):
            raise InputError(f"epoch {epoch + 1} diverged; lower learning_rate from {rate:g}")
        loss /= max(1, predictions)
        guessing = (self._settings.negative + 1) * math.log(2)
        if epoch + 1 == self._settings.epochs and loss > 2 * guessing:
            warn(f"the vectors predict worse than chance; lower learning_rate from {rate:g}")
        return loss

    def release_weights(self) -> tuple[Floats, Floats]:
        """The input and output vectors without their padding. This ends the job."""
        if not self._predictions:
            warn(
                "nothing was learned, since no two words that were kept met in a window; "
                "set sample=0, lower min_count or use more text"
            )
        size = self._settings.vector_size
        return squeeze_padding(self.inputs, size), squeeze_padding(self.outputs, size)


def _require_pairs(corpus: Corpus, words: Longs) -> None:
    """Refuses a corpus in which no document has two of the words."""
    kept = np.zeros(len(corpus.vocabulary), bool)
    kept[words] = True
    last_document = -1
    for span in slices(corpus.n_tokens, 2**14):
        positions = span.start + np.flatnonzero(kept[corpus.tokens[span]])
        documents = np.searchsorted(corpus.offsets, positions, side="right")
        if (np.diff(documents, prepend=last_document) == 0).any():
            return
        last_document = documents[-1] if len(documents) else last_document
    raise InputError(
        "no document has two words to learn from; check that the text is split into tokens, "
        "that a line holds more than one word, and that min_count leaves enough of them"
    )


def _range_size(settings: Settings, corpus: Corpus, threads: int, kept_share: float) -> int:
    longest = max(
        int(np.diff(corpus.offsets[run.start : run.stop + 1]).max())
        for run in slices(len(corpus), 2**20)
    )
    context, targets = min(settings.window + 1, longest), settings.negative + 1
    rows = context * targets if settings.architecture == "skipgram" else 2 * (context + targets)
    # A score has a fixed cost too, and so has a token that is dropped.
    cost = rows * (padded_width(settings.vector_size) + 32) * kept_share + 32
    return max(1, min(int(_RANGE_COST / cost), corpus.n_tokens // (threads * _RANGES_PER_THREAD)))


def _initial_weights(n_words: int, settings: Settings, threads: int) -> tuple[Floats, Floats]:
    """Uniform noise: within 1/size of zero for inputs, and within 1/sqrt(size) for outputs.

    Other tools start outputs at zero, a saddle point that takes part of the first epoch to leave.
    Inputs stay small, because a rare word's vector keeps much of its start.
    """
    size = settings.vector_size
    require_memory(
        2 * n_words * padded_width(size) * 4,
        f"{n_words:,} words with vector_size={size}",
        "raise min_count or lower vector_size",
    )
    inputs, outputs = padded_matrix(n_words, size), padded_matrix(n_words, size)

    def initialise(rows: slice) -> None:
        generator = np.random.default_rng(random_stream(settings.seed, _WEIGHTS_STREAM, rows.start))
        for matrix, bound in ((inputs, 1 / size), (outputs, size**-0.5)):
            block = generator.random(dtype=np.float32, out=matrix[rows])
            block -= 0.5
            block *= 2 * bound
            block[:, size:] = 0

    with Workers(threads) as workers:
        workers.each(initialise, slices(n_words, _INITIALISE_FLOATS // size))
    return inputs, outputs


def _is_finite(matrix: Floats) -> bool:
    """One pass with no copy, and not by BLAS, whose threads would spin on into the next epoch."""
    return math.isfinite(np.einsum("ij,ij->", matrix, matrix))
