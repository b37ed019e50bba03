"""Encodes blocks on all threads, into ids in order of falling frequency.

Each thread numbers words in a lexicon of its own, so none waits for another. When the source has
ended, the lexicons are merged and the stored ids are renumbered in place.
"""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from .._native.lexicon import Lexicon, renumber
from ..basics.arrays import Doubles, Ids, Longs, offsets_of, slices
from ..basics.errors import InputTypeError
from ..runtime.threads import Workers
from .blocks import Block
from .merging import Merger, NewWords
from .spool import Spool, load_for_writing, unload
from .vocabulary import Key, Vocabulary

MAX_COUNT = 2**62
_BLOCKS_AHEAD = 16  # to keep the workers busy while a reader decodes a large page of Parquet


@dataclass(frozen=True)
class Encoded:
    """Every id is a position in the vocabulary, and the offsets span the tokens."""

    tokens: Ids
    offsets: Longs
    vocabulary: Vocabulary
    weights: Doubles | None = None
    """How much each token counts for, if not for one. No document then has a word twice."""

    @property
    def n_documents(self) -> int:
        return len(self.offsets) - 1


class Numbered(Protocol):
    """Documents whose tokens are numbers, as in `Encoded`, whatever those stand for."""

    @property
    def tokens(self) -> Ids: ...

    @property
    def offsets(self) -> Longs: ...

    @property
    def weights(self) -> Doubles | None: ...


def count_words(tokens: Ids, weights: Doubles | None, n_words: int) -> Longs:
    """Sums of weights are rounded up."""
    if weights is not None:
        sums = np.ceil(np.bincount(tokens, weights, n_words))
        return np.asarray(sums.clip(max=MAX_COUNT), np.int64)
    counts = np.zeros(n_words, np.int64)
    for span in slices(len(tokens), 2**20):
        np.add.at(counts, tokens[span], 1)
    return counts


class _Encoder:
    """One thread's lexicon. Stop words take its first ids, so a comparison finds them."""

    def __init__(self, key_type: type, stop_words: frozenset[Key]) -> None:
        self.lexicon = Lexicon()
        if key_type is str:
            self.lexicon.add_words([word for word in stop_words if isinstance(word, str)])
        else:
            numbers = [word for word in stop_words if isinstance(word, int) and abs(word) < 2**63]
            self.lexicon.add_integers(np.array(numbers, np.int64))
        self.n_stop_words = len(self.lexicon)

    def encode(self, block: Block) -> tuple["_EncodedBlock", Ids, Longs]:
        known = len(self.lexicon)
        ids, ends = block.encode(self.lexicon)
        if self.n_stop_words:
            kept = ids >= self.n_stop_words
            ids, ends = ids[kept], offsets_of(kept)[ends]
        new_words = NewWords(
            self.lexicon, range(known, len(self.lexicon)), self.lexicon.hashes(known)
        )
        return _EncodedBlock(new_words, block.key_type, len(ids)), ids, ends


@dataclass(frozen=True)
class _EncodedBlock:
    new_words: NewWords
    key_type: type
    n_tokens: int


def encode(
    blocks: Iterable[Block],
    stop_words: frozenset[Key],
    threads: int,
    advance: Callable[[int], object],
) -> Encoded:
    """With no threads, the caller does the work."""
    encoders: dict[tuple[int, type], _Encoder] = {}

    def encode_block(block: Block) -> tuple[_EncodedBlock, Ids, Longs]:
        owner = threading.get_ident(), block.key_type
        if owner not in encoders:
            encoders[owner] = _Encoder(block.key_type, stop_words)
        return encoders[owner].encode(block)

    records: list[_EncodedBlock] = []
    # The workers stop first, since they write to the spool.
    with (
        Spool(np.int32) as tokens,
        Spool(np.int64) as offsets,
        Workers(threads, _BLOCKS_AHEAD) as workers,
    ):

        def stores() -> Iterator[Callable[[], None]]:
            for record, ids, ends in workers.map(encode_block, blocks):
                offsets.append(ends + len(tokens))
                advance(len(ids))
                if len(ids):
                    records.append(record)
                    if record.key_type is not records[0].key_type:
                        raise InputTypeError("some files hold integer tokens, and others words")
                    yield tokens.append_later(ids)

        offsets.append(np.zeros(1))
        workers.each(lambda store: store(), stores())
        vocabulary, final_ids = _merge(records, workers)
        encoded = Encoded(tokens.finish(), offsets.finish(), vocabulary)

        def finish_block(work: tuple[Ids, _EncodedBlock]) -> None:
            ids, record = work
            load_for_writing(ids)
            renumber(ids, final_ids[record.new_words.lexicon])
            unload(ids)

        bounds = offsets_of(np.array([record.n_tokens for record in records], np.int64))
        blocks_ids = np.split(encoded.tokens, bounds[1:-1])
        workers.each(finish_block, zip(blocks_ids, records, strict=False))
    return encoded


def _merge(records: list[_EncodedBlock], workers: Workers) -> tuple[Vocabulary, dict[Lexicon, Ids]]:
    """The vocabulary, and each lexicon's way into it."""
    merger = Merger([record.new_words for record in records], workers)
    _, ranks = rank_by_count(merger.counts)
    key_type = records[0].key_type if records else str
    return merger.vocabulary(ranks, key_type), merger.final_ids(ranks)


def rank_by_count(counts: Longs) -> tuple[Longs, Ids]:
    """The positions by falling count, and the rank of each position. Ties keep their order."""
    # NumPy sorts bytes in one pass, and few counts are too large for one.
    rarity = 255 - np.minimum(counts, 255).astype(np.uint8)
    order = np.argsort(rarity, kind="stable")
    common = order[: len(order) - np.count_nonzero(rarity)]
    common[:] = common[np.argsort(-counts[common], kind="stable")]
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order), dtype=np.int32)
    return order, ranks
