"""Binds the word2vec kernel to a model's weights, for training and for inference."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._native.word2vec import RUN, Matrix, Windows, Word2VecKernel, WordLists
from ...basics.arrays import Array, Longs, offsets_of
from ...corpus import Corpus
from ...corpus.alias import AliasTable, columns_of
from ...corpus.matching import Matched
from ...corpus.sampling import keep_probabilities, noise_table, word_uses
from ...corpus.vocabulary import counts_of
from ...runtime.machine import current_isa
from .settings import Settings, kernel_loss
from .weights import Weights


@dataclass(frozen=True, eq=False)
class Frozen:
    """What training must leave as it is."""

    inputs: Array | None = None
    """A flag for each input row."""
    outputs: bool = False


class Kernels:
    """Makes kernels for the weights, on any corpus."""

    def __init__(self, weights: Weights, settings: Settings, frozen: Frozen) -> None:
        counts = counts_of(weights.vocabulary).clip(min=1)
        self.keep = keep_probabilities(counts, settings.sample, settings.sample_rule)
        self._settings, shape = settings, weights.shape
        if shape.loss == "in_batch":
            noise = AliasTable(counts * self.keep)
        else:
            noise = noise_table(counts, settings.ns_exponent)
        self._arguments: dict[str, Any] = {
            "combination": shape.combination,
            "loss": kernel_loss(shape, settings),
            "vector_size": shape.vector_size,
            "bags": weights.bags and WordLists(*weights.bags),
            "paths": weights.tree and WordLists(*weights.tree.paths),
            "noise": columns_of(noise),
            "log_odds": math.log(settings.negative) if shape.loss == "in_batch" else 0,
            "negative": settings.negative,
            "sample_share": settings.document_sample,
            "weight_decay": settings.weight_decay,
            "frozen": frozen.inputs,
            "frozen_outputs": frozen.outputs,
        }

    def windows(self, corpus: Corpus | Matched, rows: Longs, order: Longs | None = None) -> Windows:
        """`rows` has the row of each of the corpus's words, or -1."""
        return Windows(
            tokens=corpus.tokens,
            offsets=corpus.offsets,
            uses=word_uses(rows, self.keep),
            window=self._settings.window,
            fixed=self._settings.fixed_window,
            order=order,
            ordered_offsets=None if order is None else offsets_of(np.diff(corpus.offsets)[order]),
        )

    def make(
        self,
        windows: Windows,
        matrices: dict[str, Matrix],
        turn: int = RUN,
        tags: WordLists | None = None,
    ) -> Word2VecKernel:
        arguments: dict[str, Any] = {**self._arguments, **matrices, "tags": tags}
        return Word2VecKernel(isa=current_isa(), windows=windows, turn=turn, **arguments)
