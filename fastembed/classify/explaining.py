"""How much each word of a text does for a label."""

from collections.abc import Callable

import numpy as np

from ..basics.arrays import Doubles, Floats, offsets_of, slices
from ..corpus import Corpus, Key
from ..corpus.corpus import corpus_of, encoded_of, origin_of
from ..corpus.encoding import Encoded
from .network import Network

_RUN_ITEMS = 2**22


def word_effects(
    network: Network, text: Corpus, label: int, scores_of: Callable[[Corpus], Floats]
) -> list[tuple[Key, float]]:
    """By how much the label's log-odds fall without each distinct word. The largest come first."""
    tokens, words = text.tokens, np.unique(text.tokens)
    whole, effects = _log_odds(network, scores_of(text), label), np.empty(len(words))
    for run in slices(len(words), _RUN_ITEMS // (len(tokens) + network.n_labels)):
        kept = tokens != words[run, None]
        shorter = np.broadcast_to(tokens, kept.shape)[kept], offsets_of(kept.sum(axis=1))
        texts = corpus_of(Encoded(*shorter, encoded_of(text).vocabulary), origin_of(text))
        effects[run] = whole - _log_odds(network, scores_of(texts), label)
    order = np.argsort(-np.abs(effects), kind="stable")
    return [(text.vocabulary[words[i]], float(effects[i])) for i in order]


def _log_odds(network: Network, scores: Floats, label: int) -> Doubles:
    own = scores[:, label].astype(np.float64)
    if network.link in ("sigmoid", "stepped") or network.n_labels == 1:
        return own
    return np.asarray(own - np.logaddexp.reduce(np.delete(scores, label, axis=1), axis=1))
