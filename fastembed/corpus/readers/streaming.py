"""Documents in files or a pipe, a batch at a time, with nothing kept of earlier batches."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, repeat
from operator import itemgetter
from typing import Any

from ..._native.lines import count_line_feeds, part_labels
from ...basics.columns import is_missing
from ...basics.errors import InputTypeError, warn
from ...files.compression import plain_suffix
from ...files.pipes import Run, is_pipe, runs_of_lines
from ...files.reading import Location, from_utf8, lines_in, to_utf8
from ..blocks import not_a_document
from .files import JSON_LINES_SUFFIXES, Files
from .line_labels import FASTTEXT_PREFIX
from .mistakes import warn_unless_prose
from .tables.columns import Columns, MissingTextError
from .tables.json_files import Record, is_field, record_rows, records_in, values_in

_ROW_BYTES = 64  # what a row counts for beside its text, so that empty ones also fill a batch
_JSON_FAULTS = ValueError, LookupError, TypeError, RecursionError


@dataclass(frozen=True)
class Batch:
    texts: Any
    columns: Sequence[Sequence[Any]] = ()
    """The ids, if there are any, and the metadata."""
    lines: Callable[[], list[str]] | None = None
    """Gives each document's line as it stood in the file, if it had one."""


Pending = Callable[[], Batch]
"""Any thread can call it, and so take over the parsing."""


def stream(files: Files, size: int, missing_is_empty: bool = False) -> Iterator[Pending | None]:
    """Batches of about `size` bytes. None marks a place where the input may keep us waiting.

    Lines of text lose their labels, by default those that start with fastText's prefix.
    """
    files.columns.missing_is_empty = missing_is_empty
    if files.options.document == "file":
        yield from _of_rows(zip(files.texts(), files.columns.ids, strict=True), size)
        return
    if not files.are_tables:
        files.warn_of_tables(has_function=False)
    for file in files.paths:
        if is_pipe(file):
            yield None
        runs = runs_of_lines(file, files.decoding, size)
        if not files.are_tables:
            yield from _of_lines(file, runs, files)
        elif (rows := files.binary_rows(file)) is not None:
            yield from _of_rows(_with_texts(file, rows, files.columns), size)
        else:
            yield from _of_text_table(file, runs, files, size)


def _of_runs(runs: Iterable[Run], parse: Callable[[bytes, int], Batch]) -> Iterator[Pending | None]:
    """`parse` gets the lines and the number of the first."""
    number = 1
    for lines, is_due in runs:
        if lines:
            yield partial(parse, lines, number)
            number += count_line_feeds(lines)
        if is_due:
            yield None


def _of_lines(file: Location, runs: Iterable[Run], files: Files) -> Iterator[Pending | None]:
    prefix = to_utf8(files.options.label_prefix or FASTTEXT_PREFIX)

    def parse(lines: bytes, number: int) -> Batch:
        if number == 1 and not files.has_warned:
            files.has_warned = warn_unless_prose(file, lines)
        unlabelled = part_labels(lines, prefix)[0]
        texts = lines_in(unlabelled)
        is_same = len(unlabelled) == len(lines)
        return Batch(texts, lines=lambda: texts if is_same else lines_in(lines))

    return _of_runs(runs, parse)


def _of_text_table(
    file: Location, runs: Iterator[Run], files: Files, size: int
) -> Iterator[Pending | None]:
    head: list[Run] = []
    for run in runs:
        head.append(run)
        if run.lines.strip():
            break
    else:  # as when an earlier filter in the pipe kept nothing
        return iter(())
    runs = chain(head, runs)
    if _starts_with_record(file, head[-1].lines, files.columns):
        return _of_runs(runs, partial(_parse_json_lines, file, files.columns))
    lines = _Lines(runs)
    rows = _with_texts(file, files.text_rows(file, iter(lines))[0], files.columns)
    return _of_rows(rows, size, lambda: lines.are_due)


