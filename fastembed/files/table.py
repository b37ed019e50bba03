"""Named columns, for results that people take to pandas or a spreadsheet."""

import csv
import io
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, TextIO

import numpy as np

from ..basics.arrays import Array, slices
from ..basics.errors import UnknownKeyError
from .terminal import escape_controls
from .writing import open_output

_FORMULA_STARTS = ("=", "+", "-", "@")
# A spreadsheet that splits at semicolons or tabs does not see our quotes, so for it a cell also
# starts after each of those and after a line break, and may open with quotes of its own.
_INNER_FORMULA = re.compile(r'[;\t\r\n](?=(?:[^\S\t\r\n]|")*[-=+@])')
_SHOWN_ROWS = 20
_LONG_TEXT = 30  # characters, from which a column is easier to read if it starts at the left


class Table:
    """Named columns of equal length, in which fastembed returns tabular results.

    `table["name"]` gives a copy of a column as a NumPy array, `len(table)` is the number of rows,
    and iterating gives each row as a dict. Printing a table shows its first 20 rows.

    Args:
        columns: The values of each column, by its name.
        categories: For each categorical column, its levels and whether they are ordered.

    >>> table = Table({"word": ["tea", "cake"], "count": [3, 1]})
    >>> table["word"].tolist()
    ['tea', 'cake']
    >>> list(table)
    [{'word': 'tea', 'count': 3}, {'word': 'cake', 'count': 1}]
    """

    _categories: Mapping[str, tuple[list[Any], bool]] = MappingProxyType({})  # for old pickles

    def __init__(
        self,
        columns: Mapping[str, Sequence[Any] | Array],
        categories: Mapping[str, tuple[list[Any], bool]] | None = None,
    ) -> None:
        self._categories = dict(categories or {})
        self._columns = {
            name: values if isinstance(values, np.ndarray) else np.fromiter(values, object)
            for name, values in columns.items()
        }

    @property
    def columns(self) -> list[str]:
        """The names of the columns, in order."""
        return list(self._columns)

    def __len__(self) -> int:
        return len(next(iter(self._columns.values()), ()))

    def __contains__(self, name: object) -> bool:
        return name in (self._columns if isinstance(name, str) else list(self))

    def __getitem__(self, name: str | int) -> Array:
        """The columns of a table without a header are named by their positions."""
        if str(name) not in self._columns:
            raise UnknownKeyError(
                f"the table has no column {name!r}; its columns are {self.columns}"
            )
        return self._columns[str(name)].copy()

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self._columns, row, strict=True)) for row in self._rows(len(self)))

    def to_pandas(self) -> Any:
        """Returns the table as a `pandas.DataFrame`. Categorical columns stay categorical."""
        import pandas

        categorical = {
            name: pandas.Categorical(self._columns[name], *kind)
            for name, kind in self._categories.items()
        }
        nullable = {  # pandas would turn these into floats
            name: pandas.array(values, "Int64")
            for name, values in self._columns.items()
            if values.dtype == object and _are_integers_with_gaps(values)
        }
        return pandas.DataFrame(self._columns | nullable | categorical).infer_objects()

    def to_csv(self, path: str | os.PathLike[str]) -> None:
        """Writes the table as CSV, in UTF-8 with the byte-order mark that Excel needs.

        Text that a spreadsheet would run as a formula gets an apostrophe before it. If writing
        fails, any earlier file stays as it was.

        Args:
            path: The file to write. An extension such as `.gz` compresses it.
        """
        with (
            open_output(path) as file,
            io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="") as text,
        ):
            text.write("\N{BYTE ORDER MARK}")
            write_csv(self, text)

    def _rows(self, count: int) -> Iterator[tuple[Any, ...]]:
        for span in slices(count, 1024):
            yield from zip(
                *(column[span].tolist() for column in self._columns.values()), strict=True
            )

    def __repr__(self) -> str:
        if not self._columns:
            return "<Table without columns>"
        rows = [
            list(map(_shown, self.columns)),
            *(list(map(_shown, row)) for row in self._rows(min(len(self), _SHOWN_ROWS))),
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        at_left = [
            width >= _LONG_TEXT and column.dtype == object
            for width, column in zip(widths, self._columns.values(), strict=True)
        ]
        lines = ["  ".join(map(_padded, row, widths, at_left)) for row in rows]
        return "\n".join(lines + [f"({len(self):,} rows)"] * (len(self) > _SHOWN_ROWS))


def categories_of(table: Table) -> Mapping[str, tuple[list[Any], bool]]:
    return table._categories


def _are_integers_with_gaps(values: Array) -> bool:
    return set(map(type, values)) == {int, type(None)} and all(abs(n or 0) < 2**63 for n in values)


def write_csv(table: Table, file: TextIO) -> None:
    writer = csv.writer(file)
    writer.writerow(map(csv_cell, table.columns))
    writer.writerows(map(csv_cell, row) for row in table._rows(len(table)))


def _shown(value: object) -> str:
    return f"{value:.5g}" if isinstance(value, float) else escape_controls(str(value))


def _padded(text: str, width: int, at_left: bool) -> str:
    return text.ljust(width) if at_left else text.rjust(width)


def csv_cell(value: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return f"{value:.9g}"  # all that float32 holds
    text = _INNER_FORMULA.sub(r"\g<0>'", str(value))
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
