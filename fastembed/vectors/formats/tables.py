"""Reads vectors that pandas, R or a spreadsheet wrote: with a header, commas or quotes."""

import csv
import re
import reprlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, pairwise, takewhile
from statistics import median, mode

import numpy as np

from ...basics.errors import InputError, warn
from ...files.reading import Location, lines_in
from .rows import NUMBER, PROJECTOR_KEYS, Rows, wrong_row

_NUMBER = re.compile(NUMBER, re.IGNORECASE | re.ASCII)
_INTEGER = re.compile(r"[-+]?[0-9]+")
_DECIMAL_COMMA = re.compile(r"^([-+]?\d+),(\d+(?:e[-+]?\d+)?)$", re.IGNORECASE)
_KEY_NAME = re.compile(r"|(word|token|term|key|item|node|label|name|index|(.*_)?id)s?", re.I)
_BATCH_CELLS = 2**16
_LONG_COUNT = 8  # columns; a shorter 0, 1, 2 could well be a vector
_REMEDY = (
    "if the rows have no keys, use Vectors(keys, numpy.loadtxt(path)), or name the folder that "
    f"holds the file and its {PROJECTOR_KEYS}; if those are the keys, pass format='glove'"
)

Cells = list[str]


@dataclass(frozen=True)
class Table:
    delimiter: str
    key_column: int
    """1 if the rows' numbers stand before the keys."""
    width: int
    has_header: bool

    def read(self, path: Location, runs: Iterable[bytes], limit: int | None) -> Rows:
        rows = Rows(path, self.width, None, limit)
        lines = (line for run in runs for line in lines_in(run))
        table = ((n, _cells(line, self.delimiter)) for n, line in enumerate(lines, start=1))
        body = islice(((n, cells) for n, cells in table if cells), self.has_header, None)
        while batch := list(islice(body, min(rows.room, _BATCH_CELLS // self.width + 1))):
            numbers = [self._numbers(cells, rows, line) for line, cells in batch]
            with np.errstate(over="ignore"):
                values = np.array(numbers, np.float32)
            rows.add([cells[self.key_column] for _, cells in batch], values)
        return rows

    def _numbers(self, cells: Cells, rows: Rows, line: int) -> list[float]:
        numbers = cells[self.key_column + 1 :]
        if len(numbers) != self.width:
            raise wrong_row(rows, line, f"{len(numbers):,}")
        try:
            return list(map(float, numbers))
        except ValueError:
            odd = next(cell for cell in numbers if not _NUMBER.fullmatch(cell))
            raise wrong_row(rows, line, reprlib.repr(odd)) from None


def find_table(path: Location, lines: list[str]) -> Table | None:
    """The layout of a file that starts so, or None for plain lines of a key and its numbers."""
    for delimiter in "\t;, ":
        sample = [cells for line in lines if (cells := _cells(line, delimiter))]
        body = sample[1:] or sample
        shapes = [(len(cells), len(_last_numbers(cells[1:]))) for cells in body]
        n_cells, width = mode(shapes or [(0, 0)])
        if width and width >= n_cells - 2:  # a row's number may stand before its key
            break
    else:
        return None
    body = [cells for cells in body if len(cells) == n_cells]
    has_one_label = width == n_cells - 1
    if has_one_label:
        _require_keys(path, body)
    if len(sample) == 1:
        return None
    names = [""] * (len(sample[0]) == n_cells - 1) + sample[0]  # R gives the rows no name
    may_have_header = len(names) == n_cells
    if may_have_header and n_cells > 2 and not names[0]:
        has_keys = not has_one_label or _KEY_NAME.fullmatch(names[1])
        is_numbered = _are_integers(row[0] for row in body)
        if has_keys and is_numbered and _is_header(path, names[1:], [row[1:] for row in body]):
            return Table(delimiter, 1, n_cells - 2, has_header=True)
    if not has_one_label:
        return None
    has_header = may_have_header and _is_header(path, names, body)
    is_quoted = all(re.match(r'".+"\s', line) for line in lines)
    if has_header or is_quoted or (delimiter in ";," and width > 1):
        return Table(delimiter, 0, width, has_header)
    return None


def _cells(line: str, delimiter: str) -> Cells:
    line = line.rstrip(f"{delimiter} \t")
    if delimiter == " ":
        line = re.sub("[ \t]+", " ", line).lstrip(" ")
    if not line:
        return []
    cells = [cell.strip(" ") or cell for cell in _split(line, delimiter)]
    if delimiter == ";":  # which is used where the comma is the decimal mark
        cells[1:] = [_DECIMAL_COMMA.sub(r"\1.\2", cell) for cell in cells[1:]]
    return cells


def _split(line: str, delimiter: str) -> Cells:
    """Spreadsheets double a quote within quotes, R escapes it, and some programs do neither."""
    for escape in (None, "\\") if '"' in line else ():
        with suppress(csv.Error):
            return next(csv.reader([line], delimiter=delimiter, escapechar=escape, strict=True))
    return line.split(delimiter)


def _last_numbers(cells: Cells) -> Cells:
    return list(takewhile(_NUMBER.fullmatch, reversed(cells)))


def _counts_up(cells: Cells) -> bool:
    return cells[0] in ("0", "1") and cells == [str(int(cells[0]) + n) for n in range(len(cells))]


def _are_integers(cells: Iterable[str]) -> bool:
    return all(map(_INTEGER.fullmatch, cells))


def _is_header(path: Location, names: Cells, body: list[Cells]) -> bool:
    corner, *columns = names
    if not _counts_up(columns):
        return all(map(_is_name, columns))
    # pandas numbers the columns, and such a line is also a vector. So it takes two signs.
    is_named = bool(_KEY_NAME.fullmatch(corner))
    stands_out = 2 * sum(_are_integers(row[1:]) for row in body) < len(body)
    if not corner or is_named + stands_out + (len(columns) >= _LONG_COUNT) >= 2:
        return True
    if is_named or (stands_out and columns[:2] == ["0", "1"]):
        warn(
            f"{path}: its first line is read as the vector of {reprlib.repr(corner)}, but it may "
            "be a header that numbers the columns; if so, remove it, and if not, pass "
            "format='glove'"
        )
    return False


def _is_name(cell: str) -> bool:
    """As opposed to a number, even one that is malformed or missing."""
    return bool(re.match(r"[^\W\d]", cell)) and cell != "NA" and not _NUMBER.fullmatch(cell)


def _require_keys(path: Location, body: list[Cells]) -> None:
    """Keys may be numbers, but then they are not written like the rest of their rows."""
    keys, values = [row[0] for row in body], [cell for row in body for cell in row[1:]]
    if not all(map(_NUMBER.fullmatch, keys)) or not any(map(_n_digits, keys)):
        return
    start = f"{path}: its rows start with numbers like their others, such as {keys[0]}"
    if not _are_integers(keys):
        sizes = [abs(float(cell)) for cell in values if _NUMBER.fullmatch(cell)]
        are_codes = median(abs(float(key)) for key in keys) > 20 * max(sizes, default=0)
        if not are_codes and median(map(_n_digits, keys)) >= 0.75 * median(map(_n_digits, values)):
            raise InputError(f"{start}, where keys should be; {_REMEDY}")
    elif _are_integers(values):
        is_sorted = all(float(a) < float(b) for a, b in pairwise(keys))
        highest_key, highest = (max(abs(float(cell)) for cell in part) for part in (keys, values))
        if not is_sorted and highest_key <= 2 * highest:
            warn(f"{start}, which are read as keys; {_REMEDY}")


def _n_digits(number: str) -> int:
    return sum(map(str.isdigit, number))
