"""The keys that label a matrix's rows or a corpus's ids."""

import operator
import reprlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from .._native.key_table import KeyTable, decode_words
from ..basics.arrays import Array, Longs, offsets_of, positions_of, read_only, runs_of, slices
from ..basics.errors import InputError, InputTypeError, PositionError, UnknownKeyError
from ..basics.lazy import lazy
from ..files.reading import from_utf8, to_utf8
from ..storage import Contents
from ..storage.pickles import reduce_to_call

Key = str | int
KEY_TYPES = str, int, np.integer

_RUN_KEYS, _RUN_BYTES = 2**16, 2**18  # in one call, for the sake of Ctrl-C


class PackedWords:
    """Words as slices of one UTF-8 buffer. Most words of a corpus never need a Python string."""

    def __init__(self, spellings: bytes, starts: Longs, stops: Longs) -> None:
        self._spellings, self._starts, self._stops = spellings, starts, stops

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, positions: Any) -> "PackedWords":
        return PackedWords(self._spellings, self._starts[positions], self._stops[positions])

    def tolist(self) -> list[str]:
        words = []
        for run in slices(len(self), _RUN_KEYS):
            words += decode_words(self._spellings, *self._bounds(run))
        return words

    def word_at(self, position: int) -> str:
        return from_utf8(self._spellings[self._starts[position] : self._stops[position]])

    def empty_table(self, has_position_keys: bool) -> KeyTable:
        return KeyTable(*self._bounds(slice(None)), self._spellings, has_position_keys)

    def joined(self) -> tuple[bytes, Longs]:
        """The words end to end, and the offsets that cut them."""
        lengths, source = self._stops - self._starts, np.frombuffer(self._spellings, np.uint8)
        runs = runs_of(offsets := offsets_of(lengths), _RUN_BYTES)
        pieces = (source[positions_of(self._starts[run], lengths[run])] for run in runs)
        return b"".join(piece.tobytes() for piece in pieces), offsets

    def _bounds(self, run: slice) -> tuple[Longs, Longs]:
        return np.ascontiguousarray(self._starts[run]), np.ascontiguousarray(self._stops[run])


class Vocabulary(Sequence[Key]):
    """An immutable sequence of distinct keys, such as the words of a corpus or a model.

    `vocabulary[i]` is the key at a position, and `vocabulary.index(key)` is the position of a key.
    Both take constant time, as does `key in vocabulary`. Two vocabularies are equal if they have
    the same keys in the same order, whatever their counts.

    Args:
        keys: The keys in order. They are either all `str` or all 64-bit `int`.
        counts: How often each key occurred, if that is known.

    >>> vocabulary = Vocabulary(["tea", "cake"], counts=[3, 1])
    >>> vocabulary[1], vocabulary.index("tea"), "milk" in vocabulary
    ('cake', 0, False)
    >>> vocabulary.counts.tolist()
    [3, 1]
    """

    _packed: PackedWords | Longs
    _counts: Longs | None
    _has_position_keys = False

    def __init__(self, keys: Iterable[Key], counts: ArrayLike | None = None) -> None:
        if isinstance(keys, str | bytes) or not isinstance(keys, Iterable):
            raise InputTypeError(f"keys must be a collection of keys, not {reprlib.repr(keys)}")
        if isinstance(keys, Mapping | set | frozenset):
            raise InputTypeError(
                f"keys must be in the order of their rows, which a {type(keys).__name__} need not "
                "be; for a dict of positions pass sorted(keys, key=keys.get)"
            )
        listed = list(keys)
        self._packed = _pack(listed)
        self._counts = None if counts is None else _checked_counts(counts, len(listed))
        distinct: set[Key] = set()
        for run in slices(len(listed), _RUN_KEYS):
            distinct.update(listed[run])
        if len(distinct) < len(listed):
            repeated, _ = Counter(listed).most_common(1)[0]
            raise InputError(f"keys must be distinct, but {repeated!r} is repeated")

    @property
    def counts(self) -> Longs | None:
        """A read-only int64 array of how often each key occurred, or `None` if that is not known.

        Do not confuse it with `count(key)`, which every sequence has, and which gives 0 or 1.
        """
        return None if self._counts is None else read_only(self._counts)

    def __len__(self) -> int:
        return len(self._packed)

    def __iter__(self) -> Iterator[Key]:
        return iter(self._keys)

    def __contains__(self, key: object) -> bool:
        return isinstance(key, KEY_TYPES) and self._table.find(key) >= 0

    @overload
    def __getitem__(self, position: int) -> Key: ...
    @overload
    def __getitem__(self, position: slice) -> list[Key]: ...
    def __getitem__(self, position: int | slice) -> Key | list[Key]:
        if isinstance(position, slice):
            return list(self._packed[position].tolist())
        if not isinstance(position, int | np.integer):
            raise InputTypeError(
                f"{position!r} is not a position; vocabulary.index(key) finds a key"
            )
        if not -len(self) <= position < len(self):
            raise PositionError(f"there is no position {position} among {len(self):,} keys")
        packed, position = self._packed, int(position)
        return (
            packed.word_at(position) if isinstance(packed, PackedWords) else int(packed[position])
        )

    def index(self, key: Key) -> int:  # type: ignore[override]
        """Returns the position of a key. An unknown key raises a `KeyError`."""
        if not isinstance(key, KEY_TYPES) or (position := self._table.find(key)) < 0:
            raise UnknownKeyError(f"{reprlib.repr(key)} is not in the vocabulary")
        return position

    def __eq__(self, other: object) -> bool:
        """Vocabularies are equal if they label the same positions alike."""
        return self._keys == other._keys if isinstance(other, Vocabulary) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self._keys))

    def __repr__(self) -> str:
        return f"<Vocabulary of {len(self):,} keys: {reprlib.repr(self[:7])}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_to_call("Vocabulary", self._keys, self._counts)

    @lazy
    def _keys(self) -> list[Key]:
        return list(self._packed.tolist())

    @lazy
    def _table(self) -> KeyTable:
        """A dict would take ten times the memory, and half a second for a million keys."""
        if isinstance(self._packed, PackedWords):
            table = self._packed.empty_table(self._has_position_keys)
        else:
            integers = np.ascontiguousarray(self._packed)
            table = KeyTable(integers, has_position_keys=self._has_position_keys)
        for run in slices(len(self), _RUN_KEYS):
            table.add(run.start, run.stop)
        return table


