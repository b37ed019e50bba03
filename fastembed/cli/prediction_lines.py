"""A batch's predictions as text, with a line for each document."""

import json
import math
import re
from collections.abc import Sequence
from itertools import compress
from typing import Any

from ..corpus.readers.streaming import Batch

Guesses = list[tuple[Any, float]]
"""A document's labels, each with its probability."""

_BREAK = re.compile(r"[\t\n\r]")


class TabLines:
    """Any id and metadata, and then each label and its probability, with tabs between them."""

    def __init__(self, classes: list[Any]) -> None:
        self._names = {label: _cell(label) for label in classes}

    def __call__(self, batch: Batch, found: list[Guesses]) -> list[str]:
        names = self._names
        lines = [
            f"{names[guesses[0][0]]}\t{guesses[0][1]:.5g}"  # the usual case, in half the time
            if len(guesses) == 1
            else "\t".join([f"{names[label]}\t{p:.5g}" for label, p in guesses])
            for guesses in found
        ]
        if not batch.columns:
            return lines
        cells = (map(_cell, column) for column in batch.columns)
        return list(map("\t".join, zip(*cells, lines, strict=True)))


class JsonLines:
    """An object with any id and metadata, and the lists "labels" and "probabilities"."""

    def __init__(self, classes: list[Any], columns: Sequence[str]) -> None:
        self._names = {label: json.dumps(label) for label in classes}
        self._keys = _unique(columns, taken=["labels", "probabilities"])

    def __call__(self, batch: Batch, found: list[Guesses]) -> list[str]:
        names, starts = self._names, ["{"] * len(found)
        if batch.columns:
            rows = zip(*batch.columns, strict=True)
            starts = [_object(self._keys, row)[:-1] + ", " for row in rows]
        return [
            f'{start}"labels": [{names[guesses[0][0]]}], "probabilities": [{guesses[0][1]:.5g}]}}'
            if len(guesses) == 1
            else f'{start}"labels": [{", ".join([names[label] for label, _ in guesses])}], '
            f'"probabilities": [{", ".join([f"{p:.5g}" for _, p in guesses])}]}}'
            for start, guesses in zip(starts, found, strict=True)
        ]


class KeptLines:
    """The documents that got a label, or one of the wanted labels, as they came.

    Those that had no line of their own become JSON objects, with `keys` for the text and the
    further columns.
    """

    def __init__(self, wanted: set[Any], keys: Sequence[str], as_objects: bool) -> None:
        self._wanted, self._keys, self._as_objects = wanted, keys, as_objects

    def __call__(self, batch: Batch, found: list[Guesses]) -> list[str]:
        are_kept: list[Any] = found
        if self._wanted:
            is_unwanted = self._wanted.isdisjoint
            are_kept = [not is_unwanted(dict(guesses)) for guesses in found]
        if batch.lines and not self._as_objects:
            return list(compress(batch.lines(), are_kept))
        rows = zip(batch.lines() if batch.lines else batch.texts, *batch.columns, strict=True)
        return [_object(self._keys, row) for row in compress(rows, are_kept)]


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
