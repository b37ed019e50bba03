"""One column of metadata, from whatever held it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Any

import numpy as np

from ...basics.arrays import Array, Longs
from .values import plain, to_microseconds, values_of_cells

ARRAY_KINDS = "biufMm"
"""NumPy's kinds that are kept as they are. All else is held as objects."""


@dataclass(frozen=True, eq=False)
class Column:
    values: Array
    """A missing value is NaN among floats, NaT among times, and otherwise None among objects."""
    levels: list[Any] | None = None
    """The categories in their order, if the column is categorical."""
    is_ordered: bool = False
    spelling: "Column | None" = None
    """The cells as text, if their values are spelt otherwise, as 1.1 is for the cell 1.10."""

    def take(self, positions: Longs | slice) -> "Column":
        spelling = self.spelling and self.spelling.take(positions)
        return replace(self, values=self.values[positions], spelling=spelling)

    def as_labels(self) -> "Column":
        """1.1 and 1.10 are one price, but two labels."""
        return self.spelling or self

    def without_merged_cells(self) -> "Column":
        """Its spelling, only if different cells have the same value."""
        are_merged = self.spelling and len(self.spelling.distinct()[0]) > len(self.distinct()[0])
        return self.as_labels() if are_merged else self

    def distinct(self) -> tuple[list[Any], Longs]:
        """The distinct values, and for each document the position of its own among them."""
        if self.values.dtype != object:
            values, codes = np.unique(self.values, return_inverse=True)
            return values.tolist(), codes
        listed, known = self.values.tolist(), dict[Any, int]()
        keys = [value if type(value) is str else (repr(value),) for value in listed]
        codes = np.array([known.setdefault(key, len(known)) for key in keys], np.int64)
        return list(dict(zip(keys, listed, strict=True)).values()), codes


def column_of(values: Iterable[Any]) -> Column:
    """From a list, an array, or a column of pandas, Polars or Arrow."""
    source: Any = values
    if hasattr(source, "to_pylist"):
        return _of_arrow(source)
    kind: Any = getattr(source, "dtype", None)
    if hasattr(source, "to_arrow"):  # Polars, which needs no pyarrow
        levels = list(kind.categories) if type(kind).__name__ == "Enum" else None
        return Column(_typed(source.to_list()), levels, is_ordered=levels is not None)
    if hasattr(kind, "categories"):
        categorical = getattr(source, "array", source)
        return _categorical(categorical.categories, categorical.codes, categorical.ordered)
    if isinstance(kind, np.dtype) and kind.kind in ARRAY_KINDS and not np.ma.is_masked(source):
        array = np.array(source)
        if array.ndim == 1:
            return Column(to_microseconds(array) if kind.kind in "Mm" else array)
    return Column(_typed(source.tolist() if np.ma.is_masked(source) else source))


def column_of_cells(cells: Sequence[str]) -> Column:
    """From the text in a CSV file."""
    codes = {cell: code for code, cell in enumerate(dict.fromkeys(cells))}
    values = values_of_cells(codes)
    spelling = None
    if any(type(v) in (int, float) and str(v) != cell.strip() for cell, v in values.items()):
        texts = (None if value is None else cell.strip() for cell, value in values.items())
        spelling = Column(np.fromiter(texts, object, len(values)))
    distinct = Column(_typed(values.values()), spelling=spelling)
    return distinct.take(np.fromiter(map(codes.__getitem__, cells), np.int64, len(cells)))


def joined_columns(columns: Sequence[Column]) -> Column:
    columns = [column for column in columns if len(column.values)] or columns[:1]
    if not columns:
        return column_of([])
    if len({column.values.dtype for column in columns}) == 1:
        values = np.concatenate([column.values for column in columns])
    else:
        values = _typed(value for column in columns for value in column.values.tolist())
    categorical = [column for column in columns if column.levels is not None]
    if not categorical:
        return Column(values, spelling=_joined_spelling(columns))
    named = (c.distinct()[0] if c.levels is None else c.levels for c in columns)
    levels = [level for level in dict.fromkeys(v for part in named for v in part) if level == level]
    is_ordered = all(column.is_ordered for column in categorical)
    return Column(values, [level for level in levels if level is not None], is_ordered)


def _joined_spelling(columns: Sequence[Column]) -> Column | None:
    if not any(column.spelling for column in columns):
        return None
    labels = (plain(label) for column in columns for label in column.as_labels().values.tolist())
    return Column(_typed(None if label is None else str(label) for label in labels))


def _of_arrow(array: Any) -> Column:
    from pyarrow import types

    if hasattr(array, "chunks"):
        return joined_columns([_of_arrow(chunk) for chunk in array.chunks])
    kind = array.type
    if types.is_dictionary(kind):
        codes = array.indices.cast("int64").fill_null(-1).to_numpy()
        return _categorical(array.dictionary.to_pylist(), codes, kind.ordered)
    is_number = types.is_integer(kind) or types.is_boolean(kind)
    is_time = types.is_date(kind) or (types.is_timestamp(kind) and not kind.tz)
    if types.is_floating(kind) or is_time or (is_number and not array.null_count):
        return column_of(array.to_numpy(zero_copy_only=False))
    return Column(_typed(array.to_pylist()))


def _categorical(categories: Iterable[Any], codes: Array, is_ordered: bool) -> Column:
    """A code of -1 marks a missing value."""
    levels = list(map(plain, categories))
    values = _typed([*levels, None] if (codes < 0).any() else levels)[codes]
    return Column(values, [level for level in levels if level is not None], bool(is_ordered))


def _typed(values: Iterable[Any]) -> Array:
    """In NumPy's own type where one holds them all exactly."""
    texts: dict[str, str] = {}  # so that a repeated one is held once
    listed: list[Any] = [texts.setdefault(v, v) if type(v) is str else plain(v) for v in values]
    kinds = set(map(type, listed))
    present = kinds - {type(None)}
    if kinds == {bool} or (kinds == {int} and -(2**63) <= min(listed) <= max(listed) < 2**63):
        return np.array(listed, bool if kinds == {bool} else np.int64)
    if present in ({float}, {int, float}):
        return np.array(listed, np.float64)
    if present == {datetime} and not any(moment and moment.tzinfo for moment in listed):
        return np.array(listed, "M8[us]")
    if present in ({date}, {timedelta}):
        return np.array(listed, "M8[D]" if date in present else "m8[us]")
    return np.fromiter(listed, object, len(listed))
