"""Documents in files: a line each, a file each, or a table's row each."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby, islice
from typing import Any

from ...basics.errors import InputError, warn
from ...files.compression import plain_suffix
from ...files.finding import files_at
from ...files.reading import Decoding, Location, cut_after, lines_in
from ..metadata import Metadata
from .arrow import checked, is_arrow
from .large_files import LargeFile, is_large
from .line_labels import LABEL_COLUMN, LineLabels
from .mistakes import warn_unless_prose
from .options import FileOptions
from .peeking import peeked
from .tables.arrow_files import ARROW_SUFFIXES, arrow_batches, is_stored_parquet
from .tables.columns import Columns, as_list
from .tables.delimited import delimited_rows
from .tables.excel import EXCEL_SUFFIXES, excel_rows
from .tables.header import HEADER_LINES
from .tables.json_files import json_records, record_rows, starts_json, starts_json_lines

JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
_NO_LINES_SUFFIXES = (*ARROW_SUFFIXES, *EXCEL_SUFFIXES, ".json")
TYPED_TABLE_SUFFIXES = (*_NO_LINES_SUFFIXES, *JSON_LINES_SUFFIXES)
_TABLE_SUFFIXES = (*TYPED_TABLE_SUFFIXES, ".csv", ".tsv")
_ABOUT_TABLES = re.compile(r"(readme|licen[cs]e)(\.(md|txt|rst))?|citation\.cff", re.IGNORECASE)
# What Hugging Face keeps beside a dataset's tables.
_ABOUT_DATASET = re.compile(r"(dataset_(info|infos|dict)|state)\.json|cache-\w+\.arrow")


class Files:
    """All are found before any is read. Ids and a table's metadata collect in `columns`."""

    def __init__(self, locations: Iterable[Location], options: FileOptions) -> None:
        self.options, self.decoding = options, Decoding(options.encoding, options.errors)
        self.paths = [file for location in locations for file in files_at(location)]
        self.columns = Columns(options)
        tables = _without_descriptions(self.paths)
        self._suffixes = set(map(plain_suffix, tables))
        lack_lines = bool(tables) and self._suffixes.issubset(_NO_LINES_SUFFIXES)
        self.are_tables = options.column is not None or (lack_lines and options.document == "line")
        self.has_warned = False
        if self.are_tables and self._suffixes.intersection(_TABLE_SUFFIXES):
            self.paths = tables
        if options.sheet is not None and self._suffixes.isdisjoint(EXCEL_SUFFIXES):
            raise InputError("sheet= applies only to Excel workbooks; leave it out")
        if options.document == "file":
            self.columns.ids += map(os.fspath, self.paths)
        self._labels = LineLabels(options.label_prefix) if options.label_prefix else None
        if self._labels and self.are_tables:
            raise self._no_labelled_lines(tables[0])

    @property
    def look_like_tables(self) -> bool:
        return self._first_table() is not None

    def texts(self, keep_labels: bool = False) -> Iterator[Any]:
        """Strings; or lists of tokens, where a column holds those.

        Lines lose their labels, which are kept for `metadata` only if that is asked for.
        """
        if self._labels:
            return self._unlabelled_lines(self._labels, keep_labels)
        if self.are_tables:
            parts = self.table_parts()
            return chain.from_iterable(p.to_pylist() if is_arrow(p) else p for p in parts)
        if self.options.document == "file":
            return map(self.decoding.text, self.paths)
        return chain.from_iterable(map(self.decoding.lines, self.paths))

    def _unlabelled_lines(self, labels: LineLabels, keep: bool) -> Iterator[str]:
        for file in self.paths:
            for run in cut_after(_as_whole_lines(self.decoding.pieces(file)), b"\n"):
                text = labels.take_later(run)() if keep else labels.drop(run)
                yield from lines_in(text)

    def metadata(self) -> Metadata:
        """Of the documents that have been read."""
        if not self._labels:
            return self.columns.metadata()
        if (table := self._first_table()) and not self._labels.are_found():
            raise self._no_labelled_lines(table)
        return Metadata({LABEL_COLUMN: self._labels.column()})

    def _first_table(self) -> Location | None:
        if self._suffixes.isdisjoint(_TABLE_SUFFIXES):
            return None
        return next(file for file in self.paths if plain_suffix(file) in _TABLE_SUFFIXES)

    def _no_labelled_lines(self, table: Location) -> InputError:
        return InputError(
            f"{table}: looks like a table, not like lines with labels that start with "
            f"{self.options.label_prefix!r}; name the text's column with column=, and the "
            "labels' column too, and leave out any label_prefix="
        )

    def table_parts(self, keep_json_lines: bool = False) -> Iterator[Any]:
        """The column of documents, in parts that are Arrow arrays or other iterables.

        If no column is named, JSON Lines can be kept as text, for a tokenizer that parses them.
        """
        columns = self.columns
        for file in self.paths:
            if _is_arrow_file(file):
                yield from checked(map(columns.add_whole, arrow_batches(file, columns)), file)
            elif (rows := self.binary_rows(file)) is not None:
                yield columns.add_rows(rows)
            else:
                yield self._column_of_text(file, keep_json_lines)

    def _column_of_text(self, file: Location, keep_json_lines: bool) -> Iterator[Any]:
        head, lines = peeked(self.decoding.lines(file), HEADER_LINES)
        if keep_json_lines and self.columns.names[0] is None and starts_json_lines(head):
            return lines
        return self.columns.add_rows(*self.text_rows(file, lines))

    def binary_rows(self, file: Location) -> Iterator[Sequence[Any]] | None:
        """Each row's values in the named columns, unless the table is a text file."""
        if _is_arrow_file(file):
            batches = arrow_batches(file, self.columns)
            return (row for batch in batches for row in zip(*map(as_list, batch), strict=True))
        if plain_suffix(file) in EXCEL_SUFFIXES:
            return excel_rows(file, self.columns, self.options.sheet)
        return None

    def text_rows(self, file: Location, lines: Iterator[str]) -> tuple[Iterator[list[Any]], bool]:
        """Each row's values in the named columns, and whether those are cells without a type."""
        columns, delimiter = self.columns, self.options.delimiter
        head, lines = peeked(lines, HEADER_LINES)
        if columns.names[0] is None or (delimiter is None and starts_json(head)):
            return record_rows(file, json_records(file, lines, columns.names[0]), columns), False
        return delimited_rows(file, lines, columns, delimiter), True

    def warn_of_tables(self, has_function: bool) -> None:
        """For files that are read as lines. A tokenizer function may be there to parse JSON.

        Lines with labels are often named like a table, so `metadata` judges those.
        """
        if self.options.document == "line" and not self._labels and (table := self._first_table()):
            is_json = plain_suffix(table) in JSON_LINES_SUFFIXES
            if is_json and has_function:
                return
            warn(
                f"{table}: looks like a table, but each whole line is read as a document; "
                "to read one column, name it with column="
                + ("; for lists of tokens, pass tokenizer=json.loads" if is_json else "")
            )
            self.has_warned = True

    def parts(self, size: int) -> Iterator[bytes | Callable[[], bytes]]:
        """Lines or files as lines of UTF-8, about `size` bytes at a time and cut between words.

        Where any thread can read a part, it is a function that does so.
        """
        try:
            parts = self._parts(size)
            yield from map(self._labels.take_later, parts) if self._labels else parts
        except Exception as error:  # it waits its turn, since an earlier part may have a fault too
            yield partial(_raise, [error])

    def _parts(self, size: int) -> Iterator[bytes | Callable[[], bytes]]:
        is_whole = self.options.document == "file"
        can_share = self.decoding.is_strict_utf8 and not is_whole
        read = _as_one_line if is_whole else _as_whole_lines
        for shared, files in groupby(self.paths, lambda file: can_share and is_large(file, size)):
            if shared:
                for file in files:
                    if not self.has_warned:
                        next(self._checked_pieces(file), None)
                    yield from LargeFile(file, self.decoding).parts(size)
            else:
                pieces = chain.from_iterable(read(self._checked_pieces(file)) for file in files)
                yield from cut_after(pieces, b" \n", size)

    def _checked_pieces(self, file: Location) -> Iterator[bytes]:
        """The file's pieces, with a warning if the first does not look like prose."""
        pieces = self.decoding.pieces(file)
        for first in islice(pieces, 1):
            self.has_warned = self.has_warned or warn_unless_prose(file, first)
            yield first
        yield from pieces


def _is_arrow_file(file: Location) -> bool:
    return plain_suffix(file) in ARROW_SUFFIXES or is_stored_parquet(file)


def _without_descriptions(files: list[Location]) -> list[Location]:
    names = [os.path.basename(file) for file in files]  # noqa: PTH119 (Path is slow for many)
    is_dataset = "dataset_info.json" in names or "dataset_infos.json" in names
    return [
        file
        for file, name in zip(files, names, strict=True)
        if not (_ABOUT_TABLES.fullmatch(name) or (is_dataset and _ABOUT_DATASET.fullmatch(name)))
    ]


def _raise(errors: list[Exception]) -> bytes:
    raise errors.pop()  # left in a variable, it would form a cycle with its traceback


def _as_one_line(pieces: Iterable[bytes]) -> Iterator[bytes]:
    yield from (piece.replace(b"\n", b" ") for piece in pieces)
    yield b"\n"


def _as_whole_lines(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """So that a last line without an end does not run on into the next file."""
    last = b"\n"
    for last in filter(None, pieces):
        yield last
    if not last.endswith(b"\n"):
        yield b"\n"
