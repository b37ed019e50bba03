"""Counting and joining neighbouring tokens of an encoded corpus. A bigram is one 64-bit key."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from .._native.bigrams import BigramTable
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

    def bigrams(self) -> Longs:
        """The key of the bigram that starts at each token, or -1 at a document's end."""
        keys = self.tokens.astype(np.int64) << 32
        keys[:-1] |= self.tokens[1:]
        keys[self.offsets[self.offsets > 0] - 1] = -1
        return keys


def words_of(keys: Longs) -> tuple[Longs, Longs]:
    return keys >> 32, keys & (2**32 - 1)


def count_bigrams(
    text: Text, eligible: Array, threads: int, advance: Callable[[int], object]
) -> tuple[Longs, Longs]:
    """The sorted keys of the bigrams of two eligible words, and their counts."""

    def count(documents: slice) -> tuple[int, tuple[Longs, Longs]]:
        run = text.run(documents)
        keys, fit = run.bigrams()[:-1], eligible[run.tokens]
        keys = keys[fit[:-1] & fit[1:] & (keys >= 0)]
        keys.sort()
        starts = _starts(keys)
        return len(run.tokens), (keys[starts], np.diff(starts, append=len(keys)))

    tables: list[tuple[Longs, Longs]] = []
    with Workers(threads) as workers:
        for n_tokens, table in workers.map(count, document_runs(text.offsets, _RUN_TOKENS)):
            tables.append(table)
            # Merging only when the rest outweighs the first keeps the total work linear.
            if sum(len(keys) for keys, _ in tables[1:]) > 2 * len(tables[0][0]):
                tables = [_merged(tables)]
            advance(n_tokens)
    return _merged(tables)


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

    @lazy
    def table(self) -> BigramTable:
        return BigramTable(self.keys, self.phrases)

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
