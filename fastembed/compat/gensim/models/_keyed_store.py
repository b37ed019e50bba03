"""What `KeyedVectors` holds, and how it is looked up and changed.

The attributes are plain and nothing is derived from them, since programs change them at will.
"""

import math
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .... import Vocabulary
from ....basics.arrays import Array, Floats, row_runs
from ....basics.errors import InputError, InputTypeError, UnknownKeyError
from .._unsupported import deprecate

KEY_TYPES = str, int, np.integer


class KeyedStore:
    """The part of `KeyedVectors` that holds, looks up and changes vectors."""

    def __init__(self, vector_size: int, count: int, dtype: DTypeLike) -> None:
        self.vector_size = vector_size
        self.index_to_key: list[Any] = [None] * count
        self.key_to_index: dict[Any, int] = {}
        self.next_index = 0
        self.vectors: Array = np.zeros((count, vector_size), dtype)
        self.norms: Array | None = None
        self.expandos: dict[str, Array] = {}

    def __len__(self) -> int:
        return len(self.index_to_key)

    def __contains__(self, key: Any) -> bool:
        return self.has_index_for(key)

    def __getitem__(self, key_or_keys: Any) -> Array:
        """The vector of a key or a position, or a matrix with those of several."""
        if isinstance(key_or_keys, KEY_TYPES):
            return self.get_vector(key_or_keys)
        if not (vectors := [self.get_vector(key) for key in key_or_keys]):
            raise InputError("there are no keys to look up")
        return np.array(vectors)

    def __setitem__(self, keys: Any, weights: ArrayLike) -> None:
        self.add_vectors(keys, weights, replace=True)

    def has_index_for(self, key: Any) -> bool:
        return self.get_index(key, -1) >= 0

    def get_index(self, key: Any, default: int | None = None) -> int:
        """The row of a key. An integer that is no key is taken for a row itself."""
        if (row := self.key_to_index.get(key)) is not None:
            return row
        if isinstance(key, int | np.integer) and 0 <= key < len(self.index_to_key):
            return int(key)
        if default is None:
            raise unknown_key(key)
        return default

    def get_vector(self, key: Any, norm: bool = False) -> Array:
        """A read-only view of the key's row; with `norm`, a copy of length one."""
        vector: Array = self.vectors[self.get_index(key)]
        if norm:
            vector = unit(vector)
        vector.setflags(write=False)
        return vector

    def word_vec(self, *args: Any, **kwargs: Any) -> Array:
        deprecate("word_vec", "get_vector")
        return self.get_vector(*args, **kwargs)

    def get_mean_vector(
        self,
        keys: Any,
        weights: ArrayLike | None = None,
        pre_normalize: bool = True,
        post_normalize: bool = False,
        ignore_missing: bool = True,
    ) -> Array:
        """The weighted mean of keys' vectors and of raw ones, which are taken as they are."""
        if len(keys) == 0:
            raise InputError("a mean needs at least one key or vector")
        factors = [1.0] * len(keys) if weights is None else np.asarray(weights, float).tolist()
        if len(factors) != len(keys):
            raise InputError(f"there are {len(factors):,} weights for {len(keys):,} keys")
        vectors, used, total = [], [], 0.0
        for key, factor in zip(keys, factors, strict=True):
            is_raw = isinstance(key, np.ndarray)
            if is_raw or not ignore_missing or key in self:
                vectors.append(key if is_raw else self.get_vector(key, pre_normalize))
                used.append(factor)
                total += abs(factor)
        mean = np.dot(used, vectors) / total if total else np.zeros(self.vector_size)
        mean = mean.astype(self.vectors.dtype)
        return unit(mean).astype(np.float32) if post_normalize else mean

    def add_vector(self, key: Any, vector: ArrayLike) -> int:
        """Fills the next of the rows that `count` reserved, or else adds one. Returns the row."""
        row = self.next_index
        if row < len(self) and self.index_to_key[row] is None:
            self.vectors[row] = vector
            self.index_to_key[row], self.key_to_index[key] = key, row
        else:
            self.add_vectors([key], np.asarray(vector)[None])
            row = self.key_to_index[key]
        self.next_index = row + 1
        return row

    def add_vectors(
        self,
        keys: Any,
        weights: ArrayLike,
        extras: Mapping[str, ArrayLike] | None = None,
        replace: bool = False,
    ) -> None:
        """Appends the keys that are new. The others keep their vectors, unless `replace`."""
        is_single = isinstance(keys, KEY_TYPES)
        keys = [keys] if is_single else list(keys)
        matrix = np.asarray(weights, self.vectors.dtype)
        if is_single or not keys:
            matrix = matrix.reshape(len(keys), -1 if keys else self.vector_size)
        if matrix.shape != (shape := (len(keys), self.vectors.shape[1])):
            raise InputError(f"the vectors must have the shape {shape}, not {matrix.shape}")
        columns = {name: np.asarray(values) for name, values in (extras or {}).items()}
        if any(column.shape[:1] != shape[:1] for column in columns.values()):
            raise InputError(f"each of the extras needs a value for each of {len(keys):,} keys")
        taken = [i for i, key in enumerate(keys) if replace or key not in self.key_to_index]
        if new_keys := [key for key in dict.fromkeys(keys) if key not in self.key_to_index]:
            self.vectors = _resized(self.vectors, len(self) + len(new_keys))
            self.key_to_index.update((key, row) for row, key in enumerate(new_keys, len(self)))
            self.index_to_key.extend(new_keys)
            self.allocate_vecattrs()
        rows = [self.key_to_index[keys[i]] for i in taken]
        self.vectors[rows] = matrix[taken]
        for name, column in columns.items():
            self._make_room(name, column.dtype)
            self.expandos[name][rows] = column[taken]
        self.norms = None

    def resize_vectors(self, seed: int = 0) -> None:
        """Gives `vectors` a row for each key. New rows are small and random."""
        self.vectors = prep_vectors((len(self), self.vector_size), self.vectors, seed)
        self.allocate_vecattrs()
        self.norms = None

    def allocate_vecattrs(
        self, attrs: Iterable[str] | None = None, types: Iterable[DTypeLike] | None = None
    ) -> None:
        """Gives each named attribute, or else each that exists, an entry for every key."""
        if attrs is None:
            attrs, types = list(self.expandos), [column.dtype for column in self.expandos.values()]
        for name, dtype in zip(attrs, types or (), strict=True):
            self._make_room(name, dtype)

    def set_vecattr(self, key: Any, attr: str, val: Any) -> None:
        row = self.get_index(key)
        self._make_room(attr, type(val))
        self.expandos[attr][row] = val

    def get_vecattr(self, key: Any, attr: str) -> Any:
        return self.expandos[attr][self.get_index(key)]

    def sort_by_descending_frequency(self) -> None:
        """Reorders keys, attributes and vectors by `count`."""
        if not len(self):
            return
        order = np.argsort(self.expandos["count"], kind="stable")[::-1]
        self.index_to_key = [self.index_to_key[row] for row in order.tolist()]
        self.key_to_index = rows_by_key(self.index_to_key)
        self.expandos = {name: column[order] for name, column in self.expandos.items()}
        if len(self.vectors):
            self.vectors = self.vectors[order]
        self.norms = None

    def fill_norms(self, force: bool = False) -> None:
        """Sets `norms` to the rows' lengths. No query needs this: each sees `vectors` as it is."""
        if force or self.norms is None:
            self.norms = _lengths(self.vectors)

    def get_normed_vectors(self) -> Array:
        """A copy of `vectors` with rows of length one."""
        self.norms = _lengths(self.vectors)
        return np.asarray(self.vectors / np.where(self.norms, self.norms, 1)[:, None])

    def unit_normalize_all(self) -> None:
        """Scales every row to length one, in place."""
        lengths = _lengths(self.vectors)
        self.vectors /= np.where(lengths, lengths, 1)[:, None]
        self.norms = np.sign(lengths)

    def init_sims(self, replace: bool = False) -> None:
        deprecate("init_sims", "unit_normalize_all" if replace else "fill_norms")
        self.fill_norms()
        if replace:
            self.unit_normalize_all()

    def _make_room(self, name: str, dtype: Any) -> None:
        if (column := self.expandos.get(name)) is None:
            is_text = np.dtype(dtype).kind in "SU"  # an array of text would cut it to its width
            self.expandos[name] = np.zeros(len(self), object if is_text else dtype)
        elif column.dtype != object and not np.can_cast(dtype, column.dtype, "same_kind"):
            is_whole = column.dtype.kind == "u" and np.dtype(dtype).kind == "i"
            if not is_whole:
                raise InputTypeError(f"{name!r} holds {column.dtype}, not {np.dtype(dtype)}")
        if len(self.expandos[name]) != len(self):
            self.expandos[name] = _resized(self.expandos[name], len(self))