def _starts_with_record(file: Location, lines: bytes, columns: Columns) -> bool:
    """Of JSON Lines. Elsewhere, one object may hold all the rows of a table."""
    line, _, more = lines.strip().partition(b"\n")
    name = columns.names[0]
    with suppress(*_JSON_FAULTS):
        if not isinstance(record := json.loads(from_utf8(line)), dict):
            return False
        if name not in record:
            return is_field(name) and (bool(more) or records_in(record, name) == [record])
        is_text = isinstance(record[name], str) or is_missing(record[name])
        return is_text or plain_suffix(file) in JSON_LINES_SUFFIXES
    return False


def _parse_json_lines(file: Location, columns: Columns, utf8: bytes, number: int) -> Batch:
    lines, optional = lines_in(utf8), columns.names[columns.n_required :]
    try:
        records = list(map(json.loads, lines))
        texts = list(map(dict.get, records, repeat(columns.names[0])))
        if columns.missing_is_empty and is_field(columns.names[0]):
            texts = ["" if text is None else text for text in texts]
        ids = [list(map(itemgetter(n), records)) for n in columns.names[1 : columns.n_required]]
        is_plain = set(map(type, texts)) == {str}
    except _JSON_FAULTS:
        is_plain = False
    if not is_plain:
        return _parse_line_by_line(file, columns, lines, number)
    if number == 1:
        _warn_of_absent_fields(file, records, columns)
    metadata = [[record.get(name) for record in records] for name in optional]
    return Batch(texts, [*ids, *metadata], lambda: lines)


def _warn_of_absent_fields(file: Location, records: list[Any], columns: Columns) -> None:
    """A stream cannot wait for its end to find that a name is misspelt."""
    for place, name in enumerate(columns.names):
        if is_field(name) and not any(isinstance(r, dict) and name in r for r in records):
            option = "metadata" if place else "column"
            warn(f"{file}: its first records have no {name!r}; check the name in {option}=")


def _parse_line_by_line(file: Location, columns: Columns, lines: list[str], first: int) -> Batch:
    """For lines that may be blank, faulty, or hold several records or lists of tokens."""
    records: list[Record] = []
    originals: list[str] = []
    for number, line in enumerate(lines, first):
        values = list(values_in(file, line, number))
        records += [(f"{file}, line {number}", value) for value in values]
        originals += [line] if len(values) == 1 else map(json.dumps, values)
    # Read to its end, record_rows would refuse metadata that only other batches have.
    batch = _batch_of(list(islice(record_rows(file, records, columns), len(records))))
    if first == 1 and records:
        _warn_of_absent_fields(file, [record for _, record in records], columns)
    return Batch(batch.texts, batch.columns, lambda: originals)


class _Lines:
    def __init__(self, runs: Iterable[Run]) -> None:
        self._runs = runs
        self.are_due = False
        """Whether the line that was given last is the last before a pause."""

    def __iter__(self) -> Iterator[str]:
        for run in self._runs:
            lines, self.are_due = lines_in(run.lines), False
            yield from lines[:-1]
            self.are_due = run.is_due
            yield from lines[-1:]


def _with_texts(
    file: Location, rows: Iterable[Sequence[Any]], columns: Columns
) -> Iterator[Sequence[Any]]:
    for position, row in enumerate(rows):
        if isinstance(row[0], str | list):
            yield row
        elif is_missing(row[0]) and columns.missing_is_empty:
            yield ["", *row[1:]]
        else:
            kind = MissingTextError if is_missing(row[0]) else InputTypeError
            raise kind(f"{file}: {not_a_document(position, row[0], 'a string')}")


def _of_rows(
    rows: Iterable[Sequence[Any]], size: int, is_due: Callable[[], bool] = lambda: False
) -> Iterator[Pending | None]:
    held, length = [], 0
    for row in rows:
        held.append(row)
        length += len(row[0]) + _ROW_BYTES
        if (due := is_due()) or length >= size:
            yield partial(_batch_of, held)
            held, length = [], 0
            if due:
                yield None
    if held:
        yield partial(_batch_of, held)


def _batch_of(rows: list[Sequence[Any]]) -> Batch:
    texts, *columns = zip(*rows, strict=True) if rows else [()]
    return Batch(list(texts), columns)
