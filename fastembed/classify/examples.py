"""Training documents as the rows of their distinct words and n-grams."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from .._native.features import hash_words, keep_features, list_features, number_features
from ..basics.arrays import Array, Doubles, Floats, Ids, Longs, positions_of, runs_of
from ..basics.errors import InputError
from ..corpus import Corpus, Key, Vocabulary
from ..corpus.spool import Spool
from ..corpus.vocabulary import counts_of, find_keys, spellings_of, take_keys
from ..runtime.threads import Workers
from .features import FeatureRule, Features, key_table

_RUN_FEATURES = 2**18
_HEAP_BYTES = 2**28  # beyond which the examples are kept in a temporary file
_MAX_ROWS = 2**31 - 1
_MOST_EXPECTED = 2**21 - 1  # n-grams; a table for more is grown only when they come


@dataclass(frozen=True, eq=False)
class Examples:
    rows: Ids
    offsets: Longs
    features: Features
    lengths: Longs
    """In tokens."""

    def bags(self, documents: slice) -> Any:
        """Documents by rows, as a CSR matrix of ones."""
        from scipy import sparse

        bounds = self.offsets[documents.start : documents.stop + 1]
        rows = self.rows[bounds[0] : bounds[-1]]
        parts = np.ones(len(rows), np.float32), rows, bounds - bounds[0]
        return sparse.csr_matrix(parts, (len(bounds) - 1, len(self.features)))

    def known_shares(self, documents: Longs, masses: Floats) -> Doubles:
        """Of each one's mass, the share of the features that other documents have too."""
        assert self.features.frequencies is not None
        counts = np.diff(self.offsets)[documents]
        rows = self.rows[positions_of(self.offsets[documents], counts)]
        owners, own = np.repeat(np.arange(len(documents)), counts), masses[rows]
        known = np.bincount(owners, own * (self.features.frequencies[rows] > 1), len(documents))
        whole = np.bincount(owners, own, len(documents))
        return np.divide(known, whole, out=np.ones(len(documents)), where=known > 0)


