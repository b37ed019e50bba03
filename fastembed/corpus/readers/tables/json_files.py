"""The records of JSON Lines, and of JSON files that are one array."""

import json
import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, dropwhile, islice
from typing import Any

import numpy as np

from ....basics.columns import is_missing
from ....basics.errors import InputError
from ....files.reading import Location
from ..options import Name
from .columns import Columns, MissingTextError, place_of_column, position_in

_START = re.compile(r"\s*(\{\s*([\"'}]|\w+\s*:|$)|\[\s*([{\[\"\]]|$))")
_SPACE = re.compile(r"\s*")
_COMMENTS = ("#", "//")

Record = tuple[str, Any]
"""Where it stands, for an error to say, and its value."""


def starts_json(head: Iterable[str]) -> bool:
    return bool(_START.match(next(dropwhile(_is_comment, head), "")))


def starts_json_lines(head: list[str]) -> bool:
    """An array that is the only line is taken for the whole table."""
    return bool(head) and _is_json(head[0]) and (len(head) > 1 or "[" not in head[0].lstrip()[:1])


def json_records(path: Location, lines: Iterable[str], name: Name | None) -> Iterator[Record]:
    """JSON Lines are streamed. Any other JSON is parsed whole."""
    numbered = dropwhile(lambda pair: _is_comment(pair[1]), enumerate(lines, start=1))
    filled = (pair for pair in numbered if pair[1].strip())
    head = list(islice(filled, 2))
    if len(head) == 2 and _is_json(head[0][1]):
        for number, line in chain(head, filled):
            for value in values_in(path, line, number):
                yield f"{path}, line {number}", value
    elif head:
        text = _joined(chain(head, filled))
        records = (r for value in values_in(path, text, 1) for r in records_in(value, name))
        yield from ((f"{path}, record {n}", record) for n, record in enumerate(records, start=1))


def record_rows(source: object, records: Iterable[Record], columns: Columns) -> Iterator[list[Any]]:
    """For each record, its values in those columns. Metadata that one lacks is missing."""
    required, optional = columns.names[: columns.n_required], columns.names[columns.n_required :]
    unseen, record = set(optional), None
    if columns.missing_is_empty and is_field(required[0]):  # it must still occur somewhere
        unseen.add(required[0])
    for where, record in records:
        if not isinstance(record, Mapping):
            record = {None: record} if required[0] is None else _by_position(where, record, columns)
        keys = list(record)
        row = [_text_in(where, record, columns), *(_field(where, record, n) for n in required[1:])]
        unseen.difference_update(keys)
        yield row + [record.get(name, _at_position(record, name)) for name in optional]
    for name in sorted(unseen, key=str) if record is not None else ():
        place_of_column(source, keys, name)


def is_field(name: Name | None) -> bool:
    """As against a position, or the only column."""
    return name is not None and position_in(name) is None


def _field(where: str, record: Mapping[Any, Any], name: Name | None) -> Any:
    if name in record:
        return record[name]
    keys = list(record)
    return record[keys[place_of_column(where, keys, name)]]


def _text_in(where: str, record: Mapping[Any, Any], columns: Columns) -> Any:
    name = columns.names[0]
    try:
        text = _field(where, record, name)
    except InputError as error:
        if not is_field(name):
            raise
        if columns.missing_is_empty:
            return ""
        raise MissingTextError(str(error)) from None
    if isinstance(text, str | Iterable):
        return text
    if is_missing(text) and columns.missing_is_empty:
        return ""
    raise (MissingTextError if is_missing(text) else InputError)(
        f"{where}: the text is {reprlib.repr(text)}, but a string or a list of tokens was "
        "expected; fill in or drop missing values"
    )


def _at_position(record: Mapping[Any, Any], name: Name | None) -> Any:
    return next(islice(record.values(), name, None), None) if isinstance(name, int) else None


def _by_position(where: str, record: Any, columns: Columns) -> dict[Any, Any]:
    if not isinstance(record, list | tuple | np.ndarray):
        raise InputError(f"{where}: is {reprlib.repr(record)}, which has no columns")
    places = columns.places(where, range(len(record)))
    return {name: record[place] for name, place in zip(columns.names, places, strict=True)}


def records_in(value: Any, name: Name | None) -> list[Any]:
    """An array's items; or an object's rows, in any of the layouts that pandas writes."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    parts = list(value.values())
    if parts and all(isinstance(part, dict) for part in parts):
        if name not in value:
            return parts
        return [{key: cells.get(row) for key, cells in value.items()} for row in value[name]]
    if name not in value and {"columns", "data"} <= value.keys():
        return [dict(zip(value["columns"], row, strict=False)) for row in value["data"]]
    if name in value and _are_columns(parts, value[name]):
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    tables = [
        part for part in parts if isinstance(part, list) and part and isinstance(part[0], dict)
    ]
    return tables[0] if len(tables) == 1 and name not in value else [value]


def _are_columns(parts: list[Any], documents: Any) -> bool:
    """As against one record whose text is a list of tokens."""
    are_alike = all(isinstance(part, list) for part in parts) and len(set(map(len, parts))) == 1
    return are_alike and any(isinstance(cell, list) or " " in str(cell) for cell in documents)


def values_in(path: Location, text: str, first_line: int) -> Iterator[Any]:
    """There may be several, one after another, as jq writes them."""
    decoder, position = json.JSONDecoder(), 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        try:
            value, position = decoder.raw_decode(text, space.end())
        except (ValueError, RecursionError) as error:
            line, reason = getattr(error, "lineno", 1), getattr(error, "msg", "too large")
            raise InputError(
                f"{path}, line {first_line + line - 1}: not valid JSON ({reason}); the file must "
                'be an array of objects such as {"text": "..."}, or JSON Lines with one a line'
            ) from None
        yield value


def _joined(lines: Iterable[tuple[int, str]]) -> str:
    """With each line at its number."""
    parts, last = [], 1
    for number, line in lines:
        parts += ["\n" * (number - last), line]
        last = number
    return "".join(parts)


def _is_comment(line: str) -> bool:
    return not line.strip() or line.startswith(_COMMENTS)


def _is_json(line: str) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True
