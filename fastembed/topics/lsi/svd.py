"""The leading singular vectors of a sparse matrix, with its products on threads."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ...basics.arrays import Doubles, slices
from ...basics.sparse import transposed
from ...corpus.selection import document_runs
from ...runtime.threads import Workers
from .lanczos import Product, largest_eigenpairs

_LEAST_SINGULAR_SHARE = 1e-6  # of the largest; its square is near the solver's rounding
_THREAD_ENTRIES = 2**17  # fewer are multiplied sooner than a thread wakes
_MAX_BLOCK_ENTRIES, _MAX_COLUMNS = 2**21, 8  # in one product, for the sake of Ctrl-C
_TOLERANCE = 1e-10  # of the squared singular values
_PROBE_TOLERANCE = 1e-2  # in the search for a value that the solver missed


class _Rows:
    """A matrix in blocks of rows. A row's product does not depend on how they are cut."""

    def __init__(self, matrix: Any, workers: Workers, threads: int) -> None:
        n_blocks = threads * math.ceil(matrix.nnz / threads / _MAX_BLOCK_ENTRIES)
        size = max(_THREAD_ENTRIES, int(1.02 * matrix.nnz / max(1, n_blocks)))
        self._blocks = [matrix[run] for run in document_runs(matrix.indptr, size)]
        self._map: Any = workers.map if len(self._blocks) > 1 else map

    def __matmul__(self, vectors: Doubles) -> Doubles:
        products: Doubles = np.concatenate([*self._map(lambda rows: rows @ vectors, self._blocks)])
        return products


def singular_vectors(
    matrix: Any, rank: int, seed: int, threads: int, after_product: Callable[[], object]
) -> tuple[Doubles, Doubles]:
    """The largest singular values of a CSR matrix, and their right vectors as columns.

    Each vector's largest entry is positive. A matrix of lower rank gives fewer. The matrix should
    have a norm of 1, since the test of convergence is absolute for values near zero.
    """
    is_wide = matrix.shape[0] < matrix.shape[1]
    with Workers(threads) as workers:
        forward, backward = (_Rows(m, workers, threads) for m in (matrix, transposed(matrix)))
        inner, outer = (backward, forward) if is_wide else (forward, backward)

        def square(vector: Doubles) -> Doubles:
            after_product()
            return outer @ (inner @ vector)

        squares, vectors = _leading_eigenpairs(square, min(matrix.shape), rank, seed)
        values = np.sqrt(squares.clip(min=0))
        axes = np.empty((rank, matrix.shape[1]))
        for run in slices(rank, _MAX_COLUMNS):
            part = vectors[:, run]
            if is_wide:
                part = backward @ np.ascontiguousarray(part)
                part /= np.where(values[run] > 0, values[run], 1)
            axes[run] = part.T
    for axis in axes:
        sizes = np.abs(axis)
        # Of entries that are equal but for rounding, the first decides.
        axis *= -1 if axis[(sizes >= (1 - 1e-6) * sizes.max()).argmax()] < 0 else 1
    n_found = np.count_nonzero(values > _LEAST_SINGULAR_SHARE * values[0])
    return values[:n_found], axes[:n_found].T


def _leading_eigenpairs(
    times: Product, size: int, count: int, seed: int
) -> tuple[Doubles, Doubles]:
    if size <= max(256, 2 * count + 1):  # small, or no larger than the solver's own basis
        return _largest(count, *np.linalg.eigh([times(unit) for unit in np.eye(size)]))
    generator = np.random.default_rng(seed)
    values, vectors = largest_eigenpairs(times, size, count, _TOLERANCE, generator)

    def times_the_rest(vector: Doubles) -> Doubles:
        rest: Doubles = times(vector) - vectors @ (values * (vector @ vectors))
        return rest

    # Lanczos can miss copies of a repeated value, such as documents that share no word give.
    margin = 100 * _TOLERANCE * values[0]
    while values[-1] > margin:
        [missed], _ = largest_eigenpairs(times_the_rest, size, 1, _PROBE_TOLERANCE, generator)
        if missed <= values[-1] + margin:
            break
        more_values, more_vectors = largest_eigenpairs(
            times_the_rest, size, count, _TOLERANCE, generator
        )
        values, vectors = _largest(count, np.r_[values, more_values], np.c_[vectors, more_vectors])
    return values, vectors


def _largest(count: int, values: Doubles, vectors: Doubles) -> tuple[Doubles, Doubles]:
    order = np.argsort(-values, kind="stable")[:count]
    return values[order], vectors[:, order]
