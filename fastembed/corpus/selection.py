"""Parts of an encoded corpus: some of its documents, or some of its words."""

from collections.abc import Iterator

import numpy as np

from .._arrays import Longs, offsets_of, positions_of
from .._errors import InputError
from .encoding import Encoded, rank_by_count
from .spool import Spool
from .vocabulary import Key, Vocabulary

RUN_TOKENS = 2**20


def document_runs(offsets: Longs, size: int = RUN_TOKENS) -> Iterator[slice]:
    """Consecutive documents, about `size` tokens at a time, to bound temporary memory."""
    first, count = 0, len(offsets) - 1
    while first < count:
        last = int(np.searchsorted(offsets, offsets[first] + size, side="right")) - 1
        last = min(max(last, first + 1), first + size)
        yield slice(first, last)
        first = last


def select_documents(encoded: Encoded, positions: Longs) -> Encoded:
    """The documents at the given positions, with a vocabulary of their own."""
    starts = encoded.offsets[positions]
    lengths = encoded.offsets[positions + 1] - starts
    offsets = offsets_of(lengths)
    counts = np.zeros(len(encoded.vocabulary), np.int64)
    with Spool(np.int32) as spool:
        for run in document_runs(offsets):
            ids = encoded.tokens[positions_of(starts[run], lengths[run])]
            counts += np.bincount(ids, minlength=len(counts))
            spool.append(ids)
        tokens = spool.finish()
    order, ranks = rank_by_count(counts)
    for run in document_runs(offsets):
        span = slice(offsets[run.start], offsets[run.stop])
        tokens[span] = ranks[tokens[span]]
    present = order[: np.count_nonzero(counts)]
    return Encoded(tokens, offsets, encoded.vocabulary._take(present, counts[present]))


def counts_of(vocabulary: Vocabulary) -> Longs:
    """The counts of a vocabulary that came from a corpus, which always has them."""
    assert vocabulary.counts is not None
    return vocabulary.counts


def frequent_words(vocabulary: Vocabulary, min_count: int, stop_words: frozenset[Key]) -> Longs:
    """The ids of the words that a model keeps, or an error if there are none."""
    counts = counts_of(vocabulary)
    if not counts.any():
        raise InputError("the corpus has no tokens; check the source, tokenizer and stop_words")
    if counts.max() < min_count:
        raise InputError(
            f"min_count={min_count} leaves no word, since the highest count is {counts.max()}; "
            "lower min_count or use more text"
        )
    ids = np.flatnonzero(counts >= min_count)
    if stop_words:
        ids = ids[[word not in stop_words for word in vocabulary._keys_at(ids)]]
    if not len(ids):
        raise InputError(f"only stop_words occur min_count={min_count} times or more")
    return ids
