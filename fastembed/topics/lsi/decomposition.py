"""LSI's solver, for any matrix."""

import math
from typing import Any

import numpy as np

from ...basics.arrays import Doubles
from ...basics.errors import InputError
from ...basics.options import SEED, THREADS, integer
from ...basics.sparse import require_well_formed
from ...runtime.machine import require_memory, usable_cpus
from .svd import singular_vectors


def truncated_svd(
    matrix: Any, rank: int, *, seed: int = 0, threads: int | None = None
) -> tuple[Doubles, Doubles]:
    """Computes the largest singular values of a matrix, and their right singular vectors.

    This is the solver of `LSI` alone. It keeps a sparse matrix sparse.

    Args:
        matrix: A sparse or dense matrix. Its entries may be negative.
        rank: How many singular values to compute. Fewer are returned if the matrix has a lower
            rank.
        seed: The seed of the solver's random start.
        threads: The most threads to use. By default, the CPUs that this process may use.

    Returns:
        The singular values in falling order, and an array with their vectors as rows. Both are
        float64.

    >>> values, vectors = truncated_svd([[3, -4], [0, 0]], 2)
    >>> values.round(6).tolist(), vectors.round(6).tolist()
    ([5.0], [[-0.6, 0.8]])
    """
    from scipy import sparse

    integer(1).check("rank", rank)
    SEED.check("seed", seed)
    THREADS.check("threads", threads)
    require_well_formed(matrix)
    try:
        matrix = sparse.csr_matrix(matrix, dtype=np.float64, copy=True)
    except (TypeError, ValueError) as error:
        raise InputError(f"truncated_svd needs a matrix of numbers: {error}") from None
    require_well_formed(matrix)
    if not math.isfinite(scale := float(np.linalg.norm(matrix.data))):
        raise InputError("the matrix holds NaN, infinity or numbers that are too large")
    if not scale:
        return np.zeros(0), np.zeros((0, matrix.shape[1]))
    matrix.data /= scale
    rank, threads = min(int(rank), *matrix.shape), int(threads or usable_cpus())
    require_memory(32 * rank * sum(matrix.shape), f"{rank:,} singular vectors", "lower the rank")
    values, axes = singular_vectors(matrix, rank, int(seed), threads, lambda: None)
    return scale * values, axes.T
