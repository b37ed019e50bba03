"""Explains a key that misses only by its type, as 7 does once another tool's file made it "7"."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..basics.arrays import Longs
from ..basics.errors import UnknownKeyError, warn
from ..corpus import Vocabulary
from ..corpus.vocabulary import KEY_TYPES, find_keys, has_position_keys


def rows_of(vocabulary: Vocabulary, keys: Iterable[Any]) -> Longs:
    keys = list(keys)
    are_keys = all(issubclass(kind, KEY_TYPES) for kind in set(map(type, keys)))
    if not are_keys or ((rows := find_keys(vocabulary, keys)) < 0).any():
        try:
            rows = np.array([vocabulary.index(key) for key in keys], np.int64)
        except UnknownKeyError as error:
            raise UnknownKeyError(f"{error}{type_advice(vocabulary, keys)}") from None
    if has_position_keys(vocabulary) and any(_is_ambiguous(vocabulary, key) for key in keys):
        warn("the ids are text, so an int is a document's position; for an id, ask for str(key)")
    return rows


def type_advice(vocabulary: Vocabulary, missed: Iterable[Any]) -> str:
    """The end of an error's message, if one of the keys is there in the other type."""
    found = _first_in_other_type(vocabulary, missed)
    return "" if found is None else f"; {found!r} is a key, but {_remedy(found)}"


def warn_of_other_type(vocabulary: Vocabulary, missed: Iterable[Any]) -> None:
    """For calls that pass over unknown keys. It names none, so that a loop shows it only once."""
    if (found := _first_in_other_type(vocabulary, missed)) is not None:
        warn(f"a key counts as unknown only because of its type: {_remedy(found)}")


def _is_ambiguous(vocabulary: Vocabulary, key: Any) -> bool:
    return str(key) in vocabulary and vocabulary.index(str(key)) != vocabulary.index(key)


def _first_in_other_type(vocabulary: Vocabulary, keys: Iterable[Any]) -> str | int | None:
    return next((found for found in map(_in_other_type, keys) if found in vocabulary), None)


def _in_other_type(key: object) -> str | int | None:
    if isinstance(key, str):
        return int(key) if re.fullmatch(r"0|-?[1-9][0-9]{0,18}", key) else None
    return str(key) if isinstance(key, int | np.integer) else None


def _remedy(found: object) -> str:
    if not isinstance(found, str):
        return "the keys are integers, not text, so ask for int(key)"
    return (
        "the keys are text, as they always are in another tool's file, so ask for str(key), or "
        "convert them with Vectors(map(int, vectors), vectors.matrix)"
    )
