"""Arranges tokens into blocks of documents by words, which threads sample side by side.

Documents are cut into tiles, whose counts fit the cache, and each tile belongs to one of P parts.
A tile's tokens are sorted by word, which gives it a block for each part of the words.
"""

import math
from itertools import pairwise

import numpy as np

from ..._native.gibbs import Tokens
from ...basics.arrays import Longs, TopicIds, padded_width, positions_of, slices
from ...corpus.encoding import Encoded
from ...runtime.threads import Workers
from .word_parts import WordParts

BEGIN, END, FIRST_DOCUMENT, PART = range(4)
"""The columns of an array of blocks."""

_TILE_BYTES = 2**20  # other sizes, from 256 KiB to 4 MiB, were no faster
# A word's counts are fetched once for each tile, which a small one does not repay.
_MIN_TILE_TOKENS, _MAX_TILE_TOKENS = 2**17, 2**22
_BLOCK_COST = 2**28  # tokens times topics, for the sake of Ctrl-C


class Layout:
    def __init__(
        self, corpus: Encoded, words: WordParts, n_parts: int, n_topics: int, count_bytes: int
    ) -> None:
        """`count_bytes` is what a sweep reads of all the documents' counts."""
        self._offsets, self.words, self.n_parts = corpus.offsets, words, n_parts
        self.most_tokens = _BLOCK_COST // (padded_width(n_topics) + 64)
        """In a block."""
        self._document_bits = 32 - max(1, (len(words.rows) - 1).bit_length())
        # The dense sampler finds a count within its tile by 31 bits.
        self._most_documents = min(2**self._document_bits, 2**31 // padded_width(n_topics))
        self._keys = np.empty(len(corpus.tokens), np.uint32)
        self._topics = np.empty(len(corpus.tokens), np.uint16)
        self.tokens = Tokens(
            corpus.tokens, words.rows, self._keys, self._topics, self._document_bits
        )
        self.tiles, self._tile_parts = self._cut_tiles(count_bytes)

    def arrange(self, topics: TopicIds, workers: Workers) -> None:
        """Takes the topics in corpus order."""
        first_keys = self.words.starts << self._document_bits

        def arrange_tile(tile: slice) -> Longs:
            offsets = self.offsets_of(tile)
            self.tokens.arrange(offsets, topics)
            keys = self._keys[offsets[0] : offsets[-1]]
            starts = np.searchsorted(keys, first_keys[first_keys < 2**32].astype(np.uint32))
            ends = np.full(len(first_keys) + 1 - len(starts), len(keys))
            return np.asarray(offsets[0] + np.append(starts, ends))

        bounds = np.array(list(workers.map(arrange_tile, self.tiles)), np.int64)
        self.blocks, self.document_parts = self._cut_blocks(bounds)
        """The blocks, and the part of the documents that each belongs to."""

    def restore(self, workers: Workers) -> TopicIds:
        """The topics in corpus order."""
        topics = np.empty_like(self._topics)
        workers.each(lambda tile: self.tokens.restore(self.offsets_of(tile), topics), self.tiles)
        return topics

    def offsets_of(self, tile: slice) -> Longs:
        return self._offsets[tile.start : tile.stop + 1]

    def _cut_tiles(self, count_bytes: int) -> tuple[list[slice], Longs]:
        """Of equal tokens. Parts take them in turn, since documents are often sorted by kind."""
        n_tokens = len(self._keys)
        wanted = min(count_bytes / _TILE_BYTES, n_tokens / _MIN_TILE_TOKENS)
        wanted = max(wanted, n_tokens / _MAX_TILE_TOKENS, 1)
        n_tiles = math.ceil(wanted / self.n_parts) * self.n_parts
        middles = (self._offsets[:-1] + self._offsets[1:]) / 2
        cuts = np.searchsorted(middles, np.arange(1, n_tiles) * (n_tokens / n_tiles)).tolist()
        tiles, parts = [], []
        for number, (first, last) in enumerate(pairwise([0, *cuts, len(middles)])):
            for piece in slices(last - first, self._most_documents):
                tiles.append(slice(first + piece.start, first + piece.stop))
                parts.append(number % self.n_parts)
        return tiles, np.array(parts, np.int64)

    def _cut_blocks(self, bounds: Longs) -> tuple[Longs, Longs]:
        """From each tile's bounds between word parts: the blocks, and their document parts."""
        bounds = bounds.reshape(len(self.tiles), len(self.words) + 2)
        begins, ends = bounds[:, :-1].ravel(), bounds[:, 1:].ravel()
        n_pieces = -((begins - ends) // self.most_tokens)
        whole = np.repeat(np.arange(len(begins)), n_pieces)
        begins = begins[whole] + self.most_tokens * positions_of(np.zeros_like(n_pieces), n_pieces)
        tiles, parts = np.divmod(whole, len(self.words) + 1)
        first_documents = np.array([tile.start for tile in self.tiles], np.int64)[tiles]
        ends = np.minimum(ends[whole], begins + self.most_tokens)
        return np.column_stack([begins, ends, first_documents, parts]), self._tile_parts[tiles]
