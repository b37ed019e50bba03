"""Vectors that are looked up by key, searched, and read from and written to word2vec's files."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from .... import Vectors, Vocabulary
from ....basics.arrays import Array
from ....basics.errors import FastembedError, InputError, warn
from .._saving import Record, SaveLoad
from .._unsupported import lacking, unsupported
from . import _word2vec_format
from ._keyed_evaluation import KeyedEvaluation
from ._keyed_store import prep_vectors, pseudorandom_weak_vector, rows_by_key, take_vocabulary

__all__ = [
    "REAL",
    "Doc2VecKeyedVectors",
    "EuclideanKeyedVectors",
    "KeyedVectors",
    "Word2VecKeyedVectors",
    "load_word2vec_format",
    "prep_vectors",
    "pseudorandom_weak_vector",
]

_lacking = lacking(
    __name__, dict.fromkeys(("CompatVocab", "Vocab"), "use get_vecattr and set_vecattr")
)

logger = logging.getLogger("gensim.models.keyedvectors")

REAL = np.float32

_Self = TypeVar("_Self", bound="KeyedVectors")


def __getattr__(name: str) -> Any:
    """gensim has `FastTextKeyedVectors` here too, and its module imports this one."""
    if name == "FastTextKeyedVectors":
        return getattr(import_module("._subword_vectors", __package__), name)
    return _lacking(name)


def _removed(name: str, remedy: str) -> Any:
    """An attribute of gensim 3, which raises unless it is given a setter."""

    def refuse(*_: object) -> NoReturn:
        raise AttributeError(f"KeyedVectors has had no {name} since gensim 4.0; use {remedy}")

    return property(refuse, refuse)


def _set_keys(keyed: "KeyedVectors", keys: list[Any]) -> None:
    keyed.index_to_key = keys


def _drop_norms(keyed: "KeyedVectors", _: object) -> None:
    keyed.norms = None


class KeyedVectors(KeyedEvaluation, SaveLoad):
    """Vectors that are looked up by key and searched by cosine, such as a model's `wv`.

    Row i of `vectors` belongs to `index_to_key[i]`, and `key_to_index` gives a key's row. A program
    may change all three, and every query sees them as they are.

    Args:
        count: rows to reserve for `add_vector`.
    """

    vectors_lockf: Array

    vocab = _removed("vocab", "key_to_index, index_to_key, or get_vecattr(key, 'count')")
    index2word = _removed("index2word", "index_to_key").setter(_set_keys)
    index2entity = _removed("index2entity", "index_to_key").setter(_set_keys)
    vectors_norm = _removed("vectors_norm", "get_normed_vectors()").setter(_drop_norms)

    def __init__(
        self, vector_size: int, count: int = 0, dtype: DTypeLike = REAL, mapfile_path: Any = None
    ) -> None:
        if mapfile_path is not None:
            raise unsupported("mapfile_path", "save the vectors, and load them with mmap='r'")
        super().__init__(vector_size, count, dtype)
        self.mapfile_path = None

    def __str__(self) -> str:
        return f"{type(self).__name__}<vector_size={self.vector_size}, {len(self)} keys>"

    def to_native(self) -> Vectors:
        """A copy as fastembed's `Vectors`. Keys that mix text and integers all become text."""
        rows = self._used_rows()
        keys = [self.index_to_key[row] for row in rows]
        if any(isinstance(key, str) for key in keys):
            keys = list(map(str, keys))
        counts = self._counts()
        vocabulary = Vocabulary(keys, None if counts is None else counts[rows])
        return Vectors(vocabulary, self.vectors if len(rows) == len(self) else self.vectors[rows])

    def vectors_for_all(
        self, keys: Iterable[Any], allow_inference: bool = True, copy_vecattrs: bool = False
    ) -> "KeyedVectors":
        """New vectors for those of the keys that have one, or that n-grams can give one."""
        source = self if allow_inference else self.key_to_index
        found = [key for key in dict.fromkeys(keys) if key in source]
        chosen = KeyedVectors(self.vector_size, dtype=self.vectors.dtype)
        chosen.add_vectors(found, [self[key] for key in found])
        chosen.expandos["count"] = np.arange(len(found), 0, -1)
        if copy_vecattrs:
            rows = np.array([self.get_index(key, -1) for key in found], np.int64)
            for name, column in self.expandos.items():
                chosen.allocate_vecattrs([name], [column.dtype])
                chosen.expandos[name][rows >= 0] = column[rows[rows >= 0]]
        return chosen

    def similarity_unseen_docs(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise unsupported("similarity_unseen_docs of KeyedVectors", "call it on the Doc2Vec model")

    @classmethod
    def load_word2vec_format(
        cls: type[_Self],
        fname: Any,
        fvocab: Any = None,
        binary: bool = False,
        encoding: str = "utf8",
        unicode_errors: str = "strict",
        limit: int | None = None,
        datatype: DTypeLike = REAL,
        no_header: bool = False,
    ) -> _Self:
        """Reads word2vec's text or binary format, or with `no_header` GloVe's.

        Args:
            fvocab: a file of keys and counts. Without it, counts fall from the first key on.
            limit: read only this many vectors.
        """
        counts = None if fvocab is None else _word2vec_format.read_counts(fvocab, unicode_errors)
        read = _word2vec_format.read_vectors(
            fname, binary, no_header, limit, encoding, unicode_errors
        )
        loaded = cls(read.vector_size)
        take_vocabulary(loaded, read.vocabulary)
        matrix = read.matrix
        matrix.setflags(write=True)  # nothing else holds it, and a copy might not fit in memory
        loaded.vectors = matrix.astype(datatype, copy=False)
        loaded.expandos["count"] = np.arange(len(read), 0, -1)
        if counts is not None:
            loaded.expandos["count"][:] = [counts.get(key, 0) for key in loaded.index_to_key]
            if uncounted := loaded.key_to_index.keys() - counts.keys():
                warn(f"{fvocab}: lacks {len(uncounted):,} of the keys, which get the count 0")
        loaded.add_lifecycle_event("load_word2vec_format", binary=binary, encoding=encoding)
        return loaded

    def intersect_word2vec_format(
        self,
        fname: Any,
        lockf: float = 0.0,
        binary: bool = False,
        encoding: str = "utf8",
        unicode_errors: str = "strict",
    ) -> None:
        """Takes the file's vectors for the keys that are here, and sets their `vectors_lockf`."""
        read = _word2vec_format.read_vectors(fname, binary, False, None, encoding, unicode_errors)
        if read.vector_size != self.vector_size:
            raise InputError(f"{fname}: has {read.vector_size} dimensions, not {self.vector_size}")
        shared = [key for key in self.key_to_index if key in read.vocabulary]
        rows = [self.key_to_index[key] for key in shared]
        self.vectors[rows] = read[shared]
        if len(locks := getattr(self, "vectors_lockf", np.ones(1, REAL))) != len(self):
            self.vectors_lockf = np.resize(locks, len(self))
        self.vectors_lockf[rows] = lockf
        self.norms = None
        self.add_lifecycle_event("intersect_word2vec_format", msg=f"took {len(rows)} vectors")

    def save_word2vec_format(
        self,
        fname: Any,
        fvocab: Any = None,
        binary: bool = False,
        total_vec: int | None = None,
        write_header: bool = True,
        prefix: str = "",
        append: bool = False,
        sort_attr: str = "count",
    ) -> None:
        """Writes word2vec's text or binary format, in falling order of `sort_attr`.

        Args:
            fvocab: a file for each key and its `sort_attr`.
            total_vec: the number for the header, if more vectors will be appended.
            prefix: goes before each key.
        """
        column = self.expandos.get(sort_attr)
        if column is None and fvocab is not None:
            raise InputError(f"fvocab needs the attribute {sort_attr!r}, which the keys lack")
        rows = self._used_rows()
        if column is not None:  # documents that are tagged with their positions stay in place
            first = next((row for row in rows if self.index_to_key[row] != row), len(rows))
            rows[first:] = sorted(rows[first:], key=column.tolist().__getitem__, reverse=True)
        keys = [f"{prefix}{self.index_to_key[row]}" for row in rows]
        matrix = self.vectors if rows == list(range(len(self.vectors))) else self.vectors[rows]
        total = (len(rows) if total_vec is None else total_vec) if write_header else None
        _word2vec_format.write_vectors(fname, keys, matrix, binary, total, append)
        if column is not None and fvocab is not None:
            _word2vec_format.write_counts(fvocab, keys, column[rows], append)

    def _used_rows(self) -> list[int]:
        """All but those that `count` reserved and nothing has filled."""
        return [row for row, key in enumerate(self.index_to_key) if key is not None]

    def _counts(self) -> Array | None:
        """If they are what the engine takes for counts."""
        counts = self.expandos.get("count")
        if counts is None or len(counts) != len(self) or counts.dtype.kind not in "iu":
            return None
        return None if (counts < 0).any() else counts

    def _to_saved(self) -> tuple[Vectors | None, dict[str, Any]]:
        """Where the engine has a form for them, `fastembed.load` opens the file too."""
        state = vars(self) | {"norms": None}
        if self.key_to_index == rows_by_key(self.index_to_key):
            del state["key_to_index"]
        with suppress(FastembedError):
            vocabulary = Vocabulary(self.index_to_key, self._counts())
            native = Vectors.view(self.vectors, vocabulary)
            del state["index_to_key"]
            return native, state
        return None, state

    @classmethod
    def _from_saved(cls: type[_Self], native: Any, state: dict[str, Any]) -> _Self:
        keyed = super()._from_saved(native, state)
        if "index_to_key" not in state:
            keyed.index_to_key = native.vocabulary[:]
        if "key_to_index" not in state:
            keyed.key_to_index = rows_by_key(keyed.index_to_key)
        return keyed

    @classmethod
    def _from_gensim(cls: type[_Self], record: Record) -> _Self:
        keyed = super()._from_gensim(record)
        keyed.allocate_vecattrs()  # which gensim leaves short when it adds vectors
        return keyed


Word2VecKeyedVectors = Doc2VecKeyedVectors = EuclideanKeyedVectors = KeyedVectors
load_word2vec_format = KeyedVectors.load_word2vec_format
