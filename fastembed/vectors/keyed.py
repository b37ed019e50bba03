"""What `Vectors` holds, and how a key finds its row."""

import reprlib
from collections.abc import Iterable, Iterator
from itertools import compress
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..basics.arrays import Array, Floats, Longs, copy_of, read_only
from ..basics.errors import InputError, InputTypeError, UnknownKeyError
from ..basics.lazy import lazy
from ..corpus import Key, Vocabulary
from ..corpus.vocabulary import packed_vocabulary
from .keys import rows_of, warn_of_other_type
from .matrices import Matrix, floats_of
from .subwords import Subwords

_Self = TypeVar("_Self", bound="KeyedMatrix")


class KeyedMatrix:
    """A matrix whose rows are labelled by keys."""

    _matrix: Matrix
    _subwords: Subwords | None = None
    _is_view = False
    """If so, the matrix is the caller's and may change, so nothing about it can be remembered."""

    def __init__(self, keys: Iterable[Key], matrix: ArrayLike) -> None:
        self._vocabulary = _as_vocabulary(keys)
        self._matrix = finite_floats("the matrix", matrix)
        _check_shape(self._matrix, self._vocabulary)

    @classmethod
    def view(cls: type[_Self], matrix: Floats, keys: Iterable[Key] | None = None) -> _Self:
        """Wraps an array without copying it, so that queries see your later changes to it.

        Each search measures the rows again, so it is slower than on ordinary `Vectors`. Whatever is
        made from a view, such as a subset or a file, is a copy that no longer changes.

        Args:
            matrix: A contiguous float32 array with a row for each key. Its numbers are not checked.
            keys: The rows' keys. By default, they are the row numbers.
        """
        is_array = isinstance(matrix, np.ndarray)
        if not (is_array and matrix.dtype == np.float32 and matrix.flags.c_contiguous):
            raise InputTypeError(
                "a view needs a contiguous float32 array, such as "
                "numpy.ascontiguousarray(matrix, 'float32'); Vectors(keys, matrix) copies any other"
            )
        if keys is None:
            keys = packed_vocabulary(np.arange(len(np.atleast_1d(matrix)), dtype=np.int64), None)
        vectors = cls._of(_as_vocabulary(keys), np.asarray(matrix), None)
        _check_shape(matrix, vectors._vocabulary)
        vectors._is_view = True
        return vectors

    @classmethod
    def _of(
        cls: type[_Self], vocabulary: Vocabulary, matrix: Matrix, subwords: Subwords | None
    ) -> _Self:
        """Takes over a checked matrix that nothing will write to again."""
        vectors = cls.__new__(cls)
        vectors._vocabulary, vectors._matrix, vectors._subwords = vocabulary, matrix, subwords
        return vectors

    @property
    def vocabulary(self) -> Vocabulary:
        """The keys, with their counts if those are known. Key i belongs to row i of `matrix`."""
        return self._vocabulary

    @property
    def matrix(self) -> Floats:
        """All vectors, as a read-only, contiguous float32 array with a row for each key.

        For quantized vectors, each access makes a whole float32 copy.
        """
        return read_only(floats_of(self._matrix))

    @lazy  # unlike a property, it lets a subclass have an attribute of this name
    def dtype(self) -> str:
        """The type that the vectors are stored in: `"float32"`, `"float16"` or `"int8"`."""
        return self._matrix.dtype.name

    @property
    def vector_size(self) -> int:
        """The number of dimensions."""
        return int(self._matrix.shape[1])

    def __len__(self) -> int:
        return len(self._vocabulary)

    def __iter__(self) -> Iterator[Key]:
        return iter(self._vocabulary)

    def __contains__(self, key: object) -> bool:
        if not (is_known := key in self._vocabulary):
            warn_of_other_type(self._vocabulary, [key])
        return is_known

    def __getitem__(self, keys: Key | Iterable[Key]) -> Floats:
        """A copy of one key's vector, or a matrix with the vectors of several keys."""
        return self._look_up([keys])[0] if is_single(keys) else self._look_up(list(keys))  # type: ignore[arg-type]

    def _lasting_matrix(self) -> Matrix:
        """One that other vectors can share."""
        return copy_of(floats_of(self._matrix)) if self._is_view else self._matrix

    def _rows(self, keys: Any) -> Longs:
        return rows_of(self._vocabulary, keys)

    def _look_up(self, keys: list[Any]) -> Floats:
        if self._subwords is None:
            return self._matrix[self._rows(keys)]
        unseen = np.array([isinstance(key, str) and key not in self for key in keys], bool)
        vectors = np.empty((len(keys), self.vector_size), np.float32)
        vectors[~unseen] = self._matrix[self._rows(compress(keys, ~unseen))]
        words = list(compress(keys, unseen))
        vectors[unseen], sizes = self._subwords.of_unseen(words)
        for word in compress(words, sizes == 0):
            raise UnknownKeyError(f"neither {reprlib.repr(word)} nor any of its n-grams is known")
        return vectors


def _as_vocabulary(keys: Iterable[Key]) -> Vocabulary:
    return keys if isinstance(keys, Vocabulary) else Vocabulary(keys)


def _check_shape(matrix: Array, vocabulary: Vocabulary) -> None:
    if matrix.ndim != 2 or len(matrix) != len(vocabulary) or matrix.shape[1] == 0:
        raise InputError(
            f"the matrix needs one row for each of {len(vocabulary):,} keys, "
            f"but its shape is {matrix.shape}"
        )


def is_single(keys: object) -> bool:
    return isinstance(keys, str | bytes) or not isinstance(keys, Iterable)


def finite_floats(name: str, values: ArrayLike) -> Floats:
    try:
        with np.errstate(over="ignore"):
            floats = np.asarray(values).astype(np.float32, order="C", casting="same_kind")
    except (TypeError, ValueError):
        raise InputTypeError(f"{name} must hold real numbers, not {reprlib.repr(values)}") from None
    if not np.isfinite(floats).all():
        where = np.argwhere(~np.isfinite(floats))[0].tolist()
        raise InputError(f"{name} must be finite in float32, but is not at {where}")
    return floats
