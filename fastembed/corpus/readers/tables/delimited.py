"""The rows of CSV and TSV files."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from ....basics.errors import InputError
from ....files.reading import Location
from .columns import Columns, position_in
from .header import HEAD_LINES, Row, extent_of, find_header

_DELIMITERS = "\t,;|"
_NO_DELIMITER = "\x1f"  # for a single column, in which a comma is text
_TAB_CELL = r'(?:"[^"]*(?:""[^"]*)*"|[^"\t]*)'
_QUOTED_TAB_ROW = re.compile(rf"{_TAB_CELL}(?:\t{_TAB_CELL})*")

_Row = tuple[int, list[str]]
"""The number of a row's first line, and its cells."""


def delimited_rows(
    path: Location, lines: Iterator[str], columns: Columns, delimiter: str | None
) -> Iterator[list[str]]:
    """For each row, its cells in those columns."""
    csv.field_size_limit(2**31 - 1)  # the default would refuse a long document
    head, is_tsv = list(islice(lines, HEAD_LINES)), ".tsv" in str(path).lower()
    if head and "\0" in head[0]:
        raise InputError(
            f"{path}: its first line holds NUL bytes, so it is not text in this encoding; "
            "name the file's encoding, such as encoding='utf-16'"
        )
    if not head and not isinstance(columns.names[0], str):
        return iter(())
    # Only a header of several columns can show that the extension is wrong.
    trusts_extension = position_in(columns.names[0]) is not None or head[:1] == columns.names[:1]
    marks = delimiter or ("\t" if is_tsv and trusts_extension else _DELIMITERS)
    readings = {mark: list(_first_rows(head, mark)) for mark in marks}
    header, names = find_header(path, readings, columns.names[0])
    places, mark = columns.places(path, names), header.mark
    if len(names) == 1 and not delimiter:
        mark = "\t" if is_tsv else _NO_DELIMITER
    last = header.line + sum(cell.count("\n") for cell in header.cells)
    body = chain(head[last:], lines)
    rows = (
        _tab_rows(body, last + 1, len(names))
        if mark == "\t"
        else _quoted_rows(path, body, last + 1, mark)
    )
    return ([cells[place] for place in places] for cells in _whole_rows(path, rows, names))


def _first_rows(head: list[str], mark: str) -> Iterator[Row]:
    """A quote in TSV may be text, so there each line is a row. A row that is cut off is none."""
    if mark == "\t":
        for number, line in enumerate(head, start=1):
            cells = next(csv.reader([line.replace("\0", "")], delimiter=mark), [])
            cells = cells if _QUOTED_TAB_ROW.fullmatch(line) else line.split(mark)
            yield Row(number, [cell.strip() for cell in cells], mark)
        return
    ended = (line.replace("\0", "") + "\n" for line in head)
    reader, number = csv.reader(ended, delimiter=mark, skipinitialspace=True), 1
    for cells in reader:
        if reader.line_num < HEAD_LINES or number == 1:
            yield Row(number, [cell.strip() for cell in cells], mark)
        number = reader.line_num + 1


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
            'a quote must be quoted, with each inner quote doubled: "a ""b"" c"'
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


def _whole_rows(path: Location, rows: Iterable[_Row], header: Sequence[Any]) -> Iterator[list[str]]:
    """Without the blank lines and the empty last rows that editors and spreadsheets leave."""
    width, named_width, n_empty = len(header), extent_of(header), 0
    for number, cells in rows:
        if not "".join(cells).strip() and (width > 1 or not cells):
            n_empty += len(cells) >= width or width == 1
            continue
        if width > 1 and cells == header:  # of the next among files that were joined
            continue
        if len(cells) < named_width or any(cells[width:]):
            raise InputError(
                f"{path}, line {number}: the row has {len(cells)} cells, but the table has "
                f"{width}; a cell that holds the delimiter or a line break must be in quotes"
            )
        yield from ([""] * width for _ in range(n_empty))
        yield cells
        n_empty = 0
