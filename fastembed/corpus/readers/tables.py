"""Named cells of CSV, TSV and JSON Lines files."""

import csv
import json
import re
import reprlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from ...basics.errors import InputError
from ...files.reading import Location

TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson")

_DELIMITERS = "\t,;|"
_NO_DELIMITER = "\x1f"  # for a single column, in which a comma is text
_HEADER_LINES = 20  # exports put titles and comments above the header
_TAB_CELL = r'(?:"[^"]*(?:""[^"]*)*"|[^"\t]*)'
_QUOTED_TAB_ROW = re.compile(rf"{_TAB_CELL}(?:\t{_TAB_CELL})*")

_Row = tuple[int, list[str]]
"""The number of a row's first line, and its cells."""


def read_columns(
    path: Location, lines: Iterator[str], names: Sequence[str], delimiter: str | None
) -> Iterator[list[Any]]:
    """For each row, its cells in the named columns. The first of them holds a document."""
    head = list(islice(lines, _HEADER_LINES))
    first = next((line.lstrip() for line in head if line.strip()), "")
    if delimiter is None and re.match(r"\{|\[\s*(\{|$)", first):
        return _json_cells(path, chain(head, lines), names)
    csv.field_size_limit(2**31 - 1)  # the default would refuse a long document
    number, delimiter, header = _find_header(path, head, names[0], delimiter)
    places = [place_of_column(path, header, name) for name in names]
    body = chain(head[number:], lines)
    rows = (
        _tab_rows(body, number + 1, len(header))
        if delimiter == "\t"
        else _quoted_rows(path, body, number + 1, delimiter)
    )
    return ([cells[place] for place in places] for cells in _whole_rows(path, rows, header))


def place_of_column(source: object, columns: Sequence[Any], name: str) -> int:
    if columns.count(name) != 1:
        problem = "several columns" if name in columns else "no column"
        listed = ", ".join(map(reprlib.repr, columns[:30])) or "none"
        raise InputError(f"{source}: has {problem} {name!r}; its columns are {listed}")
    return columns.index(name)


def _find_header(
    path: Location, head: list[str], name: str, delimiter: str | None
) -> tuple[int, str, list[str]]:
    """The first line with the column in it, or else the widest, for the error to list."""
    if head and "\0" in head[0]:
        raise InputError(
            f"{path}: its first line holds NUL bytes, so it is not text in this encoding; "
            "name the file's encoding, such as encoding='utf-16'"
        )
    candidates = []
    for number, line in enumerate(head, start=1):
        for mark in delimiter or _DELIMITERS:
            cells = csv.reader([line.replace("\0", "")], delimiter=mark, skipinitialspace=True)
            candidates.append((number, mark, [cell.strip() for cell in next(cells, [])]))
    named = [candidate for candidate in candidates if name in candidate[2]]
    if not named:
        filled = [candidate for candidate in candidates if any(candidate[2])][: len(_DELIMITERS)]
        return max(filled, key=lambda candidate: len(candidate[2]), default=(0, ",", []))
    number, mark, header = named[0]
    if len(header) == 1 and not delimiter:
        mark = "\t" if ".tsv" in str(path).lower() else _NO_DELIMITER
    return number, mark, header


def _quoted_rows(path: Location, lines: Iterable[str], first: int, mark: str) -> Iterator[_Row]:
    ended = (f"{line}\n" for line in lines)
    reader = csv.reader(ended, delimiter=mark, skipinitialspace=True, strict=True)
    number = first
    try:
        for cells in reader:
            yield number, cells
            number = first + reader.line_num
    except csv.Error as error:
        raise InputError(
            f"{path}, line {number}: the row's quotes do not pair up ({error}); a cell that holds "
            'a quote stands in quotes, with its own doubled: "a ""b"" c"'
        ) from error


def _tab_rows(lines: Iterator[str], number: int, width: int) -> Iterator[_Row]:
    """Spreadsheets and pandas quote cells of TSV; most datasets do not, and there a quote is text.

    The first row that breaks the rules of quoting shows that the file is of the second kind.
    """
    ahead: deque[str] = deque()
    quoted = True
    while (line := ahead.popleft() if ahead else next(lines, None)) is not None:
        cells, n_lines = line.split("\t"), 1
        if quoted and '"' in line:
            ahead.extend(_continuation(line, lines))
            record = "\n".join([line, *ahead])
            all_rows = width > 1 and all(part.count("\t") == width - 1 for part in [line, *ahead])
            quoted = bool(_QUOTED_TAB_ROW.fullmatch(record)) and not (ahead and all_rows)
            if quoted:
                cells, n_lines = next(csv.reader([record], delimiter="\t")), 1 + len(ahead)
                ahead.clear()
        yield number, cells if line else []
        number += n_lines


def _continuation(line: str, lines: Iterator[str]) -> Iterator[str]:
    """The further lines of a row whose last cell has opened a quote."""
    is_open = bool(_QUOTED_TAB_ROW.fullmatch(line + '"'))
    while is_open and (following := next(lines, None)) is not None:
        yield following
        is_open = following.count('"') % 2 == 0


def _whole_rows(path: Location, rows: Iterable[_Row], header: list[str]) -> Iterator[list[str]]:
    """Without the blank lines and the empty last rows that editors and spreadsheets leave."""
    width, n_empty = len(header), 0
    named_width = max(place for place, name in enumerate(header, start=1) if name)
    for number, cells in rows:
        if not "".join(cells).strip() and (width > 1 or not cells):
            n_empty += len(cells) >= width or width == 1
            continue
        if len(cells) < named_width or any(cells[width:]):
            raise InputError(
                f"{path}, line {number}: the row has {len(cells)} cells, but the header has "
                f"{width}; a cell that holds the delimiter or a line break must stand in quotes"
            )
        yield from ([""] * width for _ in range(n_empty))
        yield cells
        n_empty = 0


def _json_cells(path: Location, lines: Iterable[str], names: Sequence[str]) -> Iterator[list[Any]]:
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        where = f"{path}, line {number}"
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise InputError(
                f"{where}: not a whole JSON object; the file must be JSON Lines, with one object "
                'such as {"text": "..."} on each line'
            )
        for name in set(names) - record.keys():
            place_of_column(where, list(record), name)
        if not isinstance(text := record[names[0]], str | list):
            raise InputError(
                f"{where}: {names[0]!r} is {reprlib.repr(text)}, but a string or a list of tokens "
                "was expected; fill in or drop missing values"
            )
        yield [record[name] for name in names]
