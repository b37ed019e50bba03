"""Asks a network which word belongs among others."""

import reprlib
from typing import Any

import numpy as np

from ...basics.arrays import Array, Doubles, Floats
from ...basics.errors import InputError, UnknownKeyError
from ...corpus import Key, Vocabulary
from ...corpus.sampling import keep_probabilities
from ...corpus.vocabulary import counts_of, keys_at
from ...vectors.keys import type_advice, warn_of_other_type
from ...vectors.queries import has_vector
from .network import Network


def word_probabilities(network: Network, context: list[Any], options: dict[str, Any]) -> Doubles:
    """`options` are those of the fit."""
    vectors, shape = network.input_vectors, network.shape
    log_noise = log_noise_of(network, options)
    if shape.combination == "each":
        inputs = vectors[known_words(network, context)]
        return np.asarray(
            sum(network.probabilities(row, log_noise) for row in inputs) / len(inputs)
        )
    if shape.combination == "concat":
        if len(context) != shape.n_places:
            raise InputError(
                f"with combine='concat' the context has {shape.n_places} places, from left to "
                "right; fill those beyond the document with None"
            )
        warn_of_other_type(vectors.vocabulary, context)
        rows = [vectors[word] if has_vector(vectors, word) else network.padding for word in context]
        return network.probabilities(np.ravel(rows), log_noise)  # type: ignore[arg-type]
    if network.places is not None and len(context) == len(network.places):
        filled = [has_vector(vectors, word) for word in context]
        hidden = _weighted_sum(vectors[known_words(network, context)], network.places[filled])
        return network.probabilities(hidden, log_noise)
    return network.probabilities(unordered_context(network, context), log_noise)


def unordered_context(network: Network, words: list[Any]) -> Floats:
    """The context of words whose places are not known."""
    inputs = network.input_vectors[known_words(network, words)]
    if network.shape.combination == "sum":
        return np.asarray(inputs.sum(axis=0))
    if network.places is None:
        return np.asarray(inputs.mean(axis=0))
    return _weighted_sum(inputs, network.places.mean(axis=0))


def _weighted_sum(inputs: Floats, weights: Floats) -> Floats:
    return np.asarray((inputs * weights).sum(axis=0) / len(inputs) ** 0.5)


def log_noise_of(network: Network, options: dict[str, Any]) -> Doubles | float:
    """With negatives, a score is the log of a word's odds against its share of them."""
    if network.shape.loss == "negative":
        counts = counts_of(network.vectors.vocabulary).clip(min=1)
        return np.asarray(options["ns_exponent"] * np.log(counts))
    if network.shape.loss == "in_batch":
        return np.asarray(np.log(subsampled_counts(network, options)))
    return 0


def subsampled_counts(network: Network, options: dict[str, Any]) -> Doubles:
    """How often an epoch trains each word."""
    counts = counts_of(network.vectors.vocabulary).clip(min=1)
    keep = keep_probabilities(counts, options["sample"], options["sample_rule"])
    return np.asarray(counts * keep)


def ranking(
    vocabulary: Vocabulary, scores: Doubles, topn: int | None, allowed: Array | None = None
) -> list[tuple[Key, float]]:
    """The highest scores first. Of equals, the earlier word wins."""
    rows = np.arange(len(scores)) if allowed is None else np.flatnonzero(allowed)
    if topn and topn < len(rows):
        rows = rows[scores[rows] >= np.partition(scores[rows], -topn)[-topn]]
    rows = rows[np.argsort(-scores[rows], kind="stable")[:topn]]
    return list(zip(keys_at(vocabulary, rows), scores[rows].tolist(), strict=True))


def known_words(network: Network, words: list[Any]) -> list[Key]:
    vectors = network.vectors
    known = [word for word in words if has_vector(vectors, word)]
    if not known:
        advice = type_advice(vectors.vocabulary, words)
        raise UnknownKeyError(f"none of {reprlib.repr(words)} is in the vocabulary{advice}")
    warn_of_other_type(vectors.vocabulary, words)
    return known
