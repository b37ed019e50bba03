"""Named columns, for results that people take to pandas or a spreadsheet."""

import csv
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TextIO

import numpy as np

from ..basics.arrays import Array, slices
from ..basics.errors import UnknownKeyError
from .atomic import replacing

_FORMULA_STARTS = ("=", "+", "-", "@")
_SHOWN_ROWS = 20


class Table:
    """`table["name"]` is a column, and iterating gives each row as a dict."""

    def __init__(self, columns: Mapping[str, Sequence[Any] | Array]) -> None:
        self._columns = {
            name: values if isinstance(values, np.ndarray) else np.fromiter(values, object)
            for name, values in columns.items()
        }

    @property
    def columns(self) -> list[str]:
        return list(self._columns)

    def __len__(self) -> int:
        return len(next(iter(self._columns.values())))

    def __getitem__(self, name: str) -> Array:
        if name not in self._columns:
            raise UnknownKeyError(f"there is no column {name!r}, only {self.columns}")
        return self._columns[name].copy()

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self._columns, row, strict=True)) for row in self._rows(len(self)))

    def to_pandas(self) -> Any:
        import pandas

        return pandas.DataFrame(self._columns).infer_objects()

    def to_csv(self, path: str | os.PathLike[str]) -> None:
        """Writes UTF-8 with the mark that Excel needs. All of it or nothing."""
        with (
            replacing(path) as draft,
            draft.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file,
        ):
            write_csv(self, file)

    def _rows(self, count: int) -> Iterator[tuple[Any, ...]]:
        for span in slices(count, 1024):
            yield from zip(
                *(column[span].tolist() for column in self._columns.values()), strict=True
            )

    def __repr__(self) -> str:
        rows = [
            self.columns,
            *(list(map(_shown, row)) for row in self._rows(min(len(self), _SHOWN_ROWS))),
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.rjust, row, widths)) for row in rows]
        return "\n".join(lines + [f"({len(self):,} rows)"] * (len(self) > _SHOWN_ROWS))


def write_csv(table: Table, file: TextIO) -> None:
    writer = csv.writer(file)
    writer.writerow(map(_cell, table.columns))
    writer.writerows(map(_cell, row) for row in table._rows(len(table)))


def _shown(value: object) -> str:
    return f"{value:.5g}" if isinstance(value, float) else str(value)


def _cell(value: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return f"{value:.9g}"  # all that float32 holds
    text = str(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
