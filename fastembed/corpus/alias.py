"""Constant-time draws from a discrete distribution."""

import numpy as np
from numpy.typing import ArrayLike

from .._native import alias
from ..basics.arrays import Array, Longs
from ..basics.errors import InputError
from ..basics.options import SEED, integer
from ..runtime.machine import require_memory
from ..runtime.random import random_stream


class AliasTable:
    """Draws random positions in proportion to their weights, in constant time for each draw.

    It is the table from which word2vec draws its negative samples.

    Args:
        weights: A 1-D array of finite numbers of 0 or more, not all zero. They need not sum to 1.

    >>> AliasTable([0, 2.5, 0]).sample(3, seed=0).tolist()
    [1, 1, 1]
    """

    def __init__(self, weights: ArrayLike) -> None:
        try:
            shares = np.array(weights, np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"weights must be numbers: {error}") from None
        if shares.ndim != 1 or not 0 < len(shares) < 2**31:
            raise InputError(f"weights must be a non-empty 1-D array, not of shape {shares.shape}")
        if not (np.isfinite(shares).all() and shares.min() >= 0 and shares.max() > 0):
            raise InputError("weights must be finite, not negative, and not all zero")
        shares /= shares.max()  # first, so that the mean cannot overflow
        self._columns = alias.build(shares / shares.mean())

    def __len__(self) -> int:
        return len(self._columns)

    def sample(self, size: int, *, seed: int = 0) -> Longs:
        """Returns an int64 array of independent draws, each a position in the weights.

        Args:
            size: How many to draw.
            seed: The same seed gives the same draws, so pass another for each new batch.
        """
        integer(0).check("size", size)
        SEED.check("seed", seed)
        require_memory(8 * int(size), f"{size:,} draws", "draw fewer at a time")
        draws = np.empty(size, np.int64)
        alias.sample(self._columns, random_stream(seed), draws)
        return draws


def columns_of(table: AliasTable) -> Array:
    """As the kernels read them."""
    return table._columns
