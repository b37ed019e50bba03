"""Columns of a table, each with its type, where none of them holds documents.

The table readers give one column of text, and gather others as metadata. Here all columns are
gathered in the second way, and the "text" is skipped.
"""

import os
import reprlib
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ...basics.errors import InputError, InputTypeError
from ...files.reading import Location
from ..metadata import Column
from .files import Files
from .options import FileOptions, Name
from .peeking import peeked
from .tables.columns import Columns, place_of_column
from .tables.frames import is_table, table_parts
from .tables.header import HEADER_LINES
from .tables.json_files import json_records, starts_json


def read_named_columns(source: Any, names: Sequence[Name], **file_options: Any) -> list[Column]:
    """From a table, its files or its rows. The `file_options` are those of `FileOptions`."""
    options = FileOptions(column=names[0], metadata=names, **file_options)
    columns = _OnlyMetadata(options)
    if isinstance(source, str | os.PathLike):
        parts = _TableFiles([source], columns, options).table_parts()
    elif is_table(source, columns):
        parts = table_parts(source, columns)
    elif isinstance(source, Iterable):
        head, rows = peeked(source)
        if head and all(isinstance(row, os.PathLike) for row in head):
            parts = _TableFiles(rows, columns, options).table_parts()
        else:
            records = ((f"row {number}", row) for number, row in enumerate(rows))
            parts = iter([columns.add_rows(_values_in(records, columns))])
    else:
        raise InputTypeError(f"cannot read a table from {type(source).__name__}")
    for part in parts:
        deque(part, maxlen=0)
    read = columns.metadata()
    read.require_length(len(read.columns[str(options.column)].values))
    return list(read.columns.values())


class _OnlyMetadata(Columns):
    def add_whole(self, columns: Sequence[Any]) -> Any:
        super().add_whole(columns)
        return ()


class _TableFiles(Files):
    def __init__(self, paths: Iterable[Location], columns: Columns, options: FileOptions) -> None:
        super().__init__(paths, options)
        self.columns = columns

    def text_rows(self, file: Location, lines: Iterator[str]) -> tuple[Iterator[list[Any]], bool]:
        """JSON's reader would refuse a number as the text."""
        head, lines = peeked(lines, HEADER_LINES)
        if self.options.delimiter or not starts_json(head):
            return super().text_rows(file, lines)
        return _values_in(json_records(file, lines, self.options.column), self.columns), False


def _values_in(records: Iterable[tuple[str, Any]], columns: Columns) -> Iterator[list[Any]]:
    for n, (where, record) in enumerate(records):
        if isinstance(record, str) or not isinstance(record, Iterable):
            raise InputTypeError(f"{where}: {reprlib.repr(record)} is not a row of a table")
        values = list(record.values() if isinstance(record, Mapping) else record)
        header = record if isinstance(record, Mapping) else getattr(record, "_fields", None)
        names = list(header or range(len(values)))
        try:
            places = [place_of_column(where, names, name) for name in columns.names]
        except InputError as error:
            if n == 0:
                raise
            wanted = " or ".join(map(repr, dict.fromkeys(columns.names)))
            raise InputError(f"{where}: lacks {wanted}, which the first record has") from error
        yield [values[place] for place in places]
