"""The weights of a classifier that has too many labels for each feature to weigh them all.

A feature has weights only for the labels that it most often stands with in training.
"""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from ..basics.arrays import Array, Floats, Ids, Longs, padded_width
from ..basics.options import integer
from ..storage import Contents
from .weights import MAX_CODE


@dataclass(frozen=True, kw_only=True, eq=False)
class SparseWeights:
    """Row r has the weights `values[offsets[r]:offsets[r + 1]]`, for those entries of `labels`."""

    offsets: Longs
    labels: Ids
    values: Floats
    masses: Floats
    biases: Floats
    n_labels: int
    codes: tuple[Array, Floats] | None = None
    """If they are quantized, the values as bytes, and each row's scale."""

    is_sparse: ClassVar[bool] = True
    has_masses: ClassVar[bool] = True
    outputs: ClassVar[None] = None
    trained: ClassVar[tuple[str, ...]] = ("values",)

    @property
    def width(self) -> int:
        return self.n_labels

    def matrix(self) -> Any:
        from scipy import sparse

        shape = len(self.masses), self.n_labels
        return sparse.csr_matrix((self.values, self.labels, self.offsets), shape, copy=True)

    def squared_lengths(self) -> Floats:
        return np.asarray(self.matrix().power(2).sum(axis=1)).ravel()

    def quantized(self, kept: Longs, masses: Floats) -> "SparseWeights":
        """Only those rows, with these masses. Weights that round to zero are dropped."""
        rows = self.matrix()[kept]
        scales = np.asarray(abs(rows).max(axis=1).toarray().ravel() / MAX_CODE, np.float32)
        rows.data = np.rint(rows.data / scales.clip(min=1e-30).repeat(np.diff(rows.indptr)))
        rows.eliminate_zeros()
        offsets, codes = rows.indptr.astype(np.int64), rows.data.astype(np.int8)
        return replace(
            self,
            offsets=offsets,
            labels=rows.indices.astype(np.int32),
            values=codes * scales.repeat(np.diff(offsets)),
            masses=masses,
            codes=(codes, scales),
        )

    def store(self, contents: Contents) -> None:
        contents.values["width"] = self.width
        contents.tensors["biases"] = self.biases
        for name in ("offsets", "labels", "masses"):
            contents.tensors[f"rows.{name}"] = getattr(self, name)
        if self.codes is None:
            contents.tensors["rows.values"] = self.values
        else:
            contents.tensors["rows.codes"] = self.codes[0].view(np.uint8)
            contents.tensors["rows.scales"] = self.codes[1]

    @classmethod
    def from_contents(cls, contents: Contents, n_rows: int, n_labels: int) -> "SparseWeights":
        integer(n_labels, n_labels).check("its width", contents.values["width"])
        labels, codes = contents.ids("rows.labels", np.int32, n_labels), None
        contents.tensor("rows.offsets", np.int64, n_rows + 1)
        offsets = contents.offsets("rows.offsets", len(labels))
        if "rows.codes" in contents.tensors:
            scales = contents.tensor("rows.scales", np.float32, n_rows)
            codes = contents.tensor("rows.codes", np.uint8, len(labels)).view(np.int8), scales
            values: Array = codes[0] * scales.repeat(np.diff(offsets))
        else:
            values = contents.tensor("rows.values", np.float32, len(labels))
        return cls(
            offsets=offsets,
            labels=labels,
            values=values,
            masses=contents.tensor("rows.masses", np.float32, n_rows),
            biases=contents.tensor("biases", np.float32, padded_width(n_labels)),
            n_labels=n_labels,
            codes=codes,
        )
