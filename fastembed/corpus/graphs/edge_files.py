"""Edges in a text file: SNAP's lists, and CSV or TSV with or without a header."""

import csv
import io
import re
import reprlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, dropwhile, islice, repeat

import numpy as np

from ...basics.arrays import Longs, concatenated
from ...basics.errors import InputError, warn
from ...files.compression import plain_suffix
from ...files.reading import Decoding, Location, cut_after, lines_in
from ..readers.count_files import is_matrix_market
from ..readers.files import TYPED_TABLE_SUFFIXES
from ..readers.options import FileOptions, Name
from ..readers.tables.columns import Columns
from ..readers.tables.delimited import delimited_rows
from ..readers.tables.header import HEAD_LINES, extent_of
from .columns import edge_columns, usual_node_columns
from .edges import Edges, Values, edges_of_columns

_RUN_BYTES = 2**20
_BLANKS = " "
_COMMENT = re.compile(r"\s*[#%](?![^\s#%])")  # a name such as #tea is no comment
_NUMBER = re.compile(r"[-+]?(\d[\d.,]*(?<!,)|\.\d+)([eE][-+]?\d+)?")
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,18})(\.0*)?|[0-9](\.[0-9]+)?[eE]\+(0[0-9]|1[0-4])")
_LEADING_ZERO = re.compile(rb"0(?<![0-9.]0)(?<![eE][-+]0)[0-9]")


@dataclass(frozen=True)
class _Layout:
    delimiter: str
    top: int
    """The number of the line with the header or the first edge, from 1."""
    header: Sequence[Name]
    """Positions, if the file has none."""
    places: list[int]

    @property
    def has_header(self) -> bool:
        return isinstance(self.header[0], str)


def read_edge_file(
    path: Location, columns: Sequence[Name] | None, decoding: Decoding, threads: int
) -> Edges:
    if plain_suffix(path) in TYPED_TABLE_SUFFIXES:
        raise InputError(f"{path}: only text files of edges are read; load this into a data frame")
    runs = list(cut_after(decoding.pieces(path), b"\n", _RUN_BYTES))
    if runs and is_matrix_market(runs[0]):
        raise InputError(f"{path}: is a Matrix Market file; pass scipy.io.mmread(path)")
    layout = _find_layout(path, runs, columns)
    values = _read_numbers(runs, layout)
    if values is None:
        values = _read_cells(path, runs, layout)
        if columns is None and not layout.has_header:
            _require_first_edge(path, layout, values)
    del runs
    try:
        return edges_of_columns(values, threads)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _lines(runs: list[bytes]) -> Iterator[str]:
    """Comments become empty lines, so that errors have the right numbers."""
    lines = (line for run in runs for line in lines_in(run))
    return ("" if _COMMENT.match(line) else line for line in lines)


def _find_layout(path: Location, runs: list[bytes], columns: Sequence[Name] | None) -> _Layout:
    filled = ((n, line) for n, line in enumerate(_lines(runs), start=1) if line.strip(" \t,;|"))
    head = dict(islice(filled, HEAD_LINES))
    if not head:
        raise InputError(f"{path}: has no edges")
    delimiter = _delimiter_of(list(head.values()))
    rows = {number: _cells(line, delimiter) for number, line in head.items()}
    names = {name for name in columns or () if isinstance(name, str)}
    for top, cells in rows.items():  # there may be a title above it
        if names.issubset(cells) if names else _is_usual_header(top, rows):
            return _Layout(delimiter, top, cells, edge_columns(path, cells, columns))
    top, *below = _without_titles(rows)
    width = max(map(extent_of, (rows[number] for number in [top, *below[:1]])))
    cells = rows[top][:width]
    is_header = names or (
        _heads_numbers(cells, [rows[number] for number in below])
        and not _has_recurring_name(top, rows)
    )
    header: Sequence[Name] = cells if is_header else range(len(cells))
    return _Layout(delimiter, top, header, edge_columns(f"{path}, line {top}", header, columns))


def _delimiter_of(lines: list[str]) -> str:
    """That of most lines. Among numbers that blanks divide, a comma is part of a number."""
    numeric = [line for line in lines if all(map(_NUMBER.fullmatch, line.split()))]
    widths = {len(line.split()) for line in numeric}
    if len(widths) == 1 and widths != {1} and any(" " in line for line in numeric):
        return _BLANKS
    marks = (mark for mark in "\t;,|" if 2 * sum(mark in line for line in lines) > len(lines))
    return next(marks, _BLANKS)


