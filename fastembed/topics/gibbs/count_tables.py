"""The samplers' counts of owners (documents or words) by topics. See csrc/topics/counts.h."""

from typing import Any, NamedTuple

import numpy as np

from ..._native.gibbs import TopicCounts
from ...basics.arrays import (
    LINE_FLOATS,
    Array,
    Ids,
    Longs,
    TopicIds,
    assign,
    concatenated,
    offsets_of,
    padded_matrix,
    positions_of,
    row_runs,
    runs_of,
)
from ...basics.errors import InputError
from ...basics.sparse import stacked
from ...corpus.selection import document_runs

_RUN_ENTRIES = 2**21  # in one call, for the sake of Ctrl-C


class Packed(NamedTuple):
    """The entries above zero, row after row."""

    topics: Array
    counts: Ids
    lengths: Array
    """Of the rows."""

    def to_csr(self, rows: Ids, n_topics: int) -> Any:
        """A SciPy matrix whose row i is the table's `rows[i]`."""
        from scipy import sparse

        parts = self.counts, self.topics, offsets_of(self.lengths)
        matrix = sparse.csr_matrix(parts, (len(rows), n_topics))
        runs = list(runs_of(offsets_of(self.lengths[rows]), _RUN_ENTRIES)) or [slice(0)]
        return stacked([matrix[rows[run]].sorted_indices() for run in runs])


class DenseCounts:
    def __init__(self, n_owners: int, n_topics: int) -> None:
        self._table = padded_matrix(n_owners, n_topics, np.int32)
        assign(self._table, 0)
        self._n_topics = n_topics
        self.native = TopicCounts(n_topics, self._table.reshape(-1))

    def add(self, rows: Array, topics: Array, amounts: Array | int = 1) -> None:
        cells = rows.astype(np.int64) * self._table.shape[1] + topics
        np.add.at(self._table.reshape(-1), cells, np.asarray(amounts, np.int32))

    def add_matrix(self, rows: Ids, changes: Any) -> None:
        """Row i of a CSR matrix goes to `rows[i]`."""
        self.add(np.repeat(rows, np.diff(changes.indptr)), changes.indices, changes.data)

    def pack(self) -> Packed:
        parts = [_pack(self._table[rows]) for rows in list(row_runs(self._table)) or [slice(0)]]
        return Packed(*map(concatenated, zip(*parts, strict=True)))


def _pack(table: Ids) -> Packed:
    n_rows, width = table.shape
    cells = np.flatnonzero(table > 0)
    lengths = np.diff(np.searchsorted(cells, width * np.arange(n_rows + 1)))
    return Packed((cells % width).astype(np.uint16), table.take(cells), lengths)


class SparseCounts:
    def __init__(self, most_topics: Longs, n_topics: int) -> None:
        """`most_topics` bounds the length of each row's list."""
        lines = np.minimum(most_topics, n_topics) // LINE_FLOATS + 1
        self._starts = offsets_of(lines * LINE_FLOATS)
        self._topics, self._counts = padded_matrix(2, self._starts[-1], np.int32)
        assign(self._topics, n_topics)
        assign(self._counts, 0)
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

    def add_matrix(self, rows: Ids, changes: Any) -> None:
        """Row i of a CSR matrix goes to `rows[i]`."""
        topics, offsets = changes.indices.astype(np.uint16), changes.indptr.astype(np.int64)
        self.native.add_runs(topics, offsets, rows, changes.data)

    def pack(self) -> Packed:
        offsets = offsets_of(self._lengths)
        topics, counts = np.empty((2, offsets[-1]), np.int32)
        for run in runs_of(offsets, _RUN_ENTRIES):
            places, span = self._places(run), slice(offsets[run.start], offsets[run.stop])
            topics[span], counts[span] = self._topics[places], self._counts[places]
        return Packed(topics, counts, self._lengths)

    def reorder(self, topics: Ids) -> None:
        """Puts each list into the order in which an earlier `pack` had the same topics."""
        offsets = offsets_of(self._lengths)
        mismatch = InputError("its lists of topics do not match the topics of its tokens")
        if len(topics) != offsets[-1]:
            raise mismatch
        for run in runs_of(offsets, _RUN_ENTRIES):
            places, own = self._places(run), topics[offsets[run.start] : offsets[run.stop]]
            rows = np.repeat(np.arange(run.stop - run.start) << 16, self._lengths[run])
            now, wanted = np.argsort(rows + self._topics[places]), np.argsort(rows + own)
            if not np.array_equal(self._topics[places[now]], own[wanted]):
                raise mismatch
            self._counts[places[wanted]] = self._counts[places[now]]
            self._topics[places] = own

    def _places(self, rows: slice) -> Longs:
        return positions_of(self._starts[rows], self._lengths[rows].astype(np.int64))
