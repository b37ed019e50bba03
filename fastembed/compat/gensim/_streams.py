"""gensim's helpers for corpora of bags, which `utils` offers."""

from collections.abc import Iterable, Iterator
from itertools import chain, cycle, islice
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ...basics.errors import InputError
from ...basics.sparse import is_sparse
from ._bags import in_chunks
from ._saving import SaveLoad


class FakeDict(SaveLoad):
    """Stands for a dictionary where there is none: each id's word is the id as text."""

    def __init__(self, num_terms: int) -> None:
        self.num_terms = num_terms

    def __len__(self) -> int:
        return self.num_terms

    def __contains__(self, val: int) -> bool:
        return 0 <= val < self.num_terms

    def __getitem__(self, val: int) -> str:
        if val not in self:
            raise InputError(f"the id {val} is outside 0 to {self.num_terms - 1}")
        return str(val)

    def get(self, val: int, default: Any = None) -> Any:
        return str(val) if val in self else default

    def keys(self) -> list[int]:
        """As in gensim, only the highest id, from which models take their width."""
        return [self.num_terms - 1]

    def iteritems(self) -> Iterator[tuple[int, str]]:
        return enumerate(map(str, range(self.num_terms)))

    def __str__(self) -> str:
        return f"FakeDict<num_terms={self.num_terms}>"


class ClippedCorpus(SaveLoad):
    """The first `max_docs` documents of a corpus."""

    def __init__(self, corpus: Any, max_docs: int | None = None) -> None:
        self.corpus, self.max_docs = corpus, max_docs

    def __iter__(self) -> Iterator[Any]:
        return islice(self.corpus, self.max_docs)

    def __len__(self) -> int:
        return len(range(len(self.corpus))[: self.max_docs])


class RepeatCorpus(SaveLoad):
    """A corpus over and over, until it has given `reps` documents."""

    def __init__(self, corpus: Iterable[Any], reps: int) -> None:
        self.corpus, self.reps = corpus, reps

    def __iter__(self) -> Iterator[Any]:
        return islice(cycle(self.corpus), self.reps)


class SlicedCorpus(SaveLoad):
    """The documents in a slice of a corpus; or, if it has an index, at a list of positions."""

    def __init__(self, corpus: Any, slice_: Any) -> None:
        self.corpus, self.slice_ = corpus, slice_

    def __iter__(self) -> Iterator[Any]:
        if (offsets := self._offsets()) is not None:
            return map(self.corpus.docbyoffset, offsets)
        return islice(self.corpus, self.slice_.start, self.slice_.stop, self.slice_.step)

    def __len__(self) -> int:
        offsets = self._offsets()
        return sum(1 for _ in self) if offsets is None else len(offsets)

    def _offsets(self) -> Any:
        is_indexed = hasattr(self.corpus, "docbyoffset") and self.corpus.index is not None
        return np.asarray(self.corpus.index)[self.slice_] if is_indexed else None


def get_max_id(corpus: Iterable[Iterable[tuple[int, float]]]) -> int:
    """The highest word id in the bags, or -1 if they are all empty."""
    return max((word for bag in corpus for word, _ in bag), default=-1)


def dict_from_corpus(corpus: Iterable[Iterable[tuple[int, float]]]) -> FakeDict:
    return FakeDict(get_max_id(corpus) + 1)


def is_corpus(obj: Any) -> tuple[bool, Any]:
    """Whether it holds bags, judged by the first; and what to use in its place from now on.

    An iterator loses its first item to the test, so one that has it again is returned.
    """
    if "Corpus" in type(obj).__name__:
        return True, obj
    try:
        first = next(iter(obj))
        if isinstance(obj, Iterator):
            obj = chain([first], obj)
        if len(first):
            word, weight = next(iter(first))
            int(word), float(weight)
    except (StopIteration, TypeError, ValueError, LookupError):
        return False, obj
    return True, obj


def is_empty(corpus: Any) -> bool:
    """An iterator counts as not empty, since looking would use up a document."""
    if is_sparse(corpus):
        return bool(corpus.shape[1] == 0)  # a sparse matrix has a column for each document
    if isinstance(corpus, Iterator) or not isinstance(corpus, Iterable):
        return False
    return not any(True for _ in corpus)


def chunkize_serial(
    iterable: Iterable[Any], chunksize: int, as_numpy: bool = False, dtype: DTypeLike = np.float32
) -> Iterator[list[Any]]:
    """Lists of `chunksize` items, and a last one with the rest."""
    items = (np.array(item, dtype) for item in iterable) if as_numpy else iterable
    yield from in_chunks(items, int(chunksize))


def chunkize(
    corpus: Iterable[Any], chunksize: int, maxsize: int = 0, as_numpy: bool = False
) -> Iterator[list[Any]]:
    """As `chunkize_serial`. No process reads ahead, so `maxsize` limits nothing."""
    return chunkize_serial(corpus, chunksize, as_numpy)
