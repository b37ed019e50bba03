"""Baskets from a table that has a row for each item of each basket."""

import re
import reprlib
from typing import Any

import numpy as np

from ..basics.arrays import Array, Longs, offsets_of
from ..basics.columns import is_missing
from ..basics.errors import InputError, InputTypeError, warn
from .encoding import Encoded
from .metadata import Column
from .origin import Origin
from .readers.named_columns import read_named_columns
from .readers.options import Name
from .tokenizers import PLAIN
from .vocabulary import Vocabulary

_EXACT_FLOATS = 2**53
_ROUNDED_ID = re.compile(r"\d([.,]\d+)?E\+\d+")  # as a spreadsheet saves a barcode


def read_basket_table(
    source: Any, names: list[Any], options: dict[str, Any]
) -> tuple[Encoded, Origin]:
    """`names` has the item's column, and then those that together name the basket."""
    if len(names) < 2 or len(set(map(str, names))) < len(names):
        raise InputError("basket= and item= must name different columns")
    columns = read_named_columns(source, names, **options)
    labelled = [_labels_of(column, name) for column, name in zip(columns, names, strict=True)]
    filled = _filled_rows([codes < 0 for _, codes in labelled], names)
    (keys, items), *parts = ((labels, codes[filled]) for labels, codes in labelled)

    baskets, first_rows = _numbered_in_order([codes for _, codes in parts])
    ids = [[labels[code] for code in codes[first_rows].tolist()] for labels, codes in parts]
    named = tuple(ids[0] if len(ids) == 1 else zip(*ids, strict=True))
    tokens = items[np.argsort(baskets, kind="stable")].astype(np.int32)
    encoded = Encoded(tokens, offsets_of(np.bincount(baskets)), Vocabulary(keys))
    return encoded, Origin("tokens", PLAIN, named or None, are_ids_an_index=False)


def _labels_of(column: Column, name: Name) -> tuple[list[Any], Longs]:
    """Distinct ids, all int or all str, and each row's place among them, or -1 if it has none."""
    values, codes = column.as_labels().distinct()
    for value in values:
        if isinstance(value, list | dict):
            raise InputTypeError(
                f"the column {name!r} holds {reprlib.repr(value)} where one id is expected; if "
                f"each row is a whole basket, use Corpus(table, column={name!r})"
            )
    present = {n: _int_if_whole(v) for n, v in enumerate(values) if not is_missing(v)}
    are_numbers = all(type(v) is int and abs(v) < 2**63 for v in present.values())
    labels: dict[Any, int] = {}
    places = np.full(len(values), -1)
    for number, value in present.items():
        places[number] = labels.setdefault(value if are_numbers else str(value), len(labels))
    if not are_numbers and (rounded := next(filter(_ROUNDED_ID.fullmatch, labels), None)):
        warn(
            f"the column {name!r} has ids such as {rounded!r}, which a spreadsheet has rounded, so "
            "different ones may have merged; export the column as text"
        )
    return list(labels), places[codes]


def _int_if_whole(value: Any) -> Any:
    """One missing value makes pandas hold and write a column of integers as floats."""
    is_whole = type(value) is float and value.is_integer() and abs(value) <= _EXACT_FLOATS
    return int(value) if is_whole else value


def _filled_rows(gaps: list[Array], names: list[Name]) -> Array:
    """A row with no id at all is a blank line. One that lacks only some is an error."""
    filled: Array = ~np.all(gaps, axis=0)
    for missing, name in zip(gaps, names, strict=True):
        if len(rows := np.flatnonzero(missing & filled)):
            raise InputError(
                f"the column {name!r} has no value in {len(rows):,} of the table's rows, first in "
                f"row {rows[0] + 1:,} of the data; fill in or drop those rows"
            )
    return filled


def _numbered_in_order(columns: list[Longs]) -> tuple[Longs, Longs]:
    """Numbers the distinct rows as they first appear. Also gives where each first appears."""
    numbers = np.zeros(len(columns[0]), np.int64)
    for codes in columns:
        both = numbers * (codes.max(initial=0) + 1) + codes
        _, first_rows, numbers = np.unique(both, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first_rows))[numbers], np.sort(first_rows)
