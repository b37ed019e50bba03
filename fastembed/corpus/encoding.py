"""Encodes blocks on all threads, into ids in order of falling frequency.

Each thread numbers words in a lexicon of its own, so none waits for another. When the source has
ended, the lexicons are merged and the stored ids are renumbered in place.
"""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from .._native.lexicon import Lexicon
from ..basics.arrays import Doubles, Ids, Longs, offsets_of, slices
from ..runtime.threads import Workers
from .blocks import Block
from .spool import Spool, unload
from .vocabulary import Key, PackedWords, Vocabulary, packed_vocabulary

MAX_COUNT = 2**62

_RENUMBER_TOKENS = 2**17


@dataclass(frozen=True)
class Encoded:
    """Every id is a position in the vocabulary, and the offsets span the tokens."""

    tokens: Ids
    offsets: Longs
    vocabulary: Vocabulary
    weights: Doubles | None = None
    """How much each token counts for, if not for one. No document then has a word twice."""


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
        self.key_type = key_type
        self.n_stop_words = len(self.lexicon)

    def encode(self, block: Block) -> tuple["_EncodedBlock", Ids, Longs]:
        known = len(self.lexicon)
        ids, ends = block.encode(self.lexicon)
        if self.n_stop_words:
            kept = ids >= self.n_stop_words
            ids, ends = ids[kept], offsets_of(kept)[ends]
        return _EncodedBlock(self, range(known, len(self.lexicon)), len(ids)), ids, ends


@dataclass(frozen=True)
class _EncodedBlock:
    """Who encoded a block, and which ids it gave out for the first time there."""

    encoder: _Encoder
    new_ids: range
    n_tokens: int


def encode(
    blocks: Iterable[Block],
    stop_words: frozenset[Key],
    threads: int,
    advance: Callable[[int], object],
) -> Encoded:
    encoders: dict[tuple[int, type], _Encoder] = {}

    def encode_block(block: Block) -> tuple[_EncodedBlock, Ids, Longs]:
        owner = threading.get_ident(), block.key_type
        if owner not in encoders:
            encoders[owner] = _Encoder(block.key_type, stop_words)
        return encoders[owner].encode(block)

    records = []
    with Workers(threads) as workers, Spool(np.int32) as tokens, Spool(np.int64) as offsets:
        offsets.append(np.zeros(1))
        for record, ids, ends in workers.map(encode_block, blocks):
            offsets.append(ends + len(tokens))
            tokens.append(ids)
            advance(len(ids))
            if len(ids):
                records.append(record)
        vocabulary, final_ids = _merge(records)
        encoded = Encoded(tokens.finish(), offsets.finish(), vocabulary)

        def renumber(work: tuple[Ids, _EncodedBlock]) -> None:
            ids, table = work[0], final_ids[work[1].encoder]
            for span in slices(len(ids), _RENUMBER_TOKENS):
                table.take(ids[span], out=ids[span], mode="clip")  # "raise" would copy
            unload(ids)

        bounds = offsets_of(np.array([record.n_tokens for record in records], np.int64))
        workers.each(renumber, zip(np.split(encoded.tokens, bounds[1:-1]), records, strict=False))
    return encoded


def _merge(records: list[_EncodedBlock]) -> tuple[Vocabulary, dict[_Encoder, Ids]]:
    """The vocabulary, and each encoder's way into it.

    Merging in the order of the blocks puts words of equal count in order of first appearance,
    whichever threads met them.
    """
    merged = Lexicon()
    encoders = {record.encoder for record in records}
    merged_ids = {encoder: np.zeros(len(encoder.lexicon), np.int32) for encoder in encoders}
    for record in records:
        begin, end = record.new_ids.start, record.new_ids.stop
        lexicon = record.encoder.lexicon
        merged_ids[record.encoder][begin:end] = merged.merge(lexicon, begin, end)

    spellings, bounds, counts = merged.contents()
    order, ranks = rank_by_count(counts)
    integers = any(encoder.key_type is int for encoder in encoders)
    keys = (
        np.frombuffer(spellings, np.int64)
        if integers
        else PackedWords(spellings, bounds[:-1], bounds[1:])
    )
    vocabulary = packed_vocabulary(keys[order], counts[order])
    return vocabulary, {encoder: ranks[ids] for encoder, ids in merged_ids.items()}


def rank_by_count(counts: Longs) -> tuple[Longs, Ids]:
    """The positions by falling count, and the rank of each position. Ties keep their order."""
    order = np.argsort(-counts, kind="stable")
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    return order, ranks
