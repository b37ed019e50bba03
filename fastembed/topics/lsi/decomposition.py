"""LSI's solver, for any matrix."""

import math
from typing import Any

import numpy as np

from ...basics.arrays import Doubles
from ...basics.errors import InputError
from ...basics.options import SEED, THREADS, integer
from ...basics.sparse import require_well_formed
from ...runtime.machine import require_memory, usable_cpus
from .svd import LEAST_SINGULAR_SHARE, singular_vectors


def truncated_svd(
    matrix: Any, rank: int, *, seed: int = 0, threads: int | None = None
) -> tuple[Doubles, Doubles]:
    """A sparse matrix's largest singular values, and their right vectors as rows, in float64.

    Entries may be negative. If the rows span fewer than `rank` dimensions, so do the results.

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
    # The solver's test of convergence is absolute for values near zero.
    if not math.isfinite(scale := float(np.linalg.norm(matrix.data))):
        raise InputError("the matrix holds NaN, infinity or numbers that are too large")
    if not scale:
        return np.zeros(0), np.zeros((0, matrix.shape[1]))
    matrix.data /= scale
    rank, threads = min(int(rank), *matrix.shape), int(threads or usable_cpus())
    require_memory(32 * rank * sum(matrix.shape), f"{rank:,} singular vectors", "lower the rank")
    values, axes = singular_vectors(matrix, rank, int(seed), threads, lambda: None)
    found = np.count_nonzero(values > LEAST_SINGULAR_SHARE * values[0])
    return scale * values[:found], axes.T[:found]
