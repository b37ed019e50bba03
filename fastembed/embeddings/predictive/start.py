"""Word vectors that a run is given to start from, and those that it must leave as they are."""

import reprlib
from collections.abc import Collection
from dataclasses import astuple, replace

import numpy as np

from ...basics.arrays import checksum
from ...basics.errors import InputError, warn
from ...basics.options import Rule, is_word_list
from ...corpus import Key
from ...corpus.vocabulary import find_keys, keys_at
from ...models.initial_vectors import InitialVectors, opened
from ...vectors import Vectors
from ...vectors.keys import type_advice
from ...vectors.vectors import subwords_of
from .kernels import Frozen
from .settings import Shape
from .weights import Weights

Freeze = str | Collection[Key] | None

_MATRICES = ("inputs", "outputs")

FREEZE = Rule(
    "'inputs', 'outputs' or a collection of words",
    (Collection,),
    lambda value: value in _MATRICES if isinstance(value, str) else is_word_list(value),
    lambda text: text if text in _MATRICES else text.split(","),
).or_none()


def open_initial_vectors(source: InitialVectors, shape: Shape) -> Vectors | None:
    if (vectors := opened(source)) is None:
        return None
    if vectors.vector_size != shape.vector_size:
        raise InputError(f"initial_vectors have {vectors.vector_size} dimensions; set vector_size")
    subwords = subwords_of(vectors)
    # N-grams of no characters do not exist, so fastText's least length of 0 means 1.
    rule = subwords and replace(subwords.rule, shortest=max(1, subwords.rule.shortest))
    if shape.ngrams and shape.ngrams != rule:
        sizes = rule and astuple(rule)
        raise InputError(
            "with subwords, words share most of their rows, so initial_vectors must have the same "
            f"n-grams as the model; set subwords={sizes}"
        )
    return vectors


def start_from(given: Vectors, weights: Weights, n_known: int) -> int:
    """Sets the rows after the first `n_known`, and returns the checksum of what it set."""
    sources = find_keys(given.vocabulary, weights.vocabulary[n_known:])
    rows = np.flatnonzero(sources >= 0)
    if not n_known and not len(rows):
        advice = type_advice(given.vocabulary, weights.vocabulary) or "; check their case and type"
        warn(f"initial_vectors has none of the model's words{advice}")
    vectors = given.matrix[sources[rows]]
    ngrams = []
    if weights.shape.ngrams and (subwords := subwords_of(given)):
        weights.set_new_ngrams(subwords)
        ngrams = [weights.matrices["ngrams"]]
    weights.set_inputs(n_known + rows, vectors)
    return checksum([rows, vectors, *ngrams])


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
