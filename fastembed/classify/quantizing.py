"""A smaller network: only the rows that matter most, with a byte for each weight."""

from dataclasses import replace

import numpy as np

from ..basics.arrays import Doubles, Longs, row_runs
from ..corpus.vocabulary import take_keys
from .features import END_OF_LINE, Features
from .network import Network


def quantized(network: Network, max_features: int | None) -> Network:
    features, masses = network.features, network.weights.masses
    n_words = len(features.vocabulary)
    counts = np.ones(len(features)) if features.frequencies is None else features.frequencies + 0.5
    importance = counts * _squared_lengths(network)
    if features.rule.is_fasttext and END_OF_LINE in features.vocabulary:
        importance[features.vocabulary.index(END_OF_LINE)] = np.inf
    kept = np.sort(np.argsort(-importance, kind="stable")[:max_features])

    # Without this, a text's shorter length would make the model too sure.
    lost = 1.0 if features.frequencies is None else _mass_ratio(network, kept)
    words, ngrams = kept[kept < n_words], kept[kept >= n_words] - n_words
    smaller = Features(
        rule=features.rule,
        vocabulary=take_keys(features.vocabulary, words),
        keys=ngrams.astype(np.int32) if features.keys is None else features.keys[ngrams],
    )
    weights = network.weights.quantised(kept, masses[kept] * np.float32(lost))
    return replace(network, features=smaller, weights=weights)


def _squared_lengths(network: Network) -> Doubles:
    vectors = network.weights.vectors
    return np.concatenate([np.square(vectors[run]).sum(axis=1) for run in row_runs(vectors)])


def _mass_ratio(network: Network, kept: Longs) -> float:
    """Of a new text's known features to its kept ones. A feature is known from other texts."""
    frequencies = network.features.frequencies
    assert frequencies is not None
    totals = network.weights.masses * (frequencies - 0.8).clip(min=0)
    return float(totals.sum() / totals[kept].sum()) if totals[kept].any() else 1.0
