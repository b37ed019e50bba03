"""The character n-grams of a model's words, and the order of their rows."""

from dataclasses import replace

import numpy as np

from ...basics.arrays import Doubles, Ids, Longs, concatenated, offsets_of, row_runs, slices
from ...basics.errors import InputTypeError
from ...basics.sparse import spread
from ...corpus import Vocabulary
from ...corpus.vocabulary import counts_of, key_type_of
from ...vectors.subwords import NgramRule, Subwords, spell
from ...vectors.vectors import subwords_of, vectors_of
from .network import Network

_RUN_WORDS = 2**16


def require_spellings(vocabulary: Vocabulary) -> None:
    if key_type_of(vocabulary) is int:
        raise InputTypeError("subwords are parts of a spelling, which integer tokens lack")


def ngrams_of(vocabulary: Vocabulary, rule: NgramRule) -> tuple[Ids, Longs, Doubles]:
    """The buckets of all words' n-grams, the offsets that cut them by word, and each one's uses."""
    spellings, counts = spell(vocabulary), counts_of(vocabulary)
    runs = [rule.buckets(spellings[run]) for run in slices(len(spellings), _RUN_WORDS)]
    sizes = np.concatenate([np.diff(offsets) for _, offsets in runs])
    buckets, offsets = concatenated([buckets for buckets, _ in runs]), offsets_of(sizes)
    return buckets, offsets, spread(counts + 1, buckets, offsets, rule.n_buckets)


def ordered_for_threads(network: Network) -> Network:
    """A table with a row for every bucket keeps their order until it is trained on."""
    vectors, subwords = network.vectors, subwords_of(network.vectors)
    if subwords is None or not (
        subwords.buckets is None
        or np.array_equal(subwords.buckets, np.arange(subwords.rule.n_buckets))
    ):
        return network
    subwords = most_used_first(subwords, vectors.vocabulary)
    return replace(network, vectors=vectors_of(vectors.vocabulary, vectors.matrix, subwords))


def most_used_first(subwords: Subwords, vocabulary: Vocabulary) -> Subwords:
    """The order that threads need, since each keeps a copy of the first rows."""
    *_, uses = ngrams_of(vocabulary, subwords.rule)
    buckets = np.arange(len(uses), dtype=np.int32) if subwords.buckets is None else subwords.buckets
    order = np.argsort(-uses[buckets], kind="stable")
    matrix = np.empty(subwords.matrix.shape, np.float32)
    for rows in row_runs(matrix):
        matrix[rows] = subwords.matrix[order[rows]]
    return replace(subwords, matrix=matrix, buckets=buckets[order])
