"""Arranges tokens into blocks of documents by words, so that threads never share a count.

Documents are split into P parts, and so are words. A sweep has P rounds. In round r, task p samples
the block of document part p and word part (p + r) mod P.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..._native.gibbs import take_places
from ...basics.arrays import Array, Ids, Longs, TopicIds, assign, offsets_of, slices
from ...corpus.encoding import Encoded

_STEP_TOKENS = 2**16
_SMALL_OWNERS = 64  # an owner is small if this many fit into a part


@dataclass(frozen=True)
class Partition:
    """Owners (documents or words) split into parts of nearly equal size, and renumbered by part."""

    parts: Longs
    """Each owner's part."""
    rows: Ids
    """Each owner's new number."""
    bounds: Longs
    """The rows at which the parts start."""

    @classmethod
    def of(cls, sizes: Longs, n_parts: int) -> "Partition":
        # The largest go one by one to the lightest part, and the rest fill all parts to one level.
        parts, loads = np.empty(len(sizes), np.int64), np.zeros(n_parts)
        is_large = sizes * (n_parts * _SMALL_OWNERS) > sizes.sum()
        large = np.flatnonzero(is_large)
        for owner in large[np.argsort(-sizes[large], kind="stable")]:
            parts[owner] = lightest = loads.argmin()
            loads[lightest] += sizes[owner]
        rest = np.random.default_rng(0).permutation(np.flatnonzero(~is_large))
        level = ((sizes[rest].sum() + np.sort(loads).cumsum()) / np.arange(1, n_parts + 1)).min()
        ends = (level - loads).clip(min=0).cumsum()[:-1]
        parts[rest] = np.searchsorted(ends, offsets_of(sizes[rest])[:-1], side="right")
        rows = np.empty(len(sizes), np.int32)
        rows[np.argsort(parts, kind="stable")] = np.arange(len(sizes))
        return cls(parts, rows, offsets_of(np.bincount(parts, minlength=n_parts)))

    def by_row(self, values: Array) -> Array:
        moved = np.empty_like(values)
        moved[self.rows] = values
        return moved


class Layout:
    """Within a block, tokens lie in runs by their owner: the word if `by_word`, else the document.

    The runs of all owners against part 0 of the other side come first, then part 1, and so on.
    """

    def __init__(
        self, corpus: Encoded, documents: Partition, words: Partition, by_word: bool
    ) -> None:
        self._corpus, self._by_word = corpus, by_word
        self._owners, self._others = (words, documents) if by_word else (documents, words)
        self.n_owners, self.n_parts = len(self._owners.rows), len(words.bounds) - 1
        lengths = np.zeros(self.n_parts * self.n_owners, np.int64)
        for _, _, runs in self._steps():
            np.add.at(lengths, runs, 1)
        self.offsets = offsets_of(lengths)

    def arrange(self, assignments: TopicIds) -> tuple[Ids, TopicIds]:
        """For each token in this order: the row of what is not its owner, and its topic."""
        others, arranged = np.empty(len(assignments), np.int32), np.empty_like(assignments)
        for array in (others, arranged):
            assign(array, 0)  # or the first steps would wait for all their pages
        for span, other, places in self._places():
            others[places], arranged[places] = self._others.rows[other], assignments[span]
        return others, arranged

    def restore(self, arranged: TopicIds) -> TopicIds:
        """The topics in corpus order."""
        assignments = np.empty_like(arranged)
        for span, _, places in self._places():
            assignments[span] = arranged[places]
        return assignments

    def round(self, number: int) -> list[slice]:
        """The tokens of blocks that share no document and no word."""
        blocks = []
        for part in range(self.n_parts):
            first_run = (part + number) % self.n_parts * self.n_owners
            begin, end = self.offsets[first_run + self._owners.bounds[part : part + 2]].tolist()
            blocks.append(slice(begin, end))
        return blocks

    def _places(self) -> Iterator[tuple[slice, Array, Longs]]:
        """Works the places out again, since keeping them would double the memory."""
        cursors = self.offsets.copy()
        for span, other, runs in self._steps():
            take_places(runs, cursors)
            yield span, other, runs

    def _steps(self) -> Iterator[tuple[slice, Array, Longs]]:
        """For a few tokens at a time: what is not their owner, and their run."""
        first_runs = self._others.parts * self.n_owners
        for span, documents, words in tokens_by_step(self._corpus):
            owner, other = (words, documents) if self._by_word else (documents, words)
            yield span, other, first_runs[other] + self._owners.rows[owner]


def tokens_by_step(corpus: Encoded) -> Iterator[tuple[slice, Longs, Longs]]:
    """The document and the word of every token, a few tokens at a time."""
    for span in slices(len(corpus.tokens), _STEP_TOKENS):
        first, last = np.searchsorted(corpus.offsets, [span.start, span.stop - 1], side="right") - 1
        lengths = np.diff(corpus.offsets[first : last + 2].clip(span.start, span.stop))
        documents = np.repeat(np.arange(first, last + 1), lengths)
        yield span, documents, corpus.tokens[span].astype(np.int64)
