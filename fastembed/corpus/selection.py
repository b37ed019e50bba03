"""Parts of an encoded corpus: some of its documents, or some of its words."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..basics.arrays import Array, Ids, Longs, offsets_of, positions_of, runs_of
from ..basics.errors import InputError, InputTypeError, PositionError, warn
from .encoding import Encoded, Numbered, count_words, rank_by_count
from .spool import Spool
from .vocabulary import Key, Vocabulary, counts_of, key_type_of, keys_at, take_keys, with_counts

RUN_TOKENS = 2**18


def document_runs(offsets: Longs, size: int = RUN_TOKENS) -> Iterator[slice]:
    """Consecutive documents, about `size` tokens at a time, to bound temporary memory."""
    return runs_of(offsets, size)


def selected_positions(selection: Any, n_documents: int) -> Longs:
    """Those that a caller's slice, positions or mask stand for."""
    if isinstance(selection, slice):
        return np.arange(*selection.indices(n_documents))
    if np.ma.is_masked(selection):
        raise InputError("the selection has masked entries; fill them in, as with .filled()")
    index = np.asarray(selection)
    if index.ndim != 1 or (index.size and index.dtype.kind not in "iub"):
        raise InputTypeError("documents are selected by a position, positions or a mask")
    try:
        return np.arange(n_documents)[index if index.size else []]
    except IndexError as error:
        raise PositionError(f"the corpus has {n_documents:,} documents: {error}") from None


def select_documents(encoded: Encoded, positions: Longs, keep_columns: bool) -> Encoded:
    """The documents at the given positions, with the same words or a vocabulary of their own."""
    starts = encoded.offsets[positions]
    lengths = encoded.offsets[positions + 1] - starts
    offsets = offsets_of(lengths)
    with Spool(np.int32) as spool:
        for run in document_runs(offsets):
            spool.append(encoded.tokens[positions_of(starts[run], lengths[run])])
        tokens = spool.finish()
    weights = None if encoded.weights is None else encoded.weights[positions_of(starts, lengths)]
    counts = count_words(tokens, weights, len(encoded.vocabulary))
    if keep_columns:
        return Encoded(tokens, offsets, with_counts(encoded.vocabulary, counts), weights)
    order, ranks = rank_by_count(counts)
    for run in document_runs(offsets):
        span = slice(offsets[run.start], offsets[run.stop])
        tokens[span] = ranks[tokens[span]]
    present = order[: np.count_nonzero(counts)]
    return Encoded(tokens, offsets, take_keys(encoded.vocabulary, present, counts[present]))


def select_words(documents: Numbered, new_ids: Array, vocabulary: Vocabulary) -> Encoded:
    """The same documents in another vocabulary. A word whose new id is -1 is left out."""
    tokens, offsets, weights = documents.tokens, documents.offsets, documents.weights
    weights = None if weights is None else weights[new_ids[tokens] >= 0]
    if len(tokens) <= RUN_TOKENS:
        return Encoded(*_without_negatives(new_ids[tokens], offsets), vocabulary, weights)
    lengths = np.zeros(len(offsets) - 1, np.int64)
    with Spool(np.int32) as spool:
        for run in document_runs(offsets):
            bounds = offsets[run.start : run.stop + 1]
            ids = new_ids[tokens[bounds[0] : bounds[-1]]]
            ids, bounds = _without_negatives(ids, bounds - bounds[0])
            lengths[run] = np.diff(bounds)
            spool.append(ids)
        return Encoded(spool.finish(), offsets_of(lengths), vocabulary, weights)


def _without_negatives(ids: Array, offsets: Longs) -> tuple[Ids, Longs]:
    (kept,) = (ids >= 0).nonzero()
    return ids[kept].astype(np.int32, copy=False), kept.searchsorted(offsets)


def keep_words(encoded: Encoded, ids: Longs) -> Encoded:
    """The same documents with only these words, which are in rising order."""
    if len(ids) == len(encoded.vocabulary):
        return encoded
    new_ids = np.full(len(encoded.vocabulary), -1)
    new_ids[ids] = np.arange(len(ids))
    return select_words(encoded, new_ids, take_keys(encoded.vocabulary, ids))


def without_words(encoded: Encoded, words: frozenset[Key]) -> Encoded:
    vocabulary = encoded.vocabulary
    return keep_words(encoded, not_among(words, vocabulary, np.arange(len(vocabulary))))


def with_empty_columns(encoded: Encoded, words: frozenset[Key]) -> Encoded:
    vocabulary = encoded.vocabulary
    return with_only_columns(encoded, not_among(words, vocabulary, np.arange(len(vocabulary))))


def with_only_columns(encoded: Encoded, ids: Longs) -> Encoded:
    """Without other words' tokens, but with their places, so that a matrix keeps its width."""
    vocabulary = encoded.vocabulary
    if len(ids) == len(vocabulary):
        return encoded
    new_ids = np.full(len(vocabulary), -1)
    new_ids[ids] = ids
    counts = counts_of(vocabulary) * (new_ids >= 0)
    return select_words(encoded, new_ids, with_counts(vocabulary, counts))


def warn_if_inapplicable(stop_words: frozenset[Key], vocabulary: Vocabulary) -> None:
    key_type = key_type_of(vocabulary)
    if stop_words and len(vocabulary) and not any(isinstance(w, key_type) for w in stop_words):
        warn(
            f"stop_words has no effect: the tokens are {key_type.__name__}, but no stop word "
            "is; name a matrix's columns with Corpus.from_counts(matrix, vocabulary), or give "
            "stop_words in the tokens' form"
        )


def not_among(words: frozenset[Key], vocabulary: Vocabulary, ids: Longs) -> Longs:
    """Those of the ids that stand for other words."""
    return ids[[word not in words for word in keys_at(vocabulary, ids)]] if words else ids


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
    # A matrix's empty columns stay unless min_count asks for more, so that results line up with it.
    ids = np.flatnonzero(counts >= (min_count if min_count > 1 else 0))
    ids = not_among(stop_words, vocabulary, ids)
    if not counts[ids].any():
        raise InputError(f"only stop_words occur min_count={min_count} times or more")
    return ids
