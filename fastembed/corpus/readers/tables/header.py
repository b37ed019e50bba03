"""Finds a table's header among its first rows, under any titles and comments."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from ....basics.errors import InputError, warn
from ..options import Name
from .columns import position_in

HEADER_LINES = 20  # exports put titles and comments above the header
HEAD_LINES = 30  # with some rows below it

_NUMBER = re.compile(r"[-+]?\d[\d.,:/\-]*")
_NAME = re.compile(r"(?![-+]?\d)\S+( \S+){0,7}")  # which in a survey is a question
_TEXT_NAMES = [
    "abstract",
    "body",
    "comment",
    "content",
    "description",
    "message",
    "review",
    "sentence",
    "text",
    "tweet",
]


@dataclass(frozen=True)
class Row:
    line: int
    """Its number, from 1."""
    cells: list[str]
    mark: str = ""
    """The delimiter that gave these cells."""

    @property
    def extent(self) -> int:
        return extent_of(self.cells)

    @property
    def has_only_names(self) -> bool:
        return all(map(_NAME.fullmatch, filter(None, self.cells)))


Readings = Mapping[str, list[Row]]
"""The first rows, as each of the possible delimiters would give them."""


def extent_of(cells: Sequence[object]) -> int:
    """The number of cells up to the last that is filled."""
    return max((place for place, cell in enumerate(cells, start=1) if cell != ""), default=0)


def find_header(
    source: object, readings: Readings, name: Name | None
) -> tuple[Row, list[str] | list[int]]:
    """The header and its names; or, for a position, an empty row above the table and positions."""
    if header := _named_header(source, readings, name):
        return header, header.cells
    top, position = _top_row(readings), position_in(name)
    if position is None:
        return top, top.cells
    if position < len(top.cells):
        _warn_if_header(source, readings, top, position)
    return Row(top.line - 1, [], top.mark), list(range(len(top.cells)))


def _named_header(source: object, readings: Readings, name: Name | None) -> Row | None:
    """The header, if a row has the name."""
    rows = sorted((row for rows in readings.values() for row in rows), key=lambda row: row.line)
    first = next((row for row in rows if name in row.cells and row.line <= HEADER_LINES), None)
    if first is None or (position_in(name) is not None and _is_data(readings, first, name)):
        return None
    for header in _wider_headers(readings, first, name):
        if name in header.cells:
            return header
        _warn_of_other_header(source, first, header, name)
        return first
    _check_not_a_row(source, readings, first, name)
    return first


def _top_row(readings: Readings) -> Row:
    """The top row with the delimiter that suits the rows best, or an empty one."""

    def fit(rows: list[Row]) -> tuple[bool, int]:
        widths = [len(row.cells) for row in rows]
        return widths[0] > 1, widths.count(widths[0])

    tables = ([row for row in rows if row.extent] for rows in readings.values())
    return max(filter(None, tables), key=fit, default=[Row(0, [], ",")])[0]


def _warn_if_header(source: object, readings: Readings, top: Row, place: int) -> None:
    is_usual = top.cells[place].lower() in _TEXT_NAMES
    if top.has_only_names and (is_usual or _heads_numbers(readings, top)):
        warn(
            f"{source}: a column's position is for a table without a header, but line {top.line} "
            f"looks like one and is read as a document; pass column={top.cells[place]!r}"
        )


def _is_data(readings: Readings, row: Row, name: Name | None) -> bool:
    """Whether digits that are also a position only happen to stand in the row."""
    position, names = int(name or 0), row.cells[not row.cells[0] :]  # pandas' index has no name
    if position >= len(row.cells) or names[position : position + 1] == [name]:
        return False
    place = row.cells.index(str(name))
    under = (
        cell for other in _below(readings, row.line, row.mark) for cell in other.cells[place:][:1]
    )
    return row.line > 1 or all(map(_NUMBER.fullmatch, under))


def _wider_headers(readings: Readings, title: Row, name: Name | None) -> Iterator[Row]:
    """Those below the row that would make it a title."""
    for mark in readings:
        rows = (row for row in _below(readings, title.line, mark) if row.extent > title.extent)
        if header := next(rows, None):
            body = _below(readings, header.line, mark)
            is_table = all(len(row.cells) == len(header.cells) for row in body)
            is_padded = title.extent == 1 and len(title.cells) == len(header.cells)
            is_likely = header.has_only_names and (is_padded or _heads_numbers(readings, header))
            if is_table and (is_likely or (body and name in header.cells)):
                yield header


def _check_not_a_row(source: object, readings: Readings, row: Row, name: Name | None) -> None:
    """A cell of data may spell the name of a column that the table lacks."""
    for mark in [row.mark] if len(row.cells) > 1 else readings:
        upwards = (other for other in reversed(readings[mark]) if other.line < row.line)
        block = list(takewhile(lambda r: r.extent and not r.cells[0].startswith("#"), upwards))
        wide = [other for other in block if other.extent >= row.extent]
        if not wide or _heads_numbers(readings, row):
            continue
        top = wide[-1]
        has_number = any(map(_NUMBER.fullmatch, row.cells))
        if has_number and top.has_only_names:
            raise InputError(
                f"{source}: has no column {name!r}, which occurs only in the data on line "
                f"{row.line}; the table starts on line {top.line}, with {top.cells[:30]}"
            )
        if has_number or (top.has_only_names and (row.extent > 1 or " " not in "".join(top.cells))):
            _warn_of_other_header(source, row, top, name)
            return


def _warn_of_other_header(source: object, taken: Row, other: Row, name: Name | None) -> None:
    warn(
        f"{source}: line {taken.line} is taken for the header since it has {name!r}, but line "
        f"{other.line} looks like one too; if that is the header, name one of {other.cells[:30]}"
        + (", and if it is a title, leave a blank line under it" if other.line < taken.line else "")
    )


def _heads_numbers(readings: Readings, row: Row) -> bool:
    """Whether it has a name above a column of numbers."""
    body = [other.cells for other in _below(readings, row.line, row.mark)]
    return any(
        _NAME.fullmatch(cell) and any(column) and all(map(_NUMBER.fullmatch, filter(None, column)))
        for cell, *column in zip(row.cells, *body, strict=False)
    )


def _below(readings: Readings, line: int, mark: str) -> list[Row]:
    return [row for row in readings[mark] if row.line > line and row.extent]
