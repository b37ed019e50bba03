"""Metadata that a caller gives as values, apart from the documents."""

import reprlib
from collections.abc import Mapping, Sequence
from typing import Any

from ...basics.errors import InputError, InputTypeError
from ...files.table import Table, categories_of
from .column import Column, column_of
from .metadata import Metadata


def are_values(metadata: object) -> bool:
    """As against the names of the source's own columns."""
    return isinstance(metadata, Mapping) or hasattr(type(metadata), "columns")


def names_in(metadata: Any) -> Any:
    """The names of the source's own columns that `metadata=` asks for, or None."""
    if are_values(metadata):
        return None
    return metadata.tolist() if hasattr(metadata, "tolist") else metadata


def header_of(table: Any) -> list[Any]:
    """It asks the class, since pandas makes each column an attribute of the frame."""
    if isinstance(table, Mapping):
        return list(table)
    return list(table.column_names if hasattr(type(table), "column_names") else table.columns)


def given_metadata(table: Any, index: Sequence[Any] | None) -> Metadata:
    """`index` is the documents' own, if they came from pandas."""
    columns = {}
    for name in header_of(table):
        values = table[name]
        if isinstance(values, str | bytes | Mapping | set) or not hasattr(values, "__iter__"):
            raise InputTypeError(
                f"metadata's column {name!r} must have a value for each document, in order, not "
                f"{reprlib.repr(values)}"
            )
        if index is not None and hasattr(values, "iloc"):
            _require_same_order(name, list(values.index), list(index))
        kind = categories_of(table).get(name, ()) if isinstance(table, Table) else ()
        columns[str(name)] = Column(values, *kind) if kind else column_of(values)
    return Metadata(columns)


def _require_same_order(name: object, own: list[Any], of_documents: list[Any]) -> None:
    if own != of_documents and set(own) == set(of_documents):
        raise InputError(
            f"metadata's column {name!r} has the documents' index in another order; reorder it "
            "first, as with column.reindex(texts.index)"
        )
