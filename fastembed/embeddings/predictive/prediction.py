"""Asks a network which word belongs among others."""

import reprlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from ...basics.arrays import Doubles
from ...basics.errors import InputError, UnknownKeyError
from ...corpus import Key, Vocabulary
from ...corpus.vocabulary import keys_at
from ...vectors.vectors import has_vector
from .network import Network


def word_probabilities(network: Network, context: list[Any], ns_exponent: float) -> Doubles:
    vectors, shape = network.vectors, network.shape
    if shape.combination == "concat":
        if len(context) != shape.n_places:
            raise InputError(
                f"with combine='concat' the context has {shape.n_places} places, from left to "
                "right; fill those beyond the document with None"
            )
        rows = [vectors[word] if has_vector(vectors, word) else network.padding for word in context]
        return network.probabilities(np.ravel(rows), ns_exponent)  # type: ignore[arg-type]
    inputs = vectors[_known(network, context)]
    if shape.combination == "mean":
        return network.probabilities(inputs.mean(axis=0), ns_exponent)
    return np.asarray(sum(network.probabilities(row, ns_exponent) for row in inputs) / len(inputs))


def item_scores(network: Network, items: list[Any]) -> Doubles:
    if network.shape.combination == "concat":
        raise InputError("with combine='concat' a word's place matters; use predict_word")
    return network.scores(network.vectors[_known(network, items)].mean(axis=0))


def ranking(
    vocabulary: Vocabulary, scores: Doubles, topn: int | None, banned: Iterable[Any] = ()
) -> list[tuple[Key, float]]:
    """The highest scores first. Of equals, the earlier word wins."""
    allowed = np.ones(len(scores), bool)
    allowed[[vocabulary.index(word) for word in banned if word in vocabulary]] = False
    rows = np.flatnonzero(allowed)
    if topn and topn < len(rows):
        rows = rows[scores[rows] >= np.partition(scores[rows], -topn)[-topn]]
    rows = rows[np.argsort(-scores[rows], kind="stable")[:topn]]
    return list(zip(keys_at(vocabulary, rows), scores[rows].tolist(), strict=True))


def _known(network: Network, words: list[Any]) -> list[Key]:
    known = [word for word in words if has_vector(network.vectors, word)]
    if not known:
        raise UnknownKeyError(f"none of {reprlib.repr(words)} is in the vocabulary")
    return known
