"""SciPy's operations on CSR matrices, in pieces, since Ctrl-C waits for each call to end."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from .arrays import (
    Array,
    Doubles,
    assign,
    concatenated,
    offsets_of,
    positions_of,
    row_runs,
    runs_of,
)
from .errors import InputError

_RUN_ENTRIES = 2**21


def stacked(blocks: Sequence[Any]) -> Any:
    lengths = np.concatenate([np.diff(block.indptr) for block in blocks])
    data, columns = (
        concatenated([getattr(b, part) for b in blocks]) for part in ("data", "indices")
    )
    return type(blocks[0])((data, columns, offsets_of(lengths)), (len(lengths), blocks[0].shape[1]))


def transposed(matrix: Any) -> Any:
    if matrix.nnz <= _RUN_ENTRIES:
        return matrix.T.tocsr()
    sizes = np.zeros(matrix.shape[1], np.int64)
    for span in row_runs(matrix.indices):
        sizes += np.bincount(matrix.indices[span], minlength=len(sizes))
    offsets = offsets_of(sizes)
    data, rows, cursors = np.empty_like(matrix.data), np.empty_like(matrix.indices), offsets[:-1]
    for array in (data, rows):
        assign(array, 0)  # or the first run would wait for all their pages
    for run in runs_of(matrix.indptr, _RUN_ENTRIES):
        part = matrix[run].T.tocsr()
        lengths = np.diff(part.indptr)
        places = positions_of(cursors, lengths)
        data[places], rows[places] = part.data, part.indices + run.start
        cursors = cursors + lengths
    return type(matrix)((data, rows, offsets), matrix.shape[::-1])


def product(left: Any, right: Any, run_entries: int | None = None) -> Any:
    """With sorted indices. Where the right's rows are long, pass fewer `run_entries`."""
    runs = runs_of(left.indptr, run_entries or _RUN_ENTRIES)
    return stacked([(left[run] @ right).sorted_indices() for run in runs])


def column_sums(matrix: Any) -> Doubles:
    sums = np.zeros(matrix.shape[1])
    for span in row_runs(matrix.indices):
        sums += np.bincount(matrix.indices[span], matrix.data[span], len(sums))
    return sums


def fill_dense(dense: Any, matrix: Any) -> None:
    for rows in row_runs(dense):
        matrix[rows].toarray(out=dense[rows])


def spread(amounts: Array, items: Array, offsets: Array, n_items: int) -> Doubles:
    """For each item, the sum of the amounts of the rows that list it."""
    sums = np.zeros(n_items)
    for run in runs_of(offsets, _RUN_ENTRIES):
        bounds = offsets[run.start : run.stop + 1]
        np.add.at(
            sums,
            items[bounds[0] : bounds[-1]],
            np.repeat(amounts[run], np.diff(bounds)).astype(np.float64),
        )
    return sums


def largest_in_rows(matrix: Any, count: int) -> Any:
    """The CSR matrix with at most this many entries in a row, those of the greatest magnitude."""
    runs = runs_of(matrix.indptr, max(1, _RUN_ENTRIES // 4))  # sorting is slow
    return stacked([_largest(matrix[run], count) for run in runs])


def _largest(matrix: Any, count: int) -> Any:
    lengths = np.diff(matrix.indptr)
    long = np.flatnonzero(lengths > count)
    entries = positions_of(matrix.indptr[long], lengths[long])
    ranked = entries[np.lexsort([-np.abs(matrix.data[entries]), long.repeat(lengths[long])])]
    beyond = positions_of(offsets_of(lengths[long])[:-1] + count, lengths[long] - count)
    matrix.data[ranked[beyond]] = 0
    matrix.eliminate_zeros()
    return matrix


def is_sparse(value: object) -> bool:
    sparse = sys.modules.get("scipy.sparse")  # whoever has such a matrix has imported it
    return bool(sparse and sparse.issparse(value))


def require_well_formed(matrix: Any) -> None:
    """Of a caller's matrix, before C indexes with it, as SciPy's own conversions do."""
    if not hasattr(matrix, "check_format"):
        return
    try:
        # The check may change a matrix, so it gets one of its own.
        type(matrix)((matrix.data, matrix.indices, matrix.indptr), matrix.shape).check_format()
    except ValueError as error:
        raise InputError(f"the sparse matrix is malformed: {error}") from None
    if (np.diff(matrix.indptr) < 0).any():  # SciPy skips this for a matrix with no entries
        raise InputError("the sparse matrix is malformed: its offsets are out of order")