def _cells(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([_tidied(line, delimiter)], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _tidied(line: str, delimiter: str) -> str:
    return line.replace("\t", " ").strip() if delimiter == _BLANKS else line


def _is_usual_header(line: int, rows: dict[int, list[str]]) -> bool:
    """Nodes can be called "from" and "to" as well, but then they or those above them come again."""
    alike = (n for n in rows if n <= line and extent_of(rows[n]) == extent_of(rows[line]))
    return bool(usual_node_columns(rows[line])) and not any(
        _has_recurring_name(n, rows) for n in alike
    )


def _has_recurring_name(line: int, rows: dict[int, list[str]]) -> bool:
    """Whether a row that differs from this one has one of its names."""
    names = {cell for cell in rows[line] if cell and not _NUMBER.fullmatch(cell)}
    return any(not names.isdisjoint(cells) for cells in rows.values() if cells != rows[line])


def _without_titles(rows: dict[int, list[str]]) -> list[int]:
    """The rows' numbers. Above numeric nodes, a #comment or words of another width are no edge."""
    last = rows[max(rows)]

    def is_title(number: int) -> bool:
        cells = rows[number]
        is_odd = cells[0].startswith(("#", "%")) or extent_of(cells) != extent_of(last)
        return is_odd and not _NUMBER.fullmatch(cells[0])

    return list(dropwhile(is_title, rows) if all(map(_NUMBER.fullmatch, last[:2])) else rows)


def _heads_numbers(top: list[str], below: list[list[str]]) -> bool:
    """Whether it has no number, above a column that has only numbers."""
    has_numbers = any(all(map(_NUMBER.fullmatch, column)) for column in zip(*below, strict=False))
    return has_numbers and not any(map(_NUMBER.fullmatch, top)) and (all(top) or not top[0])


def _read_numbers(runs: list[bytes], layout: _Layout) -> list[Values] | None:
    """NumPy reads plain numbers many times faster. None if the file has anything else."""
    n_skipped = layout.top if layout.has_header else layout.top - 1
    *skipped, body = runs[0].split(b"\n", n_skipped)
    if len(skipped) < n_skipped or not body.strip():
        return None
    places = range(len(layout.header))
    row = np.dtype([(str(place), int if place in layout.places[:2] else float) for place in places])
    delimiter = None if layout.delimiter == _BLANKS else layout.delimiter
    tables = []
    for run in filter(bytes.strip, [body, *runs[1:]]):
        if _LEADING_ZERO.search(run):
            return None
        try:
            tables.append(np.loadtxt(io.BytesIO(run), row, None, delimiter, ndmin=1))
        except ValueError:
            return None
    return [concatenated([table[str(place)] for table in tables]) for place in layout.places]


def _read_cells(path: Location, runs: list[bytes], layout: _Layout) -> list[Values]:
    lines = (_tidied(line, layout.delimiter) for line in islice(_lines(runs), layout.top - 1, None))
    # The table's reader expects the top row early, and skips empty lines.
    lines_from_top = chain([next(lines)], repeat("", layout.top - 1), lines)
    source, *others = (layout.header[place] for place in layout.places)
    columns = Columns(FileOptions(column=source, metadata=others))
    rows = delimited_rows(path, lines_from_top, columns, layout.delimiter)
    cells = list(map(str.strip, chain.from_iterable(filter(any, rows))))
    width = len(layout.places)
    sources, targets, *weights = (cells[place::width] for place in range(width))
    numbers = _integers(path, sources + targets)
    if numbers is None:
        return [sources, targets, *weights]
    return [*np.split(numbers, 2), *weights]


def _integers(path: Location, cells: list[str]) -> Longs | None:
    """If that is what they all are. A leading zero marks a code, which stays text."""
    numbers = {cell: _integer(cell) for cell in dict.fromkeys(cells)}
    others = [cell for cell, number in numbers.items() if number is None]
    if not others:
        return np.fromiter(map(numbers.__getitem__, cells), np.int64, len(cells))
    words = [cell for cell in others if not (cell.isascii() and cell.isdigit())]
    if words and all(words) and 2 * len(others) < len(numbers):
        warn(
            f"{path}: most nodes are integers, but {reprlib.repr(words[0])} is not, so all are "
            "read as strings; if it is not a node, remove its line or start the line with '# '"
        )
    return None


def _integer(cell: str) -> int | None:
    """Also as programs write them that hold all numbers as floats."""
    if not _INTEGER.fullmatch(cell) or not float(cell).is_integer():
        return None
    number = int(float(cell)) if "e" in cell.lower() else int(cell.partition(".")[0])
    return number if -(2**63) <= number < 2**63 else None


def _require_first_edge(path: Location, layout: _Layout, values: list[Values]) -> None:
    """Among names, the only sign that a row is no header is that one of them comes again."""
    sources, targets, *weights = values
    first = [sources[0], targets[0]]
    if weights or not all(isinstance(n, str) and not _NUMBER.fullmatch(n) for n in first):
        return
    if set(first).isdisjoint(chain(sources[1:], targets[1:])):
        raise InputError(
            f"{path}, line {layout.top}: may be a header or an edge, since neither name occurs "
            f"again; pass columns={first} for a header, or columns=[0, 1] for an edge"
        )
