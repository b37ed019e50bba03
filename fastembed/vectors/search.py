"""Exact nearest neighbours by cosine, in bounded memory and without a second copy of the matrix."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .._native.neighbours import keep_best
from .._native.rows import measure_rows, scan_rows
from ..basics.arrays import Array, Floats, Longs, slices
from ..runtime.machine import current_isa
from .matrices import Matrix, values_of, weighted_sums
from .passes import shared_pass

_BLOCK_FLOATS = 2**20
_BLOCK_QUERIES = 512
_SCAN_BYTES = 12  # read for each number, up to which a pass for each query beats one product
_SMALL_BYTES = 2**25  # which a cache may hold, and one thread measures sooner than several
_COSMUL_EPSILON = 1e-6  # as in gensim
_ONE = np.float32(1)

ANALOGY_METHODS = ("3cosadd", "3cosmul")


def inverse_lengths(matrix: Matrix) -> Floats:
    """One over the length of each row as stored, or zero for a row of zeros."""
    return _measured(matrix, None)


def cosines(matrix: Matrix, query: Floats) -> Floats:
    """Of each row with a unit vector, in one pass that also measures the rows."""
    scores = _measured(matrix, query)
    return scores.clip(-_ONE, _ONE, out=scores)


def _measured(matrix: Matrix, query: Floats | None) -> Floats:
    values, isa = np.ascontiguousarray(values_of(matrix)), current_isa()
    results = np.empty(len(values), np.float32)

    def measure(spans: Iterator[slice]) -> None:
        for span in spans:
            measure_rows(isa, values[span], results[span], query)

    if 0 < values.nbytes < _SMALL_BYTES:
        measure_rows(isa, values, results, query)
    else:
        shared_pass(measure, len(values), values.shape[1] * values.itemsize)
    return results


def unit_rows(matrix: Floats) -> Floats:
    return matrix * inverse_lengths(matrix)[:, None]


@dataclass(frozen=True)
class Candidates:
    """The rows of a matrix that a search may return."""

    matrix: Matrix
    scales: Floats
    """The `inverse_lengths` of the matrix."""
    rows: Longs | None = None
    """Distinct and rising; None for all."""
    source_rows: Longs | None = None
    """If the matrix was cut from another, the row that each of its rows has there."""

    def __len__(self) -> int:
        return len(self.matrix if self.rows is None else self.rows)

    def analogies(
        self, triples: Floats, method: str, topn: int, banned: Longs
    ) -> tuple[Longs, Floats]:
        """As `nearest`, for queries of three unit vectors: a is to b as c is to what?"""
        a, b, c = triples.swapaxes(0, 1)
        return self.nearest(unit_rows(b - a + c) if method == "3cosadd" else triples, topn, banned)

    def nearest(self, queries: Floats, topn: int, banned: Longs) -> tuple[Longs, Floats]:
        """For each unit query, the best rows outside its row of `banned`, and their cosines.

        Of equal scores the earlier row wins. Places left over have row -1 and score NaN.
        A query of three vectors is scored by 3CosMul instead.
        """
        size = min(topn + banned.shape[1], len(self))
        rows, scores = self.shortlists(queries, size)
        if self.source_rows is not None:
            rows = self.source_rows[rows]
        scores[_are_banned(rows, banned)] = -np.inf
        order = np.lexsort((rows, -scores))[:, : min(topn, size)]
        best = np.arange(len(order))[:, None], order
        rows, scores = rows[best], scores[best]
        spare = scores == -np.inf
        if queries.ndim == 2:
            scores = scores.clip(-1, 1)  # rounding can take a cosine just past one
        rows[spare], scores[spare] = -1, np.nan
        return rows, scores

    def shortlists(self, queries: Floats, size: int) -> tuple[Longs, Floats]:
        """For each query, rows among which are the best `size`, and their scores, in no order."""
        if not (len(queries) and size):
            return _empty_shortlists(len(queries), size)
        is_few = queries.ndim == 2 and len(queries) * self.matrix.dtype.itemsize <= _SCAN_BYTES
        if is_few and not self._suits_blas():
            return self._scanned(queries, size)
        return self._multiplied(queries, size)

    def _suits_blas(self) -> bool:
        return self.rows is None and self.matrix.dtype == np.float32

    def _scanned(self, queries: Floats, size: int) -> tuple[Longs, Floats]:
        """Reads the rows in their own type and where they lie, so memory alone sets the pace."""
        isa, values = current_isa(), values_of(self.matrix)

        def scan(spans: Iterator[slice]) -> tuple[Longs, Floats]:
            rows, scores = _empty_shortlists(len(queries), size)
            for span in spans:
                for query, best, found in zip(queries, scores, rows, strict=True):
                    scan_rows(isa, values, self.scales, self.rows, span, query, best, found)
            return rows, scores

        row_bytes = values.shape[1] * values.itemsize
        rows, scores = zip(*shared_pass(scan, len(self), row_bytes), strict=True)
        return np.concatenate(rows, axis=1), np.concatenate(scores, axis=1)

    def _multiplied(self, queries: Floats, size: int) -> tuple[Longs, Floats]:
        """Each product is small enough to be sifted while it is still in the cache."""
        isa, (found, scores) = current_isa(), _empty_shortlists(len(queries), size)
        for first, block, scales in self._blocks(min(len(queries), _BLOCK_QUERIES)):
            for batch in slices(len(queries), _BLOCK_QUERIES):
                if queries.ndim == 2:
                    dots, factors = queries[batch] @ block.T, scales
                else:
                    dots, factors = _cosmul(queries[batch], block, scales), np.ones_like(scales)
                keep_best(isa, dots, factors, first, scores[batch], found[batch])
        return found if self.rows is None else self.rows[found], scores

    def _blocks(self, n_queries: int) -> Iterator[tuple[int, Floats, Floats]]:
        """Where each starts among the candidates, its rows in float32, and their scales."""
        values = values_of(self.matrix)
        if self._suits_blas():
            for span in slices(len(self), _BLOCK_FLOATS // n_queries):
                yield span.start, values[span], self.scales[span]
            return
        for span in slices(len(self), _BLOCK_FLOATS // max(n_queries, values.shape[1])):
            rows = np.arange(span.start, span.stop) if self.rows is None else self.rows[span]
            yield span.start, weighted_sums(values, rows), self.scales[rows]


def _empty_shortlists(count: int, size: int) -> tuple[Longs, Floats]:
    return np.zeros((count, size), np.int64), np.full((count, size), -np.inf, np.float32)


def _are_banned(rows: Longs, banned: Longs) -> Array:
    if len(rows) == 1 and banned.size > 8:  # only one query can have a long list to exclude
        return np.isin(rows, banned)
    return np.asarray((rows[:, :, None] == banned[:, None, :]).any(axis=2))


def _cosmul(triples: Floats, block: Floats, scales: Floats) -> Floats:
    """Levy and Goldberg's (2014) b * c / a, on cosines moved into 0 to 1."""
    a, b, c = (((terms @ block.T * scales + 1) / 2).clip(min=0) for terms in triples.swapaxes(0, 1))
    return np.asarray(b * c / (a + _COSMUL_EPSILON), np.float32)
