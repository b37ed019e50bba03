"""Word vectors that a run is given to start from, and those that it must leave as they are."""

import reprlib
from collections.abc import Collection

import numpy as np

from ...basics.arrays import checksum
from ...basics.errors import InputError, warn
from ...basics.options import Rule, is_word_list
from ...corpus import Key
from ...corpus.vocabulary import find_keys, keys_at
from ...models.initial_vectors import InitialVectors, opened
from ...vectors import Vectors
from ...vectors.keys import type_advice
from .kernels import Frozen
from .weights import Weights

Freeze = str | Collection[Key] | None

_MATRICES = ("inputs", "outputs")

FREEZE = Rule(
    "'inputs', 'outputs' or a collection of words",
    (Collection,),
    lambda value: value in _MATRICES if isinstance(value, str) else is_word_list(value),
    lambda text: text if text in _MATRICES else text.split(","),
).or_none()


def open_initial_vectors(source: InitialVectors, size: int) -> Vectors | None:
    vectors = opened(source)
    if vectors is not None and vectors.vector_size != size:
        raise InputError(f"initial_vectors have {vectors.vector_size} dimensions; set vector_size")
    return vectors


def start_from(given: Vectors, weights: Weights, n_known: int) -> int:
    """Sets the rows after the first `n_known`, and returns the checksum of what it set."""
    sources = find_keys(given.vocabulary, weights.vocabulary[n_known:])
    rows = np.flatnonzero(sources >= 0)
    if not n_known and not len(rows):
        advice = type_advice(given.vocabulary, weights.vocabulary) or "; check their case and type"
        warn(f"initial_vectors has none of the model's words{advice}")
    vectors = given.matrix[sources[rows]]
    weights.set_inputs(n_known + rows, vectors)
    return checksum([rows, vectors])


def frozen_rows(freeze: Freeze, weights: Weights, n_known: int, given: Vectors | None) -> Frozen:
    if freeze is None or (isinstance(freeze, str) and freeze == "outputs"):
        return Frozen(outputs=freeze is not None)
    flags = np.full(len(weights.matrices["inputs"]), isinstance(freeze, str), np.uint8)
    if not isinstance(freeze, str):
        rows = find_keys(weights.vocabulary, freeze)
        flags[rows[rows >= 0]] = 1
        if len(rows) and not flags.any():
            warn(f"freeze names none of the model's words: {reprlib.repr(list(freeze))}")
    new_rows = n_known + np.flatnonzero(flags[n_known : len(weights.vocabulary)])
    if unstarted := [w for w in keys_at(weights.vocabulary, new_rows) if w not in (given or ())]:
        warn(f"with no initial vector, these frozen words stay random: {reprlib.repr(unstarted)}")
    return Frozen(flags)