def rows_by_key(keys: Iterable[Any]) -> dict[Any, int]:
    return {key: row for row, key in enumerate(keys)}


def take_vocabulary(keyed: KeyedStore, vocabulary: Vocabulary) -> None:
    """Gives the store these keys, and their counts if there are any."""
    keyed.index_to_key = vocabulary[:]
    keyed.key_to_index, keyed.next_index = rows_by_key(keyed.index_to_key), len(vocabulary)
    if vocabulary.counts is not None:
        keyed.expandos["count"] = np.array(vocabulary.counts)


def forget_keys(keyed: KeyedStore, vector_size: int) -> None:
    keyed.index_to_key, keyed.key_to_index, keyed.expandos = [], {}, {}
    keyed.vectors = np.zeros((0, vector_size), np.float32)


def prep_vectors(
    target_shape: Sequence[int],
    prior_vectors: Array | None = None,
    seed: int = 0,
    dtype: Any = np.float32,
) -> Array:
    """A matrix that starts with the prior one, and is random within 1 / its width elsewhere."""
    if prior_vectors is not None and prior_vectors.shape == tuple(target_shape):
        return prior_vectors
    matrix: Array = np.random.default_rng(seed).random(target_shape, dtype)
    for run in map(matrix.__getitem__, row_runs(matrix)):
        run -= 0.5
        run /= matrix.shape[1] / 2
    if prior_vectors is not None:
        shared = tuple(map(slice, np.minimum(prior_vectors.shape, matrix.shape)))
        matrix[shared] = prior_vectors[shared]
    return matrix


