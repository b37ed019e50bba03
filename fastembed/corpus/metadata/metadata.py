"""A corpus's columns of metadata, and their place in the model file."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...basics.arrays import Longs
from ...basics.errors import InputError, InputTypeError
from ...files.table import Table
from ...storage import Contents, json_tensor
from .column import ARRAY_KINDS, Column, column_of, joined_columns
from .values import from_json, to_json


@dataclass(frozen=True, eq=False)
class Metadata:
    columns: Mapping[str, Column]

    def column(self, name: str, argument: str) -> Column:
        if name not in self.columns:
            raise (InputError if self.columns else InputTypeError)(
                f"{argument}={name!r} is not in the metadata, whose columns are "
                f"{list(self.columns)}; keep it with metadata= when the corpus is read"
            )
        return self.columns[name]

    def require_length(self, n_documents: int) -> None:
        for name, column in self.columns.items():
            if len(column.values) != n_documents:
                raise InputError(
                    f"metadata's column {name!r} has {len(column.values):,} values for "
                    f"{n_documents:,} documents"
                )

    def take(self, positions: Longs | slice) -> "Metadata":
        return Metadata({name: column.take(positions) for name, column in self.columns.items()})

    def followed_by(self, other: "Metadata", n_own: int, n_other: int) -> "Metadata":
        """Where only one has a column, the other's values are missing."""
        names = {**self.columns, **other.columns}
        parts = [(self.columns, n_own), (other.columns, n_other)]
        return Metadata(
            {
                name: joined_columns([part.get(name) or column_of([None] * n) for part, n in parts])
                for name in names
            }
        )

    def table(self, leading: Mapping[str, Any] = {}, trailing: Mapping[str, Any] = {}) -> Table:
        """With other columns before and after it. If they take a name, ours gains a `_`."""
        columns: dict[str, Column] = {}
        for name, column in self.columns.items():
            while name in leading or name in trailing or name in columns:
                name += "_"
            columns[name] = column
        return Table(
            {**leading, **{name: column.values for name, column in columns.items()}, **trailing},
            {name: (c.levels, c.is_ordered) for name, c in columns.items() if c.levels is not None},
        )

    def store(self, contents: Contents) -> None:
        if self.columns:
            contents.values["metadata"] = [
                {"name": name, **_store_column(column, contents, f"metadata.{number}")}
                for number, (name, column) in enumerate(self.columns.items())
            ]

    @classmethod
    def from_contents(cls, contents: Contents, n_documents: int) -> "Metadata":
        try:
            return cls(
                {
                    str(entry["name"]): _restore_column(
                        entry, contents, f"metadata.{number}", n_documents
                    )
                    for number, entry in enumerate(contents.values.get("metadata", []))
                }
            )
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            raise InputError(f"its metadata cannot be read ({error})") from error


NO_METADATA = Metadata({})


def _store_column(column: Column, contents: Contents, name: str) -> dict[str, Any]:
    if column.values.dtype == object:
        distinct, codes = column.distinct()
        contents.tensors[f"{name}.json"] = json_tensor(to_json(distinct))
        contents.tensors[f"{name}.codes"] = codes
    else:
        contents.tensors[name] = np.ascontiguousarray(column.values).view(np.uint8)
    levels = to_json(column.levels)
    entry = {"dtype": column.values.dtype.str, "levels": levels, "ordered": column.is_ordered}
    if column.spelling:
        entry["spelling"] = _store_column(column.spelling, contents, f"{name}.spelling")
    return entry


def _restore_column(entry: Any, contents: Contents, name: str, length: int) -> Column:
    dtype = np.dtype(entry["dtype"])
    if dtype.kind in ARRAY_KINDS:
        values = contents.tensor(name, np.uint8, length * dtype.itemsize).view(dtype)
    else:
        distinct = from_json(contents.json(f"{name}.json"))
        codes = contents.ids(f"{name}.codes", np.int64, len(distinct), length)
        values = np.fromiter(distinct, object, len(distinct))[codes]
    spelling = None
    if "spelling" in entry:
        spelling = _restore_column(entry["spelling"], contents, f"{name}.spelling", length)
    return Column(values, from_json(entry["levels"]), bool(entry["ordered"]), spelling)
