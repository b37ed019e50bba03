"""Vectors as a table for an embedding layer, such as PyTorch's."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ..basics.arrays import Floats, Longs
from ..basics.errors import InputTypeError
from ..corpus import Key, Vocabulary
from ..corpus.vocabulary import find_keys
from .keys import rows_of, warn_of_other_type
from .matrices import Matrix, floats_of


@dataclass(frozen=True, eq=False)
class EmbeddingTable:
    """The result of `Vectors.embedding_table`: a matrix for `torch.nn.Embedding`.

    Attributes:
        matrix: A writable float32 copy of the vectors. Any added rows come last, so that every key
            keeps its row.
        vocabulary: The keys, in the order of their rows.
        padding_row: The number of the row of zeros, or None if there is none.
        unknown_row: The number of the row for unknown keys, or None if there is none.

    >>> from fastembed import Vectors
    >>> table = Vectors(["tea", "cake"], [[1, 0], [0, 1]]).embedding_table(unknown=True)
    >>> table.rows(["cake", "jam"]).tolist(), table.matrix[table.unknown_row].tolist()
    ([1, 2], [0.5, 0.5])
    """

    matrix: Floats
    vocabulary: Vocabulary
    padding_row: int | None
    unknown_row: int | None

    def rows(self, keys: Iterable[Key]) -> Longs:
        """The row of each key, as an int64 array.

        An unknown key gets `unknown_row`, or raises `KeyError` if the table has no such row.
        """
        if isinstance(keys, str):
            raise InputTypeError("pass a list of keys, such as text.split()")
        if self.unknown_row is None:
            return rows_of(self.vocabulary, keys)
        keys = list(keys)
        rows = find_keys(self.vocabulary, keys)
        warn_of_other_type(self.vocabulary, compress(keys, rows < 0))
        rows[rows < 0] = self.unknown_row
        return rows


def embedding_table_of(
    vocabulary: Vocabulary, matrix: Matrix, padding: bool, unknown: bool
) -> EmbeddingTable:
    n_keys = len(matrix)
    table = np.zeros((n_keys + padding + unknown, matrix.shape[1]), np.float32)
    table[:n_keys] = floats_of(matrix)
    if unknown and n_keys:
        table[-1] = table[:n_keys].mean(axis=0, dtype=np.float64)
    padding_row, unknown_row = n_keys if padding else None, len(table) - 1 if unknown else None
    return EmbeddingTable(table, vocabulary, padding_row, unknown_row)
