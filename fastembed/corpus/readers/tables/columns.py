"""Takes the documents out of tables, and gathers their ids and metadata on the way."""

import reprlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from ....basics.errors import InputError
from ...metadata import Column, Metadata, column_of, column_of_cells, joined_columns
from ..options import FileOptions, Name


class Cells(list[str]):
    """Text whose type is decided when all of the column has been read."""


class MissingTextError(InputError):
    """A row or a record has no document."""


class Columns:
    """A table's reader supplies the columns in `names`: the documents, any ids, and metadata."""

    def __init__(self, options: FileOptions) -> None:
        id_names = [] if options.id_column is None else [options.id_column]
        self.names: list[Name | None] = [options.column, *id_names, *options.metadata_names]
        self.n_required = 1 + len(id_names)
        self.missing_is_empty = False
        """Whether a row without its document gives an empty one. Only streams set it."""
        self.ids: list[Any] = []
        self._parts: list[list[Column | Cells]] = [[] for _ in options.metadata_names]

    def places(self, source: object, header: Sequence[Any]) -> list[int]:
        return [place_of_column(source, header, name) for name in self.names]

    def add_rows(self, rows: Iterable[Sequence[Any]], are_cells: bool = False) -> Iterator[Any]:
        """Gives each row's document."""
        others: list[list[Any]] = [Cells() if are_cells else [] for _ in self.names[1:]]
        for document, *values in rows:
            for column, value in zip(others, values, strict=True):
                column.append(value)
            yield document
        self.add_whole([None, *others])

    def add_whole(self, columns: Sequence[Any]) -> Any:
        """Gives the column of documents as it is."""
        try:
            for ids in columns[1 : self.n_required]:
                self.ids.extend(as_list(ids))
            for parts, values in zip(self._parts, columns[self.n_required :], strict=True):
                parts.append(values if isinstance(values, Cells) else column_of(values))
        except OverflowError as error:
            raise InputError(
                f"one of the columns {self.names[1:]} holds a date beyond the years 1 to 9999, "
                "such as infinity; make it null"
            ) from error
        return columns[0]

    def metadata(self) -> Metadata:
        names = map(str, self.names[self.n_required :])
        return Metadata(dict(zip(names, map(_joined, self._parts), strict=True)))


def as_list(column: Any) -> Iterable[Any]:
    """As Python's own values."""
    if hasattr(column, "to_pylist"):
        return list(column.to_pylist())
    return list(column.tolist() if hasattr(column, "tolist") else column)


def _joined(parts: list[Column | Cells]) -> Column:
    cells = [part for part in parts if isinstance(part, Cells)]
    if len(cells) == len(parts):
        return column_of_cells(list(chain.from_iterable(cells)))
    return joined_columns([column_of_cells(p) if isinstance(p, Cells) else p for p in parts])


def place_of_column(source: object, header: Sequence[Any], name: Name | None) -> int:
    """By its name, or else by its position. None stands for the only column."""
    if header.count(name) == 1 and name is not None:
        return header.index(name)
    position = 0 if name is None and len(header) == 1 else position_in(name)
    if name not in header and position is not None and position < len(header):
        return position
    listed = ", ".join(map(reprlib.repr, header[:30])) or "none"
    if name is None:
        raise InputError(
            f"{source}: is a table whose columns are {listed}; name the one with the text, as "
            "in fastembed.Corpus(source, column='text') or --column text"
        )
    problem = "several columns" if name in header else "no column"
    raise InputError(f"{source}: has {problem} {name!r}; its columns are {listed}")


def position_in(name: Name | None) -> int | None:
    """A command line gives even a position as text."""
    return None if name is None or not str(name).isdecimal() else int(name)
