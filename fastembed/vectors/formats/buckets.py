"""Subwords as fastText and gensim hold them: a row for every bucket, and no centre.

A bucket that was never trained has no row here, and a row of zeros there. They count those zeros
in an unseen word's mean, which shortens it but does not turn it. They are negative zeros, so that
reading can tell them from the zeros that fastText leaves in its own models, which must count.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ...basics.arrays import Array, Floats, row_runs, slices
from ...basics.errors import InputError
from ..subwords import NgramRule, Subwords

_NO_ROW = np.float32(-0.0)
_RUN_FLOATS, _RUN_WORDS = 2**20, 2**14


def subwords_from_buckets(rule: NgramRule, table: Floats) -> Subwords | None:
    """`table` has a row for every bucket, and is taken over."""
    is_trained = np.empty(len(table), bool)
    for rows in row_runs(table):
        is_trained[rows] = (table[rows].view(np.uint32) != _NO_ROW.view(np.uint32)).any(axis=1)
    if is_trained.all():
        return Subwords(rule, table, None)
    buckets = np.flatnonzero(is_trained).astype(np.int32)
    return Subwords(rule, table[buckets], buckets) if len(buckets) else None


def bucket_rows(subwords: Subwords, buckets: Array) -> Iterator[tuple[slice, Floats]]:
    """The rows of these buckets, a run at a time."""
    places = np.arange(subwords.rule.n_buckets, dtype=np.int32)
    if subwords.buckets is not None:
        places[:] = -1
        places[subwords.buckets] = np.arange(len(subwords.buckets))
    size = subwords.matrix.shape[1]
    for run in slices(len(buckets), _RUN_FLOATS // size):
        own = places[buckets[run]]
        rows = np.full((len(own), size), _NO_ROW)
        trained = subwords.matrix[own[own >= 0]]
        rows[own >= 0] = trained if subwords.centre is None else trained - subwords.centre
        yield run, rows


def own_rows(subwords: Subwords, spellings: Sequence[bytes], vectors: Floats) -> Floats:
    """For each word, the row whose mean with its n-grams' `bucket_rows` is its vector."""
    own = np.empty(vectors.shape, np.float32)
    for run in slices(len(own), _RUN_WORDS):
        sums, n_trained = subwords.sums(spellings[run])
        if subwords.centre is not None:
            sums -= n_trained[:, None] * subwords.centre
        n_ngrams = np.diff(subwords.rule.buckets(spellings[run])[1])
        with np.errstate(over="ignore"):
            own[run] = (n_ngrams[:, None] + 1) * vectors[run] - sums
        if not np.isfinite(own[run]).all():
            raise InputError("the vectors are too long to be split among their n-grams in float32")
    return own
