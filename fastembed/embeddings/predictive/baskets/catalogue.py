"""Which of a model's items may be recommended."""

import reprlib
import weakref
from collections.abc import Iterable
from typing import Any

import numpy as np

from ....basics.arrays import Array, Longs
from ....basics.errors import InputTypeError, warn
from ....basics.lazy import lazy
from ....corpus import Key, Vocabulary
from ....corpus.readers.tables.columns import as_list
from ....corpus.vocabulary import find_keys
from ....vectors import Vectors
from ....vectors.keyed import is_single
from ....vectors.keys import type_advice, warn_of_other_type

_IMMUTABLE = (Vectors, Vocabulary, frozenset)
_FEW_KEYS = 100  # enough to show that keys have the wrong type


class Catalogue:
    """A model's items. Shops get new ones daily, so a key that it lacks is no error."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        # By id, since the hash of a vocabulary reads all its keys.
        self._remembered: dict[int, tuple[weakref.ref[Any], Array]] = {}

    @lazy
    def keys(self) -> Array:
        """By row, and None for row -1."""
        return np.array([*self._vocabulary, None], object)

    def barred(self, among: Iterable[Key] | None, exclude: Key | Iterable[Key]) -> Array:
        """A new mask of the items that are excluded, or not among those allowed."""
        mask = np.zeros(len(self._vocabulary), bool) if among is None else ~self._allowed(among)
        if excluded := _keys_in(exclude):
            mask[self._rows(excluded)] = True
        return mask

    def _allowed(self, among: Iterable[Key]) -> Array:
        if not isinstance(among, _IMMUTABLE):
            return self._mask_of(among)
        remembered, name = self._remembered, id(among)
        if name not in remembered:
            forgetting = weakref.ref(among, lambda _: remembered.pop(name, None))
            remembered[name] = forgetting, self._mask_of(among)
        return remembered[name][1]

    def _mask_of(self, among: Iterable[Key]) -> Array:
        keys, mask = _keys_in(among), np.zeros(len(self._vocabulary), bool)
        if keys and isinstance(keys[0], bool):
            raise InputTypeError("among takes the items themselves, not a mask; pass items[mask]")
        mask[self._rows(keys)] = True
        if keys and not mask.any() and not type_advice(self._vocabulary, keys[:_FEW_KEYS]):
            warn(
                f"the model knows no item of among={reprlib.repr(keys)}, so it can recommend "
                f"nothing; its items are such as {self._vocabulary[:3]}"
            )
        return mask

    def _rows(self, keys: list[Any]) -> Longs:
        rows = find_keys(self._vocabulary, keys)
        unknown = np.flatnonzero(rows < 0)[:_FEW_KEYS].tolist()
        warn_of_other_type(self._vocabulary, [keys[place] for place in unknown])
        return rows[rows >= 0]


def _keys_in(keys: Any) -> list[Any]:
    """Arrays and columns give Python's own values far sooner than one by one."""
    return [keys] if is_single(keys) else list(as_list(keys))
