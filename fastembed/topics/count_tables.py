"""The samplers' counts of owners (documents or words) by topics. See csrc/topics/counts.h."""

from typing import Any

import numpy as np

from .._arrays import (
    LINE_FLOATS,
    Array,
    Ids,
    Longs,
    TopicIds,
    offsets_of,
    padded_matrix,
    positions_of,
)
from .._native.gibbs import TopicCounts
from ..corpus.selection import document_runs


class DenseCounts:
    def __init__(self, n_owners: int, n_topics: int) -> None:
        self._table = padded_matrix(n_owners, n_topics, np.int32)
        self._table[:] = 0
        self._n_topics = n_topics
        self.native = TopicCounts(n_topics, self._table.reshape(-1))

    def add(self, rows: Array, topics: Array, amounts: Array | int = 1) -> None:
        cells = rows.astype(np.int64) * self._table.shape[1] + topics
        np.add.at(self._table.reshape(-1), cells, np.asarray(amounts, np.int32))

    def entries(self) -> tuple[Array, Ids]:
        """The topic and the count of every entry above zero."""
        cells = np.flatnonzero(self._table > 0)
        return cells % self._table.shape[1], self._table.reshape(-1)[cells]

    def lengths(self) -> Array:
        """How many of those entries each row has."""
        return np.asarray(np.count_nonzero(self._table, axis=1))


class SparseCounts:
    def __init__(self, most_topics: Longs, n_topics: int) -> None:
        """`most_topics` bounds the length of each row's list."""
        lines = np.minimum(most_topics, n_topics) // LINE_FLOATS + 1
        self._starts = offsets_of(lines * LINE_FLOATS)
        self._topics, self._counts = padded_matrix(2, self._starts[-1], np.int32)
        self._topics[:], self._counts[:] = n_topics, 0
        self._lengths = np.zeros(len(lines), np.int32)
        self.native = TopicCounts(n_topics, self._counts, self._topics, self._starts, self._lengths)

    def add(self, rows: Array, topics: Array, amounts: Array) -> None:
        """For a few entries, which are not yet in their lists."""
        for row, topic, amount in zip(rows, topics, amounts, strict=True):
            place = self._starts[row] + self._lengths[row]
            self._topics[place], self._counts[place] = topic, amount
            self._lengths[row] += 1

    def add_runs(self, assignments: TopicIds, offsets: Longs, rows: Ids) -> None:
        for run in document_runs(offsets):
            self.native.add_runs(assignments, offsets[run.start : run.stop + 1], rows[run])

    def entries(self) -> tuple[Array, Ids]:
        places = positions_of(self._starts[:-1], self._lengths.astype(np.int64))
        return self._topics[places], self._counts[places]

    def lengths(self) -> Array:
        return self._lengths


def to_csr(table: DenseCounts | SparseCounts, rows: Ids, n_topics: int) -> Any:
    """A SciPy matrix whose row i is the table's `rows[i]`."""
    from scipy import sparse

    topics, counts = table.entries()
    matrix = sparse.csr_matrix((counts, topics, offsets_of(table.lengths())), (len(rows), n_topics))
    return matrix[rows].sorted_indices()
