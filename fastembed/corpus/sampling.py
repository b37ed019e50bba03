"""The tables that decide which tokens are trained on, and which words are drawn against them."""

import numpy as np

from .._arrays import Array, Doubles, Longs
from .alias import AliasTable

_ALWAYS = 2**31


def keep_probabilities(counts: Longs, sample: float) -> Doubles:
    """The rule of word2vec.c, gensim and fastText: sqrt(t/f) + t/f. Zero keeps everything."""
    if sample == 0:
        return np.ones(len(counts))
    ratio: Doubles = sample * counts.sum() / counts
    return np.minimum(1, np.sqrt(ratio) + ratio)


def word_uses(n_words: int, ids: Longs, keep: Doubles) -> Array:
    """A `fe_word_use` for each of a corpus's words. Word `ids[i]` gets row i; others drop out."""
    uses = np.zeros((n_words, 2), np.uint32)
    uses[ids, 0] = np.ceil(keep * _ALWAYS)
    uses[ids, 1] = np.arange(len(ids))
    return uses


def noise_table(counts: Longs, exponent: float) -> AliasTable:
    """Draws in proportion to count ** exponent."""
    heaviest = counts.max() if exponent > 0 else counts.min()  # so no power can overflow
    return AliasTable((counts / heaviest) ** exponent)
