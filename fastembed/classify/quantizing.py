"""A smaller network: only the rows that matter most, with a byte for each weight."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..basics.arrays import Longs
from ..corpus.vocabulary import take_keys
from .features import END_OF_LINE, Features
from .network import Network

_USUAL_FEATURES, _FEATURES_A_LABEL = 100_000, 100
_DISCOUNT = 0.8  # by about this, a count overstates the one in as many new texts


def quantized(network: Network, max_features: int | None) -> Network:
    features = network.features
    max_features = max_features or max(_USUAL_FEATURES, _FEATURES_A_LABEL * network.n_labels)
    n_words = len(features.vocabulary)
    counts = np.ones(len(features)) if features.frequencies is None else features.frequencies + 0.5
    importance = counts * network.weights.squared_lengths()
    if features.rule.is_fasttext and END_OF_LINE in features.vocabulary:
        importance[features.vocabulary.index(END_OF_LINE)] = np.inf
    kept = np.sort(np.argsort(-importance, kind="stable")[:max_features])

    words, ngrams = kept[kept < n_words], kept[kept >= n_words] - n_words
    smaller = Features(
        rule=features.rule,
        vocabulary=take_keys(features.vocabulary, words),
        keys=ngrams.astype(np.int32) if features.keys is None else features.keys[ngrams],
        word_sizes=None if features.word_sizes is None else features.word_sizes[words],
    )
    weights = network.weights.quantized(kept, _kept_masses(network, kept))
    return replace(network, features=smaller, weights=weights)


def _kept_masses(network: Network, kept: Longs) -> Any:
    """They make up for the lost ones, or a text's shorter length would make the model too sure."""
    if not network.weights.has_masses:
        return None
    masses, frequencies = network.weights.masses, network.features.frequencies
    if frequencies is None:
        return np.asarray(masses[kept])
    in_new_texts = masses * (frequencies - _DISCOUNT).clip(min=0)
    ratio = in_new_texts.sum() / in_new_texts[kept].sum() if in_new_texts[kept].any() else 1
    return np.asarray(masses[kept] * ratio, np.float32)
