"""A matrix of vectors in float32, or quantized to a half or a quarter of that."""

from dataclasses import dataclass

import numpy as np

from .._native.rows import pool_rows
from ..basics.arrays import Array, Floats, Longs, row_runs
from ..basics.errors import InputError
from ..runtime.machine import current_isa
from ..storage import Contents

DTYPES = ("float32", "float16", "int8")

_SMALLEST_STEP = np.finfo(np.float32).smallest_subnormal
_HALF_EXPONENT = 15  # float16 holds all numbers below two to this power
_LARGEST_HALF_STEP = 2.0 ** (128 - _HALF_EXPONENT)


@dataclass(frozen=True, eq=False)
class QuantizedMatrix:
    """Row i stands for `values[i] * steps[i]`, and indexing gives that in float32."""

    values: Array
    steps: Floats

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    @property
    def dtype(self) -> np.dtype[np.generic]:
        return self.values.dtype

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: slice | Array) -> Floats:
        if isinstance(rows, slice):
            rows = np.arange(*rows.indices(len(self)))
        return weighted_sums(self, np.ascontiguousarray(rows, np.int64))


Matrix = Floats | QuantizedMatrix


def quantized(matrix: Matrix, dtype: str) -> Matrix:
    if matrix.dtype == dtype:
        return matrix
    if dtype == "float32":
        return floats_of(matrix)
    values, steps = np.empty(matrix.shape, dtype), np.empty(len(matrix), np.float32)
    rounding = _to_bytes if dtype == "int8" else _to_halves
    for run in row_runs(values):
        values[run], steps[run] = rounding(matrix[run])
    return QuantizedMatrix(values, steps)


def floats_of(matrix: Matrix) -> Floats:
    """The matrix itself, or a float32 copy of a quantized one."""
    if not isinstance(matrix, QuantizedMatrix):
        return matrix
    floats = np.empty(matrix.shape, np.float32)
    for run in row_runs(floats):
        floats[run] = matrix[run]
    return floats


def values_of(matrix: Matrix) -> Array:
    """The numbers as they are stored. Each row points the way that its vector does."""
    return matrix.values if isinstance(matrix, QuantizedMatrix) else matrix


def take_rows(matrix: Matrix, rows: slice | Longs) -> Matrix:
    """Some of the rows, in the same type."""
    if isinstance(matrix, QuantizedMatrix):
        return QuantizedMatrix(matrix.values[rows], matrix.steps[rows])
    return matrix[rows]


def weighted_sums(
    matrix: Matrix, rows: Longs, offsets: Longs | None = None, weights: Floats | None = None
) -> Floats:
    """Sum i is of `matrix[rows[j]] * weights[j]`, for j from `offsets[i]` to `offsets[i + 1]`.

    Without offsets each entry stands alone. Entries are added in order, in float32.
    """
    n_sums = len(rows) if offsets is None else len(offsets) - 1
    sums = np.empty((n_sums, matrix.shape[1]), np.float32)
    steps = matrix.steps if isinstance(matrix, QuantizedMatrix) else None
    pool_rows(current_isa(), values_of(matrix), steps, rows, offsets, weights, sums)
    return sums


def store_matrix(matrix: Matrix, contents: Contents, name: str) -> None:
    contents.tensors[name] = values_of(matrix)
    if isinstance(matrix, QuantizedMatrix):
        contents.tensors[f"{name}.steps"] = matrix.steps


def restore_matrix(contents: Contents, name: str, n_rows: int, width: int | None = None) -> Matrix:
    if f"{name}.steps" not in contents.tensors:
        return contents.tensor(name, np.float32, n_rows, width)
    is_bytes = name in contents.tensors and contents.tensors[name].dtype == np.int8
    values = contents.tensor(name, np.int8 if is_bytes else np.float16, n_rows, width)
    steps = contents.tensor(f"{name}.steps", np.float32, n_rows)
    if not (np.isfinite(steps) & (steps > 0)).all():
        raise InputError(f"the tensor '{name}.steps' must be finite and above zero")
    return QuantizedMatrix(values, steps)


def _to_bytes(floats: Floats) -> tuple[Array, Floats]:
    """Each row's largest number becomes 127 or -127."""
    steps = np.nextafter(np.abs(floats).max(axis=1) / 127, np.float32(0)).clip(min=_SMALLEST_STEP)
    return np.rint(floats / steps[:, None]).clip(-127, 127), steps


def _to_halves(floats: Floats) -> tuple[Array, Floats]:
    """A step that is a power of two changes no digit, and brings any row into float16's range."""
    _, exponents = np.frexp(np.abs(floats).max(axis=1))
    steps = np.ldexp(np.float32(1), exponents - _HALF_EXPONENT).clip(min=_SMALLEST_STEP)
    halves = (floats / steps[:, None]).astype(np.float16)
    at_limit = steps == _LARGEST_HALF_STEP  # where rounding up would leave float32's range
    halves[at_limit] = halves[at_limit].clip(-32752, 32752)
    return halves, steps
