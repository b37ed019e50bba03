"""Array types, and the layouts that the kernels expect."""

import math
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Ids = NDArray[np.int32]
Longs = NDArray[np.int64]
TopicIds = NDArray[np.uint16]

LINE_BYTES = 64
LINE_FLOATS = 16

_RUN_ITEMS = 2**21

_ArrayT = TypeVar("_ArrayT", bound=Array)


def read_only(array: _ArrayT) -> _ArrayT:
    """A view through which the array cannot be changed."""
    view = array.view()
    view.flags.writeable = False
    return view


def slices(length: int, size: int) -> Iterator[slice]:
    """Consecutive slices that cover `length` items, `size` (or at least one) at a time."""
    size = max(1, size)
    return (slice(start, min(start + size, length)) for start in range(0, length, size))


def runs_of(offsets: Array, size: int) -> Iterator[slice]:
    """Consecutive rows, as the offsets cut them, about `size` items at a time."""
    first, count = 0, len(offsets) - 1
    if 0 < count <= size and offsets[count] - offsets[0] <= size:  # spares a small call the search
        yield slice(0, count)
        return
    while first < count:
        last = int(np.searchsorted(offsets, int(offsets[first]) + size, side="right")) - 1
        last = min(max(last, first + 1), first + size)
        yield slice(first, last)
        first = last


def offsets_of(lengths: Array) -> Longs:
    """Where each of consecutive runs starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def positions_of(starts: Longs, lengths: Longs) -> Longs:
    """The positions of all the given runs, one run after another."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def padded_width(width: int) -> int:
    return -(-width // LINE_FLOATS) * LINE_FLOATS


def padded_matrix(n_rows: int, width: int, dtype: DTypeLike = np.float32) -> Array:
    """An uninitialised matrix whose rows start on a cache line and fill whole lines."""
    size = n_rows * padded_width(width)
    memory = np.empty(size + LINE_FLOATS, dtype)
    start = -memory.ctypes.data % LINE_BYTES // memory.itemsize
    return memory[start : start + size].reshape(n_rows, padded_width(width))


def padded_vector(values: Array) -> Floats:
    return np.asarray(padded_rows(values[None])[0])


def padded_rows(matrix: Array) -> Floats:
    padded = np.zeros((len(matrix), padded_width(matrix.shape[1])), np.float32)
    padded[:, : matrix.shape[1]] = matrix
    return padded


def squeeze_padding(matrix: Floats, width: int) -> Floats:
    """Moves the rows together in place, which spoils `matrix` but needs no second copy of it."""
    packed = matrix.reshape(-1)[: len(matrix) * width].reshape(len(matrix), width)
    if width < matrix.shape[1] and len(matrix) > 1:
        for rows in slices(len(matrix), 2**16 // width):
            packed[rows] = matrix[rows, :width].copy()
    return packed


def row_runs(array: Array) -> Iterator[slice]:
    """Ctrl-C waits for NumPy, so work on a large array takes these few rows at a time."""
    return slices(len(array), _RUN_ITEMS // max(1, math.prod(array.shape[1:])))


def assign(target: Array, source: Array | float) -> None:
    """`target[:] = source`, in runs."""
    source = np.broadcast_to(source, target.shape)
    for rows in row_runs(target):
        target[rows] = source[rows]


def copy_of(array: _ArrayT) -> _ArrayT:
    copied = np.empty_like(array, order="C")
    assign(copied, array)
    return copied


def concatenated(arrays: Sequence[Array]) -> Array:
    joined = np.empty((sum(map(len, arrays)), *arrays[0].shape[1:]), arrays[0].dtype)
    start = 0
    for array in arrays:
        assign(joined[start : start + len(array)], array)
        start += len(array)
    return joined


def bytes_in_pieces(array: Array) -> Iterator[memoryview]:
    for rows in row_runs(array):
        yield np.ascontiguousarray(array[rows]).reshape(-1).view(np.uint8).data


def checksum(arrays: Iterable[Array]) -> int:
    """The CRC-32 of their bytes."""
    total = 0
    for array in arrays:
        for piece in bytes_in_pieces(np.atleast_1d(array)):
            total = zlib.crc32(piece, total)
    return total
