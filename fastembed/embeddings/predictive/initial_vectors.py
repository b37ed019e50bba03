"""Word vectors that a run is given to start from."""

from dataclasses import astuple, replace

import numpy as np

from ...basics.arrays import checksum
from ...basics.errors import InputError, warn
from ...corpus.vocabulary import find_keys
from ...models.initial_vectors import InitialVectors, opened
from ...vectors import Vectors
from ...vectors.keys import type_advice
from ...vectors.vectors import subwords_of
from .settings import Shape
from .weights import Weights


def open_initial_vectors(source: InitialVectors, shape: Shape) -> Vectors | None:
    if (vectors := opened(source)) is None:
        return None
    if vectors.vector_size != shape.vector_size:
        raise InputError(
            f"initial_vectors have {vectors.vector_size} dimensions, but vector_size is "
            f"{shape.vector_size}; set vector_size={vectors.vector_size}"
        )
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


def set_initial_vectors(given: Vectors, weights: Weights, n_known: int) -> int:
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
