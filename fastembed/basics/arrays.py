"""Array types, and the layouts that the kernels expect."""

import zlib
from collections.abc import Iterable, Iterator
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
    padded = np.zeros(padded_width(len(values)), np.float32)
    padded[: len(values)] = values
    return padded


def squeeze_padding(matrix: Floats, width: int) -> Floats:
    """Moves the rows together in place, which spoils `matrix` but needs no second copy of it."""
    packed = matrix.reshape(-1)[: len(matrix) * width].reshape(len(matrix), width)
    if width < matrix.shape[1]:
        for rows in slices(len(matrix), 2**16 // width):
            packed[rows] = matrix[rows, :width].copy()
    return packed


def checksum(arrays: Iterable[Array]) -> int:
    """The CRC-32 of their bytes, taken in pieces for the sake of Ctrl-C."""
    total = 0
    for array in arrays:
        flat = np.ascontiguousarray(array).reshape(-1)
        for span in slices(len(flat), 2**24):
            total = zlib.crc32(flat[span].view(np.uint8).data, total)
    return total