@dataclass(frozen=True, kw_only=True, eq=False)
class FeatureChoice:
    """Which features get rows. Those that a model has `earlier` keep theirs, in their order."""

    rule: FeatureRule
    min_count: int
    max_ngrams: int
    max_with_singles: int
    """Beyond so many, the n-grams that only one document has are not worth their room."""
    earlier: Features | None
    kept_words: Sequence[Key] = ()
    """They get rows even if no document has them."""

    def examples(self, corpus: Corpus, threads: int) -> Examples:
        vocabulary, word_rows = self._words(corpus.vocabulary)
        subwords = self.rule.subwords_of(corpus.vocabulary)
        expected = (corpus.n_tokens * (self.rule.word_ngrams - 1) + len(subwords[0])) * 3 // 4
        counter = _NgramCounter(len(vocabulary), self.earlier, min(expected, _MOST_EXPECTED))
        list_run = partial(
            list_features,
            corpus.tokens,
            rows=word_rows,
            hashes=hash_words(*spellings_of(corpus.vocabulary)),
            subwords=subwords,
            word_ngrams=self.rule.word_ngrams,
            n_buckets=self.rule.n_buckets,
        )
        for_each_token = self.rule.word_ngrams + len(subwords[0]) // len(corpus.vocabulary)
        runs = runs_of(corpus.offsets, max(1, _RUN_FEATURES // for_each_token))
        bounds = (corpus.offsets[run.start : run.stop + 1] for run in runs)
        offsets, n_done = np.zeros(len(corpus) + 1, np.int64), 0
        with Spool(np.int32, _HEAP_BYTES) as spool, Workers(threads) as workers:
            for listed, ends in workers.map(list_run, bounds):
                offsets[n_done + 1 : n_done + 1 + len(ends)] = ends + len(spool)
                n_done += len(ends)
                spool.append(counter.number(listed))
            rows = spool.finish()

        keys, counts = counter.keys[: counter.n_rows], counter.counts[: counter.n_rows]
        kept, n_words = self._choose(counts, vocabulary), len(vocabulary)
        n_documents = len(corpus) + (self.earlier.n_documents if self.earlier else 0)
        features = Features(
            rule=self.rule,
            vocabulary=take_keys(vocabulary, np.flatnonzero(kept[:n_words])),
            keys=keys[n_words:][kept[n_words:]],
            frequencies=counts[kept].clip(max=_MAX_ROWS).astype(np.int32),
            n_documents=n_documents,
        )
        rows = rows if kept.all() else _keep(rows, offsets, kept)
        return Examples(rows, offsets, features, np.diff(corpus.offsets))

    def _words(self, found: Vocabulary) -> tuple[Vocabulary, Ids]:
        """All that may get a row, and the place among them of each that was found."""
        if self.earlier is None and not self.kept_words:
            return found, np.arange(len(found), dtype=np.int32)
        known = self.earlier.vocabulary if self.earlier else Vocabulary([], [])
        places: dict[Key, int] = {}
        for word in chain(known, found, self.kept_words):
            places.setdefault(word, len(places))
        rows = np.array([places[word] for word in found], np.int32)
        counts = np.zeros(len(places), np.int64)
        counts[: len(known)] = counts_of(known)
        counts[rows] += counts_of(found)
        return Vocabulary(list(places), counts), rows

    def _choose(self, counts: Longs, vocabulary: Vocabulary) -> Array:
        """If there are too many new n-grams, those in the fewest documents all go."""
        kept, n_words = counts >= max(1, self.min_count), len(vocabulary)
        n_old_words = len(self.earlier.vocabulary) if self.earlier else 0
        n_old_ngrams = len(self.earlier) - n_old_words if self.earlier else 0
        first_new, room = n_words + n_old_ngrams, max(0, self.max_ngrams - n_old_ngrams)
        if n_old_ngrams + np.count_nonzero(kept[first_new:]) > self.max_with_singles:
            kept[first_new:] &= counts[first_new:] > 1
        if np.count_nonzero(kept[first_new:]) > room:
            at_least = np.bincount(counts[first_new:])[::-1].cumsum()[::-1]
            kept[first_new:] = counts[first_new:] >= np.count_nonzero(at_least > room)
        kept[:n_old_words] = kept[n_words:first_new] = True
        if self.kept_words:
            kept[find_keys(vocabulary, self.kept_words)] = True
        if not kept[:n_words].any():
            raise InputError(f"no word is in min_count={self.min_count:,} documents; lower it")
        return kept


class _NgramCounter:
    """Gives n-grams rows in the order in which they come, and counts each row's documents."""

    def __init__(self, n_words: int, earlier: Features | None, n_expected: int) -> None:
        self._n_words = self.n_rows = n_words
        self.keys, self.counts = np.zeros(n_words, np.int32), np.zeros(n_words, np.int64)
        if earlier:
            assert earlier.keys is not None
            assert earlier.frequencies is not None
            of_words, of_ngrams = np.split(earlier.frequencies, [len(earlier.vocabulary)])
            self.counts[: len(of_words)] = of_words
            self.keys = np.concatenate([self.keys, earlier.keys])
            self.counts = np.concatenate([self.counts, of_ngrams])
            self.n_rows = len(self.keys)
        self._grow(n_expected)

    def number(self, features: Ids) -> Ids:
        if self.n_rows + len(features) >= len(self.keys):
            self._grow(self.n_rows + 2 * len(features))
        self.n_rows = number_features(self._table, features, self.n_rows, self.keys, self.counts)
        return features

    def _grow(self, room: int) -> None:
        n_rows, n_words = self.n_rows, self._n_words
        if n_rows + room > _MAX_ROWS // 2:
            raise InputError(
                "the texts have too many distinct n-grams; use shorter ones, or give the texts to "
                "partial_fit in parts"
            )
        self._table = key_table(self.keys[n_words:n_rows], n_words, room)
        size = n_words + len(self._table) // 2
        keys, counts = np.empty(size, np.int32), np.zeros(size, np.int64)
        keys[:n_rows], counts[:n_rows] = self.keys[:n_rows], self.counts[:n_rows]
        self.keys, self.counts = keys, counts


def _keep(rows: Ids, offsets: Longs, kept: Array) -> Ids:
    """Renumbers the rows and corrects the offsets, in place."""
    new_rows = np.where(kept, np.cumsum(kept, dtype=np.int32) - 1, -1)
    old_offsets = offsets.copy()
    for run in runs_of(old_offsets, 4 * _RUN_FEATURES):
        start, target = old_offsets[run.start], offsets[run.start]
        ends = old_offsets[run.start + 1 : run.stop + 1] - start
        keep_features(rows[start : start + ends[-1]], ends, new_rows)
        rows[target : target + ends[-1]] = rows[start : start + ends[-1]]
        offsets[run.start + 1 : run.stop + 1] = target + ends
    return rows[: offsets[-1]]
