"""The largest eigenvalues of a symmetric matrix, by thick-restart Lanczos.

SciPy's solver would do, but it spends seconds in single calls, which Ctrl-C cannot stop.
"""

from collections.abc import Callable

import numpy as np

from ...basics.arrays import Doubles, slices
from ...basics.errors import InputError

Product = Callable[[Doubles], Doubles]

_MIN_BASIS, _MAX_RESTARTS = 20, 1000
_ROUNDING = 1e-13  # as a share of the largest eigenvalue
_ROTATION_COST = 2**28  # multiplications in one call


def largest_eigenpairs(
    times: Product, size: int, count: int, tolerance: float, generator: np.random.Generator
) -> tuple[Doubles, Doubles]:
    """The values in falling order, and their vectors as columns. `size` exceeds 2 * `count` + 1."""
    width = max(2 * count + 1, _MIN_BASIS)
    basis, projected = np.empty((width + 1, size)), np.zeros((width, width))
    basis[0], n_kept, scale = _new_direction(basis[:0], generator), 0, 0.0
    for _ in range(_MAX_RESTARTS):
        for row in range(n_kept, width):
            rest = times(basis[row])
            scale = max(scale, float(np.linalg.norm(rest)))
            # Nearly all of it lies along the last two rows, so that one full pass removes the rest.
            first = 0 if row == n_kept else row - 1
            projected[row, first : row + 1] = _remove(basis[first : row + 1], rest)
            projected[row, : row + 1] += _remove(basis[: row + 1], rest)
            residual = float(np.linalg.norm(rest))
            if residual > _ROUNDING * scale:
                basis[row + 1] = rest / residual
            else:  # the matrix maps the basis into itself
                basis[row + 1], residual = _new_direction(basis[: row + 1], generator), 0
        values, rotation = (part[..., ::-1] for part in np.linalg.eigh(projected))
        errors = residual * np.abs(rotation[-1, :count])
        is_done = (errors <= np.maximum(tolerance * values[:count], _ROUNDING * scale)).all()
        n_kept = count if is_done else count + (width - count) // 3
        kept = np.ascontiguousarray(rotation[:, :n_kept].T)
        for columns in slices(size, _ROTATION_COST // kept.size):
            basis[:n_kept, columns] = kept @ basis[:width, columns]
        if is_done:
            return values[:count], basis[:count].T
        basis[n_kept] = basis[width]
        projected = np.diag(np.where(np.arange(width) < n_kept, values, 0))
    raise InputError(
        "the solver cannot tell the topics apart, as when documents share no words; "
        "ask for another number of them, or raise min_df"
    )


def _remove(basis: Doubles, vector: Doubles) -> Doubles:
    """Takes the vector's parts along the rows out of it, and returns their sizes."""
    parts: Doubles = basis @ vector
    vector -= parts @ basis
    return parts


def _new_direction(basis: Doubles, generator: np.random.Generator) -> Doubles:
    vector = generator.standard_normal(basis.shape[1:])
    for _ in range(2):
        _remove(basis, vector)
    return np.asarray(vector / np.linalg.norm(vector))
