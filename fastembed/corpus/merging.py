"""Merges the threads' lexicons into one vocabulary, on all threads.

Think of one list of the words that were new to a lexicon, block after block. A word has a place in
it for each lexicon that met it. First places are in order of first appearance in the corpus,
whichever threads took the blocks. Words are split into shards by a hash, and each is merged alone.
"""

from dataclasses import dataclass

import numpy as np

from .._native.lexicon import Lexicon, WordList
from ..basics.arrays import Array, Ids, Longs, offsets_of
from ..runtime.threads import Workers
from .vocabulary import PackedWords, Vocabulary, packed_vocabulary

_SHARD_WORDS = 2**15
_MAX_SHARDS = 64  # each looks through the whole list for its words


@dataclass(frozen=True)
class NewWords:
    """The words that a lexicon first met in one block."""

    lexicon: Lexicon
    ids: range
    hashes: Array


@dataclass(frozen=True)
class _Shard:
    first_places: Longs
    spellings: bytes
    bounds: Longs


class Merger:
    """`counts` has each word's total at its first place, and zero at its others."""

    def __init__(self, new_words: list[NewWords], workers: Workers) -> None:
        self._new_words, self._workers = new_words, workers
        words = WordList([(new.lexicon, new.ids.start, new.ids.stop) for new in new_words])
        hashes = np.concatenate([np.zeros(0, np.uint8), *(new.hashes for new in new_words)])
        n_shards = min(len(hashes) // _SHARD_WORDS + 1, _MAX_SHARDS)
        self.counts = np.zeros(len(hashes), np.int64)
        self._first_places = np.empty(len(hashes), np.int64)  # of the word at each place

        def merge(own_hashes: Array) -> _Shard:
            places = np.flatnonzero((hashes >= own_hashes[0]) & (hashes <= own_hashes[-1]))
            lexicon = Lexicon()
            ids, first_places = lexicon.merge(words, places)
            spellings, bounds, self.counts[first_places] = lexicon.contents()
            self._first_places[places] = first_places[ids]
            return _Shard(first_places, spellings, bounds)

        shares = np.array_split(np.arange(256, dtype=np.uint8), n_shards)
        self._shards = list(workers.map(merge, shares))

    def vocabulary(self, ranks: Ids, key_type: type) -> Vocabulary:
        """With each word at the rank of its first place."""
        n_words = sum(len(shard.first_places) for shard in self._shards)
        starts, stops, counts = (np.empty(n_words, np.int64) for _ in range(3))
        offsets = offsets_of(np.array([len(shard.spellings) for shard in self._shards]))

        def put(number: int) -> None:
            shard = self._shards[number]
            positions, bounds = ranks[shard.first_places], shard.bounds + offsets[number]
            starts[positions], stops[positions] = bounds[:-1], bounds[1:]
            counts[positions] = self.counts[shard.first_places]

        self._workers.each(put, range(len(self._shards)))
        spellings = b"".join(shard.spellings for shard in self._shards)
        if key_type is int:
            return packed_vocabulary(np.frombuffer(spellings, np.int64)[starts // 8], counts)
        return packed_vocabulary(PackedWords(spellings, starts, stops), counts)

    def final_ids(self, ranks: Ids) -> dict[Lexicon, Ids]:
        """For each lexicon, the position in that vocabulary of every id."""
        parts: dict[Lexicon, list[Longs]] = {}
        place = 0
        for new in self._new_words:
            if new.lexicon not in parts:
                parts[new.lexicon] = [np.zeros(new.ids.start, np.int64)]  # for the stop words
            parts[new.lexicon].append(self._first_places[place : place + len(new.ids)])
            place += len(new.ids)
        tables = self._workers.map(lambda part: ranks[np.concatenate(part)], parts.values())
        return dict(zip(parts, tables, strict=True))
