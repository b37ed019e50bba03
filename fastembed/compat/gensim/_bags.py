"""Bags of words, which are lists of (id, value), and corpora of them."""

import reprlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from numbers import Number
from typing import Any, TypeVar

import numpy as np

from ...basics.arrays import Array, offsets_of, slices
from ...basics.errors import InputError, InputTypeError, PositionError
from ...basics.sparse import is_sparse

Bow = Sequence[tuple[int, float]]

_Item = TypeVar("_Item")
_CHUNK = 8192  # documents
_KEPT_ENTRIES = 2**25  # of a corpus, in memory between passes


class UnknownIdError(PositionError, InputError):
    """Programs catch the IndexError that gensim lets through."""


class Chunks:
    """A corpus as sparse matrices of documents by words, for any number of passes.

    Python's pairs are slow to read, so the matrices are kept unless there are very many.
    """

    def __init__(self, corpus: Any, n_words: int, size: int = _CHUNK) -> None:
        self._corpus, self._size, self._n_words = corpus, int(size), n_words
        self._kept: list[Any] | None = None
        if is_sparse(corpus):  # as in gensim, its columns are the documents
            matrix = corpus.T.tocsr()
            if matrix.shape[1] != n_words:
                raise InputError(f"a sparse corpus needs a row for each of {n_words:,} words")
            self._kept = [matrix[rows] for rows in slices(matrix.shape[0], self._size)]
        try:
            self.n_documents = len(corpus)
        except (TypeError, NotImplementedError):
            self.n_documents = sum(matrix.shape[0] for matrix in self)

    def __iter__(self) -> Iterator[Any]:
        if self._kept is not None:
            yield from self._kept
            return
        kept, room = [], np.inf if isinstance(self._corpus, Iterator) else _KEPT_ENTRIES
        for chunk in in_chunks(self._corpus, self._size):
            yield (matrix := as_matrix(chunk, self._n_words))
            if (room := room - matrix.nnz - len(chunk)) >= 0:
                kept.append(matrix)
            else:
                kept.clear()
        self._kept = kept if room >= 0 else None


def corpus_matrix(corpus: Any, n_words: int) -> Any:
    """A whole corpus as one CSR matrix of documents by words."""
    from scipy import sparse

    return sparse.vstack([as_matrix([], n_words), *Chunks(corpus, n_words)], "csr")


def as_matrix(bags: Sequence[Bow], n_words: int) -> Any:
    """Documents by words, in CSR form."""
    from scipy import sparse

    return sparse.csr_matrix(as_arrays(bags, n_words), (len(bags), n_words))


def as_arrays(bags: Sequence[Bow], n_words: int) -> tuple[Array, Array, Array]:
    """The values and ids of all bags, and the offsets that cut them."""
    try:
        bags = [bag if isinstance(bag, list) else list(bag) for bag in bags]
        offsets = offsets_of(np.fromiter(map(len, bags), np.int64))
        numbers = np.fromiter(chain.from_iterable(chain.from_iterable(bags)), np.float64)
        ids, values = numbers.reshape(offsets[-1], 2).T
    except (TypeError, ValueError):
        raise InputTypeError(
            f"a corpus has a list of (id, count) for each document, not {reprlib.repr(bags)}; "
            "Dictionary.doc2bow makes such a list of a document's words"
        ) from None
    for number in ids[~((ids >= 0) & (ids < n_words) & (ids == ids.round()))][:1]:
        raise UnknownIdError(
            f"a document has the id {number:g}, but the model's ids run from 0 to {n_words - 1:,}; "
            "make the bags with the dictionary as it was when the model was made"
        )
    return values.copy(), ids.astype(np.int32), offsets


def bag_of(ids: Array, values: Array) -> list[tuple[int, float]]:
    """Pairs of Python's numbers."""
    return list(zip(ids.tolist(), values.tolist(), strict=True))


def as_corpus(given: Any) -> tuple[bool, Any]:
    """Whether it is a corpus, and not one bag; and itself, whole even if it is an iterator."""
    if not isinstance(given, list):
        if "Corpus" in type(given).__name__:
            return True, given
        if isinstance(given, Iterator):
            head = list(islice(given, 1))
            rest = chain(head, given)
            return (True, rest) if as_corpus(head)[0] else (False, list(rest))
    for first in given:
        if type(first) is tuple and first and type(first[0]) is int:  # the usual case, sooner
            break
        if isinstance(first, str) or not isinstance(first, Iterable):
            break
        return not isinstance(next(iter(first), None), Number | str), given
    return False, given


def repeatable(corpus: Any) -> Any:
    """The corpus, or a list of its documents if it could be read only once."""
    return list(corpus) if isinstance(corpus, Iterator) else corpus


def in_chunks(items: Iterable[_Item], size: int) -> Iterator[list[_Item]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk
