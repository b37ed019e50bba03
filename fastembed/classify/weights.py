"""A classifier's weights, laid out for the kernels. See csrc/kernels/bags.h.

A feature's row has a weight for each label, and then its mass: the square of its idf weight. The
sum of a text's masses is the squared length by which its scores are normalised.
"""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from ..basics.arrays import LINE_BYTES, LINE_FLOATS, Array, Floats, padded_width, row_runs
from ..basics.errors import InputError
from ..runtime.machine import require_memory
from ..storage import Contents

_SPARE_ROWS = LINE_FLOATS // 4  # so that a whole line can be read from any row on
MAX_CODE = 127


@dataclass(frozen=True, kw_only=True, eq=False)
class Weights:
    rows: Floats
    width: int
    outputs: Floats | None
    """None if the rows have a weight for each label, as in all but some of fastText's models."""
    biases: Floats
    n_labels: int
    has_masses: bool = True
    """fastText's rows have none."""
    codes: tuple[Array, Floats] | None = None
    """If they are quantized, the rows as a byte for each weight, and each row's scale."""

    is_sparse: ClassVar[bool] = False
    trained: ClassVar[tuple[str, ...]] = "rows", "biases"
    """The arrays that training changes."""

    @property
    def vectors(self) -> Floats:
        return self.rows[:-_SPARE_ROWS, : self.width]

    @property
    def masses(self) -> Floats:
        return self.rows[:-_SPARE_ROWS, self.width]

    def squared_lengths(self) -> Floats:
        vectors = self.vectors
        return np.concatenate([np.square(vectors[run]).sum(axis=1) for run in row_runs(vectors)])

    def quantized(self, kept: Array, masses: Floats | None) -> "Weights":
        """Only those rows, with these masses."""
        codes, scales = np.empty((len(kept), self.width), np.int8), np.empty(len(kept), np.float32)
        for run in row_runs(codes):
            vectors = self.vectors[kept[run]]
            scales[run] = np.abs(vectors).max(axis=1) / MAX_CODE
            codes[run] = np.rint(vectors / scales[run, None].clip(min=1e-30))
        return replace(self, rows=_decoded(codes, scales, masses), codes=(codes, scales))

    def store(self, contents: Contents) -> None:
        contents.values["width"] = self.width
        contents.tensors["biases"] = self.biases
        if self.outputs is not None:
            contents.tensors["outputs"] = self.outputs
        if self.codes is None:
            contents.tensors["rows"] = self.rows
        else:
            contents.tensors["rows.codes"] = self.codes[0].view(np.uint8)
            contents.tensors["rows.scales"] = self.codes[1]
            if self.has_masses:
                contents.tensors["rows.masses"] = self.masses.copy()

    @classmethod
    def from_contents(
        cls, contents: Contents, n_rows: int, n_labels: int, has_masses: bool
    ) -> "Weights":
        width, outputs, codes = contents.count("width"), None, None
        if "outputs" in contents.tensors and width and not has_masses:
            outputs = contents.tensor("outputs", np.float32, n_labels, padded_width(width))
        elif width != n_labels:
            raise InputError(f"its rows have {width:,} weights for {n_labels:,} labels")
        if "rows.codes" in contents.tensors:
            scales = contents.tensor("rows.scales", np.float32, n_rows)
            codes = contents.tensor("rows.codes", np.uint8, n_rows, width).view(np.int8), scales
            masses = contents.tensor("rows.masses", np.float32, n_rows) if has_masses else None
            rows = _decoded(*codes, masses)
        else:
            rows = contents.tensor(
                "rows", np.float32, n_rows + _SPARE_ROWS, stride_for(width, has_masses)
            )
        biases = contents.tensor("biases", np.float32, padded_width(n_labels))
        return cls(
            rows=rows,
            width=width,
            outputs=outputs,
            biases=biases,
            n_labels=n_labels,
            has_masses=has_masses,
            codes=codes,
        )


def stride_for(width: int, has_masses: bool = True) -> int:
    return (width + has_masses + 3) // 4 * 4


def zero_rows(n_rows: int, width: int, has_masses: bool = True) -> Floats:
    """They start on a cache line."""
    shape = n_rows + _SPARE_ROWS, stride_for(width, has_masses)
    size = shape[0] * shape[1]
    require_memory(4 * size, f"{n_rows:,} words and n-grams", "lower max_ngrams or raise min_count")
    memory = np.zeros(size + LINE_FLOATS, np.float32)
    start = -memory.ctypes.data % LINE_BYTES // memory.itemsize
    return memory[start : start + size].reshape(shape)


def _decoded(codes: Array, scales: Floats, masses: Floats | None) -> Floats:
    n_rows, width = codes.shape
    rows = zero_rows(n_rows, width, masses is not None)
    for run in row_runs(codes):
        rows[run, :width] = codes[run] * scales[run, None]
    if masses is not None:
        rows[:n_rows, width] = masses
    return rows
