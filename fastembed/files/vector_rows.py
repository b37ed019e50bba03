"""The rows of a matrix as word2vec's formats spell them."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from ..basics.arrays import Array, slices

_BLOCK_FLOATS = 2**16
# Nine digits hold every float32, and with the point no row can be taken for a header.
_NUMBER = b"%#.9g"


class _Matrix(Protocol):
    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, rows: slice, /) -> Array: ...


def keyed_rows(spellings: Iterable[bytes], matrix: _Matrix, binary: bool) -> Iterator[bytes]:
    """For each row its key, a space, its numbers and a line end."""
    rows = _raw_rows(matrix) if binary else text_rows(matrix, b" ")
    return (b"%b %b\n" % pair for pair in zip(spellings, rows, strict=True))


def text_rows(matrix: _Matrix, separator: bytes) -> Iterator[bytes]:
    template = separator.join([_NUMBER] * matrix.shape[1])
    for block in _blocks(matrix):
        yield from (template % tuple(row) for row in block.tolist())


def _raw_rows(matrix: _Matrix) -> Iterator[bytes]:
    for block in _blocks(matrix):
        yield from (row.tobytes() for row in block.astype("<f4", copy=False))


def _blocks(matrix: _Matrix) -> Iterator[Array]:
    n_rows, width = matrix.shape
    return (matrix[rows] for rows in slices(n_rows, _BLOCK_FLOATS // width))
