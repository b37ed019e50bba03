"""Vectors of character n-grams, from which any spelling gets a vector (Bojanowski et al. 2017)."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np

from .._native.ngrams import hash_ngrams
from ..basics.arrays import Floats, Ids, Longs, offsets_of, row_runs, slices
from ..basics.errors import InputError
from ..basics.lazy import lazy
from ..corpus import Key
from ..files.reading import to_utf8
from ..storage import Contents
from .matrices import Matrix, floats_of, restore_matrix, store_matrix, weighted_sums

MAX_NGRAM, MAX_BUCKETS = 64, 2**28
"""For training. A model that fastText trained may have any sizes that its file can hold."""

_MAX_INT32 = 2**31 - 1
_MAX_CHARACTERS = 256  # of a word, which bounds the work for one that is really a blob of data
_RUN_WORDS = 2**14


def spell(words: Iterable[Key]) -> list[bytes]:
    return [to_utf8(str(word)[:_MAX_CHARACTERS]) for word in words]


@dataclass(frozen=True)
class NgramRule:
    shortest: int
    longest: int
    n_buckets: int = 2_000_000

    def buckets(self, spellings: Sequence[bytes]) -> tuple[Ids, Longs]:
        """The buckets of all words' n-grams, and the offsets that cut them by word."""
        bounds = offsets_of(np.fromiter(map(len, spellings), np.int64) + 2)
        marked = b"".join(b"<%b>" % word for word in spellings)
        return hash_ngrams(marked, bounds, self.shortest, self.longest, self.n_buckets)


def stored_rule(shortest: int, longest: int, n_buckets: int) -> NgramRule | None:
    """The rule of a model of fastText or gensim, or None if these settings give no n-grams."""
    if not n_buckets or max(1, shortest) > longest:
        return None
    return NgramRule(max(0, int(shortest)), int(longest), int(n_buckets))


@dataclass(frozen=True, eq=False)
class Subwords:
    rule: NgramRule
    matrix: Matrix
    buckets: Ids | None
    """Each row's bucket, since only those that were trained have rows; None if all have."""
    centre: Floats | None = None
    """What was taken off the known words' vectors, and so is taken off those of unseen words."""

    def of_known(self, spellings: Sequence[bytes], own_rows: Floats) -> Floats:
        """For each word, the mean of its own row and its n-grams' rows."""
        vectors, sizes = self.sums(spellings)
        for rows in row_runs(vectors):
            vectors[rows] += own_rows[rows]
            vectors[rows] /= sizes[rows, None] + 1
        return vectors

    def of_unseen(self, words: Iterable[Key]) -> tuple[Floats, Longs]:
        """For each word, the mean of its n-grams' rows, and how many of those there are."""
        vectors, sizes = self.sums(spell(words))
        vectors /= sizes[:, None].clip(min=1)
        if self.centre is not None:
            vectors[sizes > 0] -= self.centre
        return vectors, sizes

    def sums(self, spellings: Sequence[bytes]) -> tuple[Floats, Longs]:
        """For each word, the sum of its n-grams' rows, and how many of those there are."""
        sums = np.empty((len(spellings), self.matrix.shape[1]), np.float32)
        sizes = np.empty(len(spellings), np.int64)
        for run in slices(len(spellings), _RUN_WORDS):
            rows, offsets = self._bags(spellings[run])
            sums[run], sizes[run] = weighted_sums(self.matrix, rows, offsets), np.diff(offsets)
        return sums, sizes

    def rotated(self, rotation: Floats) -> "Subwords":
        centre = None if self.centre is None else self.centre @ rotation
        return replace(self, matrix=floats_of(self.matrix) @ rotation, centre=centre)

    def store(self, contents: Contents) -> None:
        contents.values["subwords"] = astuple(self.rule)
        store_matrix(self.matrix, contents, "subwords.vectors")
        if self.buckets is not None:
            contents.tensors["subwords.buckets"] = self.buckets
        if self.centre is not None:
            contents.tensors["subwords.centre"] = self.centre

    @classmethod
    def from_contents(cls, contents: Contents, size: int) -> "Subwords | None":
        if "subwords" not in contents.values:
            return None
        rule = NgramRule(*map(int, contents.values["subwords"]))
        if not (
            0 <= rule.shortest <= rule.longest <= _MAX_INT32 and 0 < rule.n_buckets <= _MAX_INT32
        ):
            raise InputError(
                "the lengths of its n-grams or the number of their buckets is out of range"
            )
        buckets = centre = None
        if "subwords.centre" in contents.tensors:
            centre = contents.tensor("subwords.centre", np.float32, size)
        if "subwords.buckets" in contents.tensors:
            buckets = contents.ids("subwords.buckets", np.int32, rule.n_buckets)
        n_rows = rule.n_buckets if buckets is None else len(buckets)
        matrix = restore_matrix(contents, "subwords.vectors", n_rows, size)
        return cls(rule, matrix, buckets, centre)

    @lazy
    def _index(self) -> tuple[Ids, Longs]:
        assert self.buckets is not None
        order = np.argsort(self.buckets)
        return self.buckets[order], order

    def _bags(self, spellings: Sequence[bytes]) -> tuple[Longs, Longs]:
        buckets, offsets = self.rule.buckets(spellings)
        if self.buckets is None:
            return buckets.astype(np.int64), offsets
        known, rows = self._index
        places = np.searchsorted(known, buckets)
        found = places < len(known)
        found[found] = known[places[found]] == buckets[found]
        return rows[places[found]], offsets_of(found)[offsets]
