"""Documents as their distinct words, each with its amount."""

from typing import Any, NamedTuple

import numpy as np

from .._native.bags import fill_bags
from ..basics.arrays import Doubles, Ids, Longs
from .encoding import Numbered


class Bags(NamedTuple):
    """Compressed sparse rows, without the time that SciPy takes to make a small matrix.

    A bag's words are in rising order, so they are summed alike whatever the batch or word order.
    """

    offsets: Longs
    words: Ids
    amounts: Doubles

    @classmethod
    def of(cls, documents: Numbered, run: slice, rows: Longs | None = None) -> "Bags":
        """`rows` gives each word another number, or -1 to leave it out."""
        tokens, offsets, weights = documents.tokens, documents.offsets, documents.weights
        return cls(*fill_bags(tokens, offsets, run.start, run.stop, rows, weights))

    @classmethod
    def of_matrix(cls, matrix: Any) -> "Bags":
        return cls(
            matrix.indptr.astype(np.int64, copy=False),
            matrix.indices.astype(np.int32, copy=False),
            matrix.data,
        )

    def matrix(self, n_words: int) -> Any:
        """In SciPy's CSR form."""
        from scipy import sparse

        shape = len(self.offsets) - 1, n_words
        return sparse.csr_matrix((self.amounts, self.words, self.offsets), shape)
