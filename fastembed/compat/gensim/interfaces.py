"""Corpora, which are streams of bags of words, and the models that transform them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any

from ._bags import Bow, as_corpus, in_chunks
from .utils import SaveLoad

__all__ = ["CorpusABC", "TransformationABC", "TransformedCorpus"]


class CorpusABC(SaveLoad):
    """The base class of corpora. A subclass yields a list of (id, value) for each document."""

    def __iter__(self) -> Iterator[Bow]:
        raise NotImplementedError(f"{type(self).__name__} must define __iter__")

    def __len__(self) -> int:
        raise NotImplementedError(f"{type(self).__name__} must define __len__")


class TransformationABC(SaveLoad):
    """The base class of models: `model[bag]` gives a new bag, and `model[corpus]` a stream."""

    def __getitem__(self, vec: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define __getitem__")

    def _apply(self, corpus: Any, chunksize: int | None = None, **options: Any) -> Any:
        return TransformedCorpus(self, corpus, chunksize, **options)

    def _transform(self, bags: Sequence[Bow], **options: Any) -> Iterable[Any]:
        """A subclass may do a chunk faster than one by one."""
        return (self[bag] for bag in bags)


class TransformedCorpus(CorpusABC):
    """A corpus as a model sees it. Each document is transformed whenever it is read."""

    _options: Mapping[str, Any] = MappingProxyType({})  # for gensim's files, which lack them

    def __init__(self, obj: Any, corpus: Any, chunksize: int | None = None, **options: Any) -> None:
        self.obj, self.corpus, self.chunksize = obj, corpus, chunksize
        self._options = options

    def __len__(self) -> int:
        return len(self.corpus)

    def __iter__(self) -> Iterator[Any]:
        for chunk in in_chunks(self.corpus, self.chunksize or 1):
            yield from self._transformed(chunk)

    def __getitem__(self, docno: Any) -> Any:
        is_corpus, found = as_corpus(self.corpus[docno])
        if is_corpus or isinstance(docno, slice):
            return TransformedCorpus(self.obj, found, self.chunksize, **self._options)
        return next(iter(self._transformed([found])))

    def _transformed(self, bags: Sequence[Bow]) -> Iterable[Any]:
        if isinstance(self.obj, TransformationABC):
            return self.obj._transform(bags, **self._options)  # noqa: SLF001
        return (self.obj[bag] for bag in bags)


class VocabTransform(TransformationABC):
    """Gives words other ids, and drops those that `old2new` lacks."""

    def __init__(self, old2new: Mapping[int, int], id2token: Any = None) -> None:
        self.old2new, self.id2token = old2new, id2token

    def __getitem__(self, bow: Any) -> Any:
        is_corpus, bow = as_corpus(bow)
        if is_corpus:
            return self._apply(bow)
        return sorted((self.old2new[old], value) for old, value in bow if old in self.old2new)
