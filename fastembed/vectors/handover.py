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
    """A matrix for `torch.nn.Embedding`. Extra rows come last, so every key keeps its row."""

    matrix: Floats
    """A writable copy."""
    vocabulary: Vocabulary
    padding_row: int | None
    """All zeros."""
    unknown_row: int | None
    """The mean of all vectors."""

    def rows(self, keys: Iterable[Key]) -> Longs:
        """The row of each key. An unknown one gets `unknown_row`, or else is a `KeyError`."""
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
