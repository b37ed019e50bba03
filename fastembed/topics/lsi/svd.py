"""The leading singular vectors of a sparse matrix, by SciPy's Lanczos solver on threads."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from ...basics.arrays import Doubles
from ...basics.errors import InputError
from ...corpus.selection import document_runs
from ...runtime.threads import Workers

_THREAD_ENTRIES = 2**17  # fewer are multiplied sooner than a thread wakes
_TOLERANCE = 1e-10  # of the squared singular values
_PROBE_TOLERANCE = 1e-2  # in the search for a value that the solver missed

_Product = Callable[[Doubles], Doubles]


class _Rows:
    """A matrix in blocks of rows. A row's product does not depend on how they are cut."""

    def __init__(self, matrix: Any, workers: Workers, threads: int) -> None:
        size = max(_THREAD_ENTRIES, int(1.02 * matrix.nnz / threads))
        self._blocks = [matrix[run] for run in document_runs(matrix.indptr, size)]
        self._map: Any = workers.map if len(self._blocks) > 1 else map

    def __matmul__(self, vectors: Doubles) -> Doubles:
        products: Doubles = np.concatenate([*self._map(lambda rows: rows @ vectors, self._blocks)])
        return products


def truncated_svd(
    matrix: Any, rank: int, seed: int, threads: int, after_product: Callable[[], object]
) -> tuple[Doubles, Doubles]:
    """The largest singular values of a CSR matrix, and their right vectors as columns.

    Each vector's largest entry is positive. Where a value is zero, its vector is arbitrary.
    """
    is_wide = matrix.shape[0] < matrix.shape[1]
    with Workers(threads) as workers:
        forward, backward = (_Rows(m, workers, threads) for m in (matrix, matrix.T.tocsr()))
        inner, outer = (backward, forward) if is_wide else (forward, backward)

        def square(vector: Doubles) -> Doubles:
            after_product()
            return outer @ (inner @ vector)

        squares, vectors = _leading_eigenpairs(square, min(matrix.shape), rank, seed)
        values = np.sqrt(squares.clip(min=0))
        if is_wide:
            vectors = backward @ vectors
            vectors /= np.where(values > 0, values, 1)
    # Of entries that are equal but for rounding, the first decides.
    sizes = np.abs(vectors)
    largest = (sizes >= (1 - 1e-6) * sizes.max(axis=0)).argmax(axis=0)
    vectors *= np.where(vectors[largest, np.arange(rank)] < 0, -1, 1)
    return values, vectors


def _leading_eigenpairs(
    times: _Product, size: int, count: int, seed: int
) -> tuple[Doubles, Doubles]:
    if size <= max(256, 2 * count + 1):  # small, or no larger than the solver's own basis
        return _largest(count, *np.linalg.eigh([times(unit) for unit in np.eye(size)]))
    generator = np.random.default_rng(seed)
    values, vectors = _lanczos(times, size, count, _TOLERANCE, generator)

    def times_the_rest(vector: Doubles) -> Doubles:
        rest: Doubles = times(vector) - vectors @ (values * (vector @ vectors))
        return rest

    # Lanczos can miss copies of a repeated value, such as documents that share no word give.
    margin = 100 * _TOLERANCE * values[0]
    while values[-1] > margin:
        [missed], _ = _lanczos(times_the_rest, size, 1, _PROBE_TOLERANCE, generator)
        if missed <= values[-1] + margin:
            break
        more_values, more_vectors = _lanczos(times_the_rest, size, count, _TOLERANCE, generator)
        values, vectors = _largest(count, np.r_[values, more_values], np.c_[vectors, more_vectors])
    return values, vectors


def _largest(count: int, values: Doubles, vectors: Doubles) -> tuple[Doubles, Doubles]:
    order = np.argsort(-values, kind="stable")[:count]
    return values[order], vectors[:, order]


def _lanczos(
    times: _Product, size: int, count: int, tolerance: float, generator: np.random.Generator
) -> tuple[Doubles, Doubles]:
    from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

    operator = LinearOperator((size, size), times, dtype=np.float64)
    # From SciPy 1.17 on, the solver's restarts draw from a generator that must be given.
    seeded = {"rng": generator} if "rng" in inspect.signature(eigsh).parameters else {}
    try:
        start = generator.standard_normal(size)
        return _largest(count, *eigsh(operator, count, v0=start, tol=tolerance, **seeded))
    except ArpackError as error:
        raise InputError(
            "the solver cannot tell the topics apart, as when documents share no words; "
            f"ask for another number of them, or raise min_df ({error})"
        ) from error