# What the rest of the package needs of a vocabulary. As methods these would be public.


def packed_vocabulary(packed: PackedWords | Longs, counts: Longs | None) -> Vocabulary:
    """Of keys that are known to be distinct."""
    vocabulary = Vocabulary.__new__(Vocabulary)
    vocabulary._packed, vocabulary._counts = packed, counts
    return vocabulary


def with_counts(vocabulary: Vocabulary, counts: Longs) -> Vocabulary:
    return packed_vocabulary(vocabulary._packed, counts)


def with_position_keys(names: Vocabulary) -> Vocabulary:
    """Each key is found by its position too. None may be a position itself."""
    vocabulary = packed_vocabulary(names._packed, names._counts)
    vocabulary._has_position_keys = True
    return vocabulary


def has_position_keys(vocabulary: Vocabulary) -> bool:
    return vocabulary._has_position_keys


def counts_of(vocabulary: Vocabulary) -> Longs:
    """The counts of a vocabulary that came from a corpus, which always has them."""
    assert vocabulary.counts is not None
    return vocabulary.counts


def key_type_of(vocabulary: Vocabulary) -> type:
    return str if isinstance(vocabulary._packed, PackedWords) else int


def find_keys(vocabulary: Vocabulary, keys: Iterable[Any]) -> Longs:
    """The position of each key, or -1."""
    return vocabulary._table.find_all(keys if type(keys) is list else list(keys))


def keys_at(vocabulary: Vocabulary, positions: Array) -> list[Key]:
    return list(vocabulary._packed[positions].tolist())


def spellings_of(vocabulary: Vocabulary) -> tuple[bytes, Longs]:
    """The keys as UTF-8 text, end to end, and the offsets that cut it."""
    packed = vocabulary._packed
    return packed.joined() if isinstance(packed, PackedWords) else _join(list(map(str, packed)))


def take_keys(vocabulary: Vocabulary, positions: Array, counts: Longs | None = None) -> Vocabulary:
    """The keys at distinct positions, with their own counts unless others are given."""
    if counts is None and vocabulary._counts is not None:
        counts = vocabulary._counts[positions]
    return packed_vocabulary(vocabulary._packed[positions], counts)


def store_vocabulary(vocabulary: Vocabulary, contents: Contents, name: str = "vocabulary") -> None:
    if isinstance(vocabulary._packed, PackedWords):
        spellings, offsets = vocabulary._packed.joined()
        contents.tensors[f"{name}.utf8"] = np.frombuffer(spellings, np.uint8)
        contents.tensors[f"{name}.offsets"] = offsets
    else:
        contents.tensors[f"{name}.integers"] = vocabulary._packed
    if vocabulary._counts is not None:
        contents.tensors[f"{name}.counts"] = vocabulary._counts
    if vocabulary._has_position_keys:
        contents.values[f"{name}.position_keys"] = True


def restore_vocabulary(contents: Contents, name: str = "vocabulary") -> Vocabulary:
    packed: PackedWords | Longs
    if f"{name}.integers" in contents.tensors:
        packed = contents.tensor(f"{name}.integers", np.int64, None)
    else:
        spellings = contents.tensor(f"{name}.utf8", np.uint8, None).tobytes()
        offsets = contents.offsets(f"{name}.offsets", len(spellings))
        packed = PackedWords(spellings, offsets[:-1], offsets[1:])
    counts = None
    if f"{name}.counts" in contents.tensors:
        counts = contents.tensor(f"{name}.counts", np.int64, len(packed))
    vocabulary = packed_vocabulary(packed, counts)
    is_marked = f"{name}.position_keys" in contents.values
    return with_position_keys(vocabulary) if is_marked else vocabulary


def _join(words: list[str]) -> tuple[bytes, Longs]:
    spellings = [to_utf8(word) for word in words]
    runs = [b"".join(spellings[run]) for run in slices(len(spellings), _RUN_KEYS)]
    return b"".join(runs), offsets_of(np.fromiter(map(len, spellings), np.int64))


def _pack(keys: list[Any]) -> PackedWords | Longs:
    if all(isinstance(key, str) for key in keys):
        spellings, offsets = _join(keys)
        return PackedWords(spellings, offsets[:-1], offsets[1:])
    try:
        return np.array([operator.index(key) for key in keys], np.int64)
    except (TypeError, OverflowError):
        found = ", ".join(sorted({type(key).__name__ for key in keys}))
        raise InputTypeError(f"keys must be all str or all 64-bit int; found {found}") from None


def _checked_counts(counts: ArrayLike, size: int) -> Longs:
    array = np.asarray(counts)
    if array.shape != (size,) or (size and (array.dtype.kind not in "iu" or array.min() < 0)):
        raise InputError(f"counts must be {size:,} whole numbers of 0 or more, one for each key")
    return array.astype(np.int64)
