"""Counting and joining neighbouring tokens of an encoded corpus. A bigram is one 64-bit key.

Its first half is a word, or a prefix: a word with the connectors after it (csrc/corpus/bigrams.h).
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from .._native.bigrams import FIRST_PREFIX, BigramLister, BigramTable
from ..basics.arrays import Array, Ids, Longs, concatenated, offsets_of
from ..basics.lazy import lazy
from ..corpus.selection import document_runs
from ..corpus.spool import Spool
from ..runtime.threads import Workers, threads_for

_RUN_TOKENS = 2**20
_SAMPLES = 256  # of the keys in a range that is merged


@dataclass(frozen=True)
class Text:
    tokens: Ids
    offsets: Longs

    def run(self, documents: slice) -> "Text":
        offsets = self.offsets[documents.start : documents.stop + 1]
        return Text(self.tokens[offsets[0] : offsets[-1]], offsets - offsets[0])


def words_of(keys: Longs) -> tuple[Longs, Longs]:
    return keys >> 32, keys & (2**32 - 1)


@dataclass(frozen=True, eq=False)
class Bigrams:
    keys: Longs
    """Sorted."""
    counts: Longs
    prefixes: Longs
    """The key of each, from the id `FIRST_PREFIX` down."""

    def ends(self, keys: Longs) -> tuple[Longs, Longs]:
        """The first and the last word of each."""
        first, last = words_of(keys)
        pending = np.flatnonzero(first > FIRST_PREFIX - len(self.prefixes))
        while len(pending):
            first[pending] = self.prefixes[FIRST_PREFIX - first[pending]] >> 32
            pending = pending[first[pending] > FIRST_PREFIX - len(self.prefixes)]
        return first, last

    def heads(self, keys: Longs) -> tuple[list[list[int]], Longs]:
        """The words of each distinct first half, and which of those each of the keys has."""
        firsts, places = np.unique(keys >> 32, return_inverse=True)
        prefixes, heads = self.prefixes.data, []
        for first in firsts.tolist():
            backwards, word = [], first
            while word > FIRST_PREFIX - len(prefixes):
                word, connector = divmod(prefixes[FIRST_PREFIX - word], 2**32)
                backwards.append(connector)
            heads.append([word, *reversed(backwards)])
        return heads, places


def count_bigrams(
    text: Text, roles: Array, threads: int, advance: Callable[[int], object]
) -> Bigrams:
    """Those of two words whose role is `END`, with nothing but connectors between them."""

    def count(listed: tuple[int, Longs]) -> tuple[int, tuple[Longs, Longs]]:
        n_tokens, keys = listed
        keys.sort()
        starts = _starts(keys)
        return n_tokens, (keys[starts], np.diff(starts, append=len(keys)))

    lister, runs = BigramLister(roles), map(text.run, document_runs(text.offsets, _RUN_TOKENS))
    listed = ((len(run.tokens), lister.keys_in(run.tokens, run.offsets)) for run in runs)
    tables: list[tuple[Longs, Longs]] = []
    with Workers(threads) as workers:
        for n_tokens, table in workers.map(count, listed):
            tables.append(table)
            # Merging only when the rest outweighs the first keeps the total work linear.
            if sum(len(keys) for keys, _ in tables[1:]) > 2 * len(tables[0][0]):
                tables = [_merged(tables)]
            advance(n_tokens)
    return Bigrams(*_merged(tables), lister.prefixes)


def _starts(keys: Longs) -> Longs:
    return np.flatnonzero(np.diff(keys, prepend=-1))


def _merged(tables: list[tuple[Longs, Longs]]) -> tuple[Longs, Longs]:
    """A range of keys at a time, for the sake of Ctrl-C."""
    step = max(1, _RUN_TOKENS // _SAMPLES)
    pivots = np.sort(np.concatenate([keys[::step] for keys, _ in tables]))[_SAMPLES::_SAMPLES]
    cuts = [np.searchsorted(keys, pivots) for keys, _ in tables]
    ranges = (
        zip(np.split(k, c), np.split(n, c), strict=True)
        for (k, n), c in zip(tables, cuts, strict=True)
    )
    keys, counts = zip(*map(_merged_at_once, zip(*ranges, strict=True)), strict=True)
    return concatenated(keys), concatenated(counts)


def _merged_at_once(tables: Iterable[tuple[Longs, Longs]]) -> tuple[Longs, Longs]:
    keys, counts = map(np.concatenate, zip(*tables, strict=True))
    order = np.argsort(keys, kind="stable")  # which finds the sorted runs
    keys = keys[order]
    starts = _starts(keys)
    return keys[starts], np.diff(offsets_of(counts[order])[np.append(starts, len(keys))])


@dataclass(frozen=True, eq=False)
class Joins:
    """The bigrams that one pass joins."""

    keys: Longs
    """Sorted."""
    phrases: Ids
    """The token that each becomes."""
    prefixes: Longs | None = None
    """As those of `Bigrams`, if a phrase has connectors."""

    @classmethod
    def of(cls, words: Iterable[Sequence[int]], phrases: Ids) -> tuple["Joins", Longs]:
        """From the words of each phrase. It also gives the order that the phrases are in now."""
        prefixes: dict[int, int] = {}
        keys = []
        for first, *connectors, last in words:
            head = first
            for word in connectors:
                head = prefixes.setdefault(head << 32 | word, FIRST_PREFIX - len(prefixes))
            keys.append(head << 32 | last)
        order = np.argsort(unsorted := np.array(keys, np.int64))
        listed = np.array(list(prefixes), np.int64) if prefixes else None
        return cls(unsorted[order], phrases[order], listed), order

    @lazy
    def table(self) -> BigramTable:
        prefixes = self.keys[:0] if self.prefixes is None else self.prefixes
        return BigramTable(self.keys, self.phrases, prefixes)

    def apply(self, text: Text, threads: int | None) -> Text:
        """From the left, so that of two overlapping bigrams the first is joined."""
        table, lengths = self.table, [np.zeros(0, np.int64)]

        def join(documents: slice) -> tuple[Ids, Longs]:
            run = text.run(documents)
            return table.join(run.tokens, run.offsets)

        runs = list(document_runs(text.offsets, _RUN_TOKENS // 4))
        with Workers(threads_for(runs, threads)) as workers, Spool(np.int32) as tokens:
            for joined, offsets in workers.map(join, runs):
                tokens.append(joined)
                lengths.append(np.diff(offsets))
            return Text(tokens.finish(), offsets_of(np.concatenate(lengths)))