def pseudorandom_weak_vector(
    size: int, seed_string: str | None = None, hashfxn: Callable[[str], int] = hash
) -> Floats:
    """A short random vector, which a `seed_string` fixes."""
    seed = hashfxn(seed_string) % 2**32 if seed_string else None
    uniform = np.random.Generator(np.random.SFC64(seed)).random(size).astype(np.float32)
    return np.asarray((uniform - 0.5) / size)


def unit(vector: Array) -> Array:
    """Of length one, unless it is all zeros."""
    return vector / _length(vector)


def unknown_key(key: Any) -> UnknownKeyError:
    return UnknownKeyError(f"the key {reprlib.repr(key)} is not present in the vocabulary")


def _length(vector: Array) -> float:
    """Or 1 for zeros. The squares of float16 would overflow."""
    wide = vector if vector.itemsize > 2 else vector.astype(np.float32)
    return math.sqrt(wide.dot(wide)) or 1.0


def _lengths(matrix: Array) -> Array:
    runs = [np.linalg.norm(matrix[rows], axis=1) for rows in row_runs(matrix)]
    return np.concatenate(runs) if runs else np.zeros(0, matrix.dtype)


def _resized(array: Array, length: int) -> Array:
    resized = np.zeros((length, *array.shape[1:]), array.dtype)
    resized[: len(array)] = array[:length]
    return resized
