"""What could be a phrase: the part that each word may play, and the counts before any score."""

from collections.abc import Iterable

import numpy as np

from .._native.bigrams import CONNECTOR, END, NO_PART
from ..basics.arrays import Array, slices
from ..corpus import Corpus, Key, Vocabulary
from ..corpus.vocabulary import counts_of, find_keys
from .bigrams import Text, count_bigrams, words_of

_RUN_PHRASES = 2**18


def flags_of(vocabulary: Vocabulary, words: Iterable[Key]) -> Array:
    flags, ids = np.zeros(len(vocabulary), bool), find_keys(vocabulary, words)
    flags[ids[ids >= 0]] = True
    return flags


def roles_of(is_stopped: Array, is_connector: Array) -> Array:
    return np.select([is_connector, is_stopped], [CONNECTOR, NO_PART], END).astype(np.uint8)


def count_candidates(
    corpus: Corpus, roles: Array, separator: str, limit: int | None, threads: int
) -> dict[str, int]:
    """Words, and then pairs. Those that are spelt alike are counted together."""
    if not corpus.n_tokens:
        return {}
    bigrams = count_bigrams(Text(corpus.tokens, corpus.offsets), roles, threads, lambda _: None)
    word_counts = counts_of(corpus.vocabulary) * (roles == END)
    least = 1
    if limit is not None and limit < len(word_counts) + len(bigrams.counts):
        every = np.concatenate([word_counts, bigrams.counts])
        least += int(np.partition(every, -limit - 1)[-limit - 1])
    words = [str(word) for word in corpus.vocabulary]
    counts = {word: n for word, n in zip(words, word_counts.tolist(), strict=True) if n >= least}
    for run in slices(len(bigrams.keys), _RUN_PHRASES):
        kept = bigrams.counts[run] >= least
        keys = bigrams.keys[run][kept]
        heads, places = bigrams.heads(keys)
        starts = [separator.join([*(words[id] for id in head), ""]) for head in heads]
        columns = places, words_of(keys)[1], bigrams.counts[run][kept]
        for place, last, n in zip(*(column.tolist() for column in columns), strict=True):
            phrase = starts[place] + words[last]
            counts[phrase] = counts.get(phrase, 0) + n
    return counts
