"""GloVe's counts of words near each other, within a budget of memory (see csrc/corpus/pairs.h)."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack

import numpy as np

from ..._native.pairs import count_pairs, find_places
from ...basics.arrays import Floats, Ids, Longs, offsets_of, slices
from ...corpus.encoding import Encoded
from ...corpus.selection import document_runs
from ...corpus.spool import Spool, unload
from ...corpus.vocabulary import counts_of
from ...runtime.threads import Task, Workers

N_BINS = 32

_PLACE_BYTES, _PAIR_BYTES = 16, 12
_SCAN_TOKENS, _FIND_TOKENS = 2**24, 2**20
_MAX_WORD = 2**27  # neighbours of one word in one native call, for the sake of Ctrl-C
_MAX_BATCH = 2**22  # neighbours read in one native call, which bounds the pairs that it writes


def values_of(pairs: Ids) -> Floats:
    """A view of the pairs' third column."""
    return pairs[:, 2].view(np.float32)


class PairCounter:
    """Half of the budget is for places, and a quarter each for pairs on their way and for bins."""

    def __init__(self, corpus: Encoded, window: int, budget: int, threads: int) -> None:
        self._corpus, self._window, self._budget, self._threads = corpus, window, budget, threads
        self._counts = counts_of(corpus.vocabulary)
        self._capacity = max(1, min(budget // 2 // _PLACE_BYTES, len(corpus.tokens)))
        in_flight = 3 * (2 * threads + 1)  # each batch that `Workers.map` holds is copied twice
        self._batch = max(1, min(_MAX_BATCH, budget // 4 // _PAIR_BYTES // in_flight))

    def count(self, advance: Callable[[int], object]) -> list[Ids]:
        """Rows of word, other and log count, in bins by `other`. Large bins are mapped files."""
        places = np.empty((self._capacity, 2), np.int64)
        with ExitStack() as stack:
            heap_bytes = self._budget // 4 // N_BINS
            bins = [stack.enter_context(Spool(np.int32, heap_bytes)) for _ in range(N_BINS)]
            workers = stack.enter_context(Workers(self._threads))
            for n_tokens, parts in self._batches(places, workers):
                for spool, part in zip(bins, parts, strict=True):
                    spool.append(part.ravel())
                unload(self._corpus.tokens)
                advance(n_tokens)
            return [spool.finish().reshape(-1, 3) for spool in bins]

    def _batches(self, places: Longs, workers: Workers) -> Iterator[tuple[int, list[Ids]]]:
        """The binned pairs of a few words at a time, and how many tokens those words have."""
        most = min(len(places), _MAX_WORD // (2 * self._window))
        n_heavy = int(np.flatnonzero(self._counts > most).max(initial=-1)) + 1
        for word in range(n_heavy):
            yield int(self._counts[word]), _binned(self._count_in_pieces(word, places[:most]))
        for run in document_runs(offsets_of(self._counts[n_heavy:]), len(places)):
            words = slice(n_heavy + run.start, n_heavy + run.stop)
            yield from self._count_words(words, places, workers)

    def _count_words(
        self, words: slice, places: Longs, workers: Workers
    ) -> Iterator[tuple[int, list[Ids]]]:
        bounds = offsets_of(self._counts[words])

        def find(part: slice) -> Task:
            cursors = bounds[part].copy()
            for span in slices(len(self._corpus.tokens), _FIND_TOKENS):
                self._find(span, words.start + part.start, cursors, places)
                yield 0

        def count(batch: slice) -> tuple[int, list[Ids]]:
            own = bounds[batch.start : batch.stop + 1]
            return int(own[-1] - own[0]), _binned(
                self._count(words.start + batch.start, own, places)
            )

        cuts = np.searchsorted(bounds, np.linspace(0, bounds[-1], self._threads + 1)[:-1])
        workers.run(map(find, map(slice, cuts, [*cuts[1:], len(bounds) - 1])))
        return workers.map(count, document_runs(2 * self._window * bounds, self._batch))

    def _count_in_pieces(self, word: int, places: Longs) -> Ids:
        """For a word with too many places for one call."""
        totals = np.zeros(word + 1)
        for span in slices(len(self._corpus.tokens), min(len(places), _SCAN_TOKENS)):
            bounds = np.zeros(2, np.int64)
            self._find(span, word, bounds[1:], places)
            pairs = self._count(word, bounds, places)
            totals[pairs[:, 1]] += values_of(pairs)
        others = np.flatnonzero(totals)
        pairs = np.full((len(others), 3), word, np.int32)
        pairs[:, 1], values_of(pairs)[:] = others, totals[others]
        return pairs

    def _find(self, span: slice, first: int, cursors: Longs, places: Longs) -> None:
        tokens, offsets = self._corpus.tokens, self._corpus.offsets
        find_places(tokens, offsets, span.start, span.stop, self._window, first, cursors, places)

    def _count(self, first: int, bounds: Longs, places: Longs) -> Ids:
        most = np.minimum(2 * self._window * np.diff(bounds), first + np.arange(1, len(bounds)))
        pairs = np.empty((most.sum(), 3), np.int32)
        return pairs[: count_pairs(self._corpus.tokens, first, bounds, places, pairs)]


def _binned(pairs: Ids) -> list[Ids]:
    np.log(values_of(pairs), out=values_of(pairs))
    bins = (pairs[:, 1] % N_BINS).astype(np.uint8)
    ordered = pairs.take(np.argsort(bins, kind="stable"), axis=0)
    return np.split(ordered, np.cumsum(np.bincount(bins, minlength=N_BINS))[:-1])
