"""Vectors for new documents, by native models that are kept from one call to the next."""

import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from .... import Doc2Vec
from ....basics.arrays import Floats
from ._keyed_store import pseudorandom_weak_vector


@dataclass(frozen=True, eq=False)
class Inference:
    """Native models that infer vectors, one for each loss. Their tokens are the words' rows."""

    fingerprint: tuple[Any, ...]
    """Of the options and arrays that it was made from."""
    models: list[Doc2Vec]
    inputs: Floats | None
    """Their word vectors, if they use any."""

    @classmethod
    def of(cls, fingerprint: tuple[Any, ...], models: list[Doc2Vec]) -> "Inference":
        return cls(fingerprint, models, models[0].get_weights().get("inputs"))

    def is_current(self, fingerprint: tuple[Any, ...], vectors: Floats, rows: list[int]) -> bool:
        """A program may have changed word vectors in place, but only these rows will be read."""
        if fingerprint != self.fingerprint:
            return False
        if self.inputs is None:
            return True
        places = np.array(rows, np.intp)
        return bool((self.inputs.take(places, 0) == vectors.take(places, 0)).all())

    def vector(self, rows: list[int], epochs: int, rate: float, final_rate: float) -> Floats:
        """In gensim the rate is steady within an epoch, so a single epoch has no fall."""
        final_rate = rate if epochs == 1 else min(rate, max(0.0, final_rate))
        vectors = [
            model.infer([rows], epochs=epochs, learning_rate=rate, final_learning_rate=final_rate)
            for model in self.models
        ]
        return np.asarray(sum(vectors[1:], vectors[0])[0] / len(vectors))


def untrained_vector(words: list[Any], size: int) -> Floats:
    """For words that teach nothing. Zeros would have no cosine with anything."""
    return pseudorandom_weak_vector(size, ascii(words), lambda text: zlib.crc32(text.encode()))
