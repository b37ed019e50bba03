"""Exact nearest neighbours by cosine, in bounded memory and without a second copy of the matrix."""

from dataclasses import dataclass

import numpy as np

from .._native.neighbours import keep_best
from ..basics.arrays import Array, Floats, Longs, slices
from ..runtime.machine import current_isa

_BLOCK_FLOATS = 2**20
_BLOCK_QUERIES = 512
_COSMUL_EPSILON = 1e-6  # as in gensim

ANALOGY_METHODS = ("3cosadd", "3cosmul")


def inverse_lengths(matrix: Floats) -> Floats:
    """One over each row's length, or zero for a row of zeros, whose cosines are then zero."""
    inverses = np.zeros(len(matrix), np.float32)
    for rows in slices(len(matrix), _BLOCK_FLOATS // matrix.shape[1]):
        lengths = np.sqrt(np.einsum("ij,ij->i", matrix[rows], matrix[rows], dtype=np.float64))
        np.divide(1, lengths, out=inverses[rows], where=lengths > 1e-38, casting="same_kind")
    return inverses


def unit_rows(matrix: Floats) -> Floats:
    return matrix * inverse_lengths(matrix)[:, None]


@dataclass(frozen=True)
class Candidates:
    """The rows of a matrix that a search may return."""

    matrix: Floats
    scales: Floats
    """The `inverse_lengths` of the matrix."""
    rows: Longs | None = None
    """Distinct and rising; None for all."""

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
        rows, scores = self._shortlists(queries, size)
        query = np.arange(len(queries))[:, None] * (len(self.matrix) + 1)  # keeps queries apart
        scores[np.isin(query + rows, query + banned, kind="sort")] = -np.inf
        order = np.lexsort((rows, -scores))[:, :topn]
        rows, scores = np.take_along_axis(rows, order, 1), np.take_along_axis(scores, order, 1)
        spare = scores == -np.inf
        if queries.ndim == 2:
            scores = scores.clip(-1, 1)  # rounding can take a cosine just past one
        rows[spare], scores[spare] = -1, np.nan
        return rows, scores

    def _shortlists(self, queries: Floats, size: int) -> tuple[Longs, Floats]:
        """Each product is small enough to be sifted while it is still in the cache."""
        scores = np.full((len(queries), size), -np.inf, np.float32)
        found = np.zeros((len(queries), size), np.int64)
        if not found.size:
            return found, scores
        isa = current_isa()
        widest = min(len(queries), _BLOCK_QUERIES)
        if self.rows is not None:  # then each block of the matrix is a copy
            widest = max(widest, self.matrix.shape[1])
        for span in slices(len(self), _BLOCK_FLOATS // widest):
            chosen: slice | Array = span if self.rows is None else self.rows[span]
            block, scales = self.matrix[chosen], self.scales[chosen]
            for batch in slices(len(queries), _BLOCK_QUERIES):
                if queries.ndim == 2:
                    dots, factors = queries[batch] @ block.T, scales
                else:
                    dots, factors = _cosmul(queries[batch], block, scales), np.ones_like(scales)
                keep_best(isa, dots, factors, span.start, scores[batch], found[batch])
        return found if self.rows is None else self.rows[found], scores


def _cosmul(triples: Floats, block: Floats, scales: Floats) -> Floats:
    """Levy and Goldberg's (2014) b * c / a, on cosines moved into 0 to 1."""
    a, b, c = (((terms @ block.T * scales + 1) / 2).clip(min=0) for terms in triples.swapaxes(0, 1))
    return np.asarray(b * c / (a + _COSMUL_EPSILON), np.float32)
