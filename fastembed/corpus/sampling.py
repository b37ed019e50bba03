"""The tables that decide which tokens are trained on, and which words are drawn against them."""

import numpy as np

from ..basics.arrays import Array, Doubles, Longs
from .alias import AliasTable

_ALWAYS = 2**31
_LEAST_SAMPLE, _TIMES_THE_MEAN, _FEW_TOKENS = 1e-5, 4, 1_000


def keep_probabilities(counts: Longs, sample: float | str, rule: str = "word2vec") -> Doubles:
    """The paper keeps sqrt(t/f), and word2vec.c, gensim and fastText add t/f. Zero keeps all."""
    if isinstance(sample, str):
        sample = _automatic_sample(counts)
    if sample == 0:
        return np.ones(len(counts))
    ratio: Doubles = sample * counts.sum() / counts
    return np.minimum(1, np.sqrt(ratio) + (ratio if rule == "word2vec" else 0))


def _automatic_sample(counts: Longs) -> float:
    """It spares words that are near the mean count, as in a catalogue, or have few tokens."""
    return float(max(_LEAST_SAMPLE, _TIMES_THE_MEAN / len(counts), _FEW_TOKENS / counts.sum()))


def word_uses(rows: Longs, keep: Doubles) -> Array:
    """A `fe_word_use` for each of a corpus's words, given its row or -1. `keep` is by row."""
    uses = np.empty((len(rows), 2), np.uint32)
    uses[:, 0], uses[:, 1] = np.ceil(keep[rows] * _ALWAYS), rows
    uses[rows < 0] = 0
    return uses


def noise_table(counts: Longs, exponent: float) -> AliasTable:
    """Draws in proportion to count ** exponent."""
    heaviest = counts.max() if exponent > 0 else counts.min()  # so no power can overflow
    return AliasTable((counts / heaviest) ** exponent)
