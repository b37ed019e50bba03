"""The keys of a Doc2Vec's training documents, and which documents each one stands for."""

import reprlib
from collections.abc import Collection, Iterable, Mapping, Set
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from ...basics.arrays import Ids, Longs, offsets_of
from ...basics.errors import InputError, InputTypeError, warn
from ...corpus import Corpus, Key, Vocabulary
from ...corpus.corpus import origin_of
from ...corpus.vocabulary import (
    KEY_TYPES,
    find_keys,
    has_position_keys,
    key_type_of,
    keys_at,
    packed_vocabulary,
    take_keys,
    with_position_keys,
)

GivenTags = Iterable[Key | Collection[Key]] | None


@dataclass(frozen=True, eq=False)
class Tags:
    keys: Vocabulary
    rows: Ids
    """Those of each document's keys, end to end."""
    offsets: Longs

    @classmethod
    def one_each(cls, keys: Vocabulary) -> "Tags":
        return cls(keys, np.arange(len(keys), dtype=np.int32), np.arange(len(keys) + 1))

    @property
    def n_documents(self) -> int:
        return len(self.offsets) - 1

    @property
    def lists(self) -> tuple[Ids, Longs] | None:
        """For the kernel, which needs none if each document's row is its position."""
        is_plain = (
            len(self.keys) == self.n_documents
            and np.array_equal(self.offsets, np.arange(len(self.offsets)))
            and np.array_equal(self.rows, self.offsets[:-1])
        )
        return None if is_plain else (self.rows, self.offsets)

    def after(self, known: Vocabulary) -> "Tags":
        """With the known keys in their rows, and the new ones behind them."""
        if not len(known):
            return self
        if len(self.keys) and key_type_of(self.keys) is not key_type_of(known):
            raise InputTypeError(
                f"the model's tags are {key_type_of(known).__name__}, so new ones must be too"
            )
        by_name = take_keys(known, np.arange(len(known)))  # where no position finds a key
        rows = find_keys(by_name, self.keys)
        new = np.flatnonzero(rows < 0)
        rows[new] = len(known) + np.arange(len(new))
        keys = known
        if len(new):
            keys = Vocabulary([*known, *keys_at(self.keys, new)])
            keys = _found_by_position(keys) if has_position_keys(known) else keys
        return Tags(keys, rows[self.rows].astype(np.int32), self.offsets)


def given_tags(tags: GivenTags) -> Tags | None:
    """Each item is a document's tag, or a collection of them. Keys are in their first order."""
    if tags is None:
        return None
    if isinstance(tags, str | bytes | Mapping | set | frozenset) or not isinstance(tags, Iterable):
        raise InputTypeError(
            f"tags must be a list with an item for each document, not {reprlib.repr(tags)}"
        )
    flat: list[Any] = tags.tolist() if hasattr(tags, "tolist") else list(tags)
    offsets = np.arange(len(flat) + 1)
    if not all(issubclass(kind, KEY_TYPES) for kind in set(map(type, flat))):
        lists = [_listed(item) for item in flat]
        flat = list(chain.from_iterable(lists))
        offsets = offsets_of(np.fromiter(map(len, lists), np.int64))
    try:
        _require_keys(flat)
        keys = Vocabulary(list(dict.fromkeys(flat)))
    except (InputError, InputTypeError) as error:
        raise type(error)(f"tags: {error}") from None
    return Tags(keys, find_keys(keys, flat).astype(np.int32), offsets)


def tags_of(corpus: Corpus, known: Vocabulary | None = None) -> Tags:
    """Its ids if they can be keys, and otherwise the positions that follow the `known` keys."""
    if (ids := _ids_of(corpus)) is not None:
        return Tags.one_each(_found_by_position(ids))
    first = len(known or ())
    if known and (key_type_of(known) is not int or list(known) != list(range(first))):
        raise InputError(
            "the model's documents have names, so the new ones need names too; pass tags="
        )
    return Tags.one_each(packed_vocabulary(first + np.arange(len(corpus)), None))


def _ids_of(corpus: Corpus) -> Vocabulary | None:
    """A pandas index comes unasked, so one of integers must not be mistaken for the positions."""
    origin = origin_of(corpus)
    if not origin.ids or (origin.are_ids_an_index and not isinstance(origin.ids[0], str)):
        return None
    try:
        return Vocabulary(origin.ids)
    except (InputError, InputTypeError) as error:
        if not origin.are_ids_an_index:
            warn(
                f"doc_vectors_ is keyed by position, since the documents' ids cannot be keys "
                f"({error}); pass tags=, with a tag or a list of them for each document"
            )
        return None


def _found_by_position(ids: Vocabulary) -> Vocabulary:
    is_position = key_type_of(ids) is int and any(id in range(len(ids)) for id in ids)
    return ids if is_position else with_position_keys(ids)


def _listed(item: Any) -> Collection[Any]:
    if isinstance(item, Set):  # whose order differs from run to run
        return sorted(item, key=repr)
    return item if isinstance(item, list | tuple | np.ndarray) else [item]


def _require_keys(tags: list[Any]) -> None:
    """Before they are hashed, which a list cannot be, and which makes 1.0 the same as 1."""
    if others := {kind for kind in set(map(type, tags)) if not issubclass(kind, KEY_TYPES)}:
        found = ", ".join(sorted(kind.__name__ for kind in others))
        raise InputTypeError(f"keys must be all str or all 64-bit int; found {found}")
