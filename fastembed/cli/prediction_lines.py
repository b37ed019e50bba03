"""A batch's predictions as text, with a line for each document."""

import csv
import json
import math
import re
from collections.abc import Iterable, Sequence
from itertools import compress
from types import SimpleNamespace
from typing import Any, Protocol

from ..corpus.readers.streaming import Batch
from ..files.table import csv_cell

Prediction = list[tuple[Any, float]]
"""A document's labels, each with its probability."""

_BREAK = re.compile(r"[\t\n\r]")
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?", re.IGNORECASE)


class Lines(Protocol):
    header: str
    """What a file starts with, before the first line."""

    def __call__(self, batch: Batch, found: list[Prediction]) -> list[str]: ...


class TabLines:
    """Any id and metadata, and then each label and its probability, with tabs between them."""

    header = ""

    def __init__(self, classes: list[Any]) -> None:
        self._names = {label: _cell(label) for label in classes}

    def __call__(self, batch: Batch, found: list[Prediction]) -> list[str]:
        names = self._names
        lines = [
            f"{names[pairs[0][0]]}\t{pairs[0][1]:.5g}"  # the usual case, in half the time
            if len(pairs) == 1
            else "\t".join([f"{names[label]}\t{p:.5g}" for label, p in pairs])
            for pairs in found
        ]
        if not batch.columns:
            return lines
        cells = (map(_cell, column) for column in batch.columns)
        return list(map("\t".join, zip(*cells, lines, strict=True)))


class JsonLines:
    """An object with any id and metadata, and the lists "labels" and "probabilities"."""

    header = ""

    def __init__(self, classes: list[Any], columns: Sequence[str]) -> None:
        self._names = {label: json.dumps(label) for label in classes}
        self._keys = _unique(columns, taken=["labels", "probabilities"])

    def __call__(self, batch: Batch, found: list[Prediction]) -> list[str]:
        names, starts = self._names, ["{"] * len(found)
        if batch.columns:
            rows = zip(*batch.columns, strict=True)
            starts = [_object(self._keys, row)[:-1] + ", " for row in rows]
        return [
            f'{start}"labels": [{names[pairs[0][0]]}], "probabilities": [{pairs[0][1]:.5g}]}}'
            if len(pairs) == 1
            else f'{start}"labels": [{", ".join([names[label] for label, _ in pairs])}], '
            f'"probabilities": [{", ".join([f"{p:.5g}" for _, p in pairs])}]}}'
            for start, pairs in zip(starts, found, strict=True)
        ]


class CsvLines:
    """Any id and metadata, the label and its probability. Several share a cell, parted by ";"."""

    def __init__(self, columns: Sequence[str], has_several: bool) -> None:
        own = ["labels", "probabilities"] if has_several else ["label", "probability"]
        self.header = _csv_header([*_unique(columns, taken=own), *own])

    def __call__(self, batch: Batch, found: list[Prediction]) -> list[str]:
        labels = (";".join([str(label) for label, _ in pairs]) for pairs in found)
        probabilities = (";".join([f"{p:.5g}" for _, p in pairs]) for pairs in found)
        return _csv_lines(zip(*batch.columns, labels, probabilities, strict=True))


class KeptLines:
    """The documents that got a label, or one of the wanted labels, as they came.

    Those that had no line of their own become JSON objects, with `keys` for the text and the
    further columns.
    """

    header = ""

    def __init__(self, wanted: set[Any], keys: Sequence[str], as_objects: bool) -> None:
        self._wanted, self._keys, self._as_objects = wanted, keys, as_objects

    def __call__(self, batch: Batch, found: list[Prediction]) -> list[str]:
        are_kept = _are_kept(found, self._wanted)
        if batch.lines and not self._as_objects:
            return list(compress(batch.lines(), are_kept))
        rows = zip(batch.lines() if batch.lines else batch.texts, *batch.columns, strict=True)
        return [_object(self._keys, row) for row in compress(rows, are_kept)]


class KeptRows:
    """The same documents as CSV, with `keys` for the text and the further columns."""

    def __init__(self, wanted: set[Any], keys: Sequence[str], are_tables: bool) -> None:
        self._wanted, self._are_tables = wanted, are_tables
        self.header = _csv_header(_unique(keys, taken=[]))

    def __call__(self, batch: Batch, found: list[Prediction]) -> list[str]:
        texts = batch.lines() if batch.lines and not self._are_tables else batch.texts
        rows = zip(texts, *batch.columns, strict=True)
        return _csv_lines(compress(rows, _are_kept(found, self._wanted)))


def _are_kept(found: list[Prediction], wanted: set[Any]) -> list[Any]:
    is_unwanted = wanted.isdisjoint
    return [not is_unwanted(dict(pairs)) for pairs in found] if wanted else found


def _csv_header(names: list[str]) -> str:
    return f"\N{BYTE ORDER MARK}{_csv_lines([names])[0]}\n"  # Excel needs the mark


def _csv_lines(rows: Iterable[Sequence[Any]]) -> list[str]:
    """Each ends in its carriage return, and still needs its line feed."""
    lines: list[str] = []
    csv.writer(SimpleNamespace(write=lines.append)).writerows(map(_guarded, row) for row in rows)
    return [line.removesuffix("\n") for line in lines]


def _guarded(value: object) -> object:
    """The cells of a stream have no types, so a number may come as text. It is no formula."""
    return value if _NUMBER.fullmatch(str(value)) else csv_cell(value)


def _cell(value: object) -> str:
    """Tabs and line breaks are spelt out, so that a document keeps to its line."""
    text = "" if value is None else str(value)
    return _BREAK.sub(lambda found: ascii(found[0])[1:-1], text)


def _object(keys: Sequence[str], row: Sequence[Any]) -> str:
    values = (None if isinstance(v, float) and not math.isfinite(v) else v for v in row)
    return _to_json(dict(zip(keys, values, strict=True)))


_to_json = json.JSONEncoder(default=str).encode


def _unique(names: Sequence[str], taken: list[str]) -> list[str]:
    """A name that is taken gets another, as in the CSV of `transform`."""
    keys: list[str] = []
    for name in names:
        while name in taken or name in keys:
            name += "_"
        keys.append(name)
    return keys
