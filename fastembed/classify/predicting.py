"""Cuts documents into batches for the predictor, and runs them on threads."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np

from .._native.predictor import Batch
from ..basics.arrays import Longs, offsets_of, runs_of
from ..corpus import Corpus
from ..corpus.readers.mistakes import check_strings
from ..corpus.readers.peeking import PEEK
from ..corpus.readers.written_lists import are_written_lists
from ..corpus.splitters import Splitter
from ..runtime.threads import Workers
from .features import packed, spelt
from .network import Network

_RUN_BYTES = 2**18
_TOKEN_BYTES = 6

_Answer = TypeVar("_Answer")


def one_text(X: Any, splitter: Splitter) -> Batch | None:
    """The short way, for a list of one string that cannot be a written list of tokens."""
    if type(X) is list and len(X) == 1 and type(text := X[0]) is str and text[-1:] not in "])}":
        return Batch.of_text(splitter.ready(text.encode("utf-8", "surrogatepass")), 1)
    return None


def plain_texts(X: Any) -> list[str] | None:
    """The documents, if they are strings in memory and need none of a `Corpus`'s readers."""
    if len(getattr(X, "shape", ())) == 1 and (hasattr(X, "to_list") or hasattr(X, "tolist")):
        X = X.to_list() if hasattr(X, "to_list") else X.tolist()
    if not isinstance(X, list | tuple) or set(map(type, X)) != {str}:
        return None
    if are_written_lists(X[:PEEK]):
        return None
    check_strings(X[:PEEK])
    return list(X)


class Batches:
    """Each is made by the thread that answers it."""

    def __init__(self, network: Network, sizes: Longs, make: Callable[[slice], Batch]) -> None:
        """`sizes` are the documents' in bytes."""
        weights = network.weights
        per_label = 1 if weights.outputs is None else weights.width // 16 + 1
        self._runs = list(runs_of(offsets_of(sizes + weights.n_labels * per_label), _RUN_BYTES))
        self._make, self.knows_a_word = make, False

    @classmethod
    def of_texts(cls, network: Network, texts: list[str], splitter: Splitter) -> "Batches":
        def make(run: slice) -> Batch:
            utf8 = b"\xff".join([text.encode("utf-8", "surrogatepass") for text in texts[run]])
            return Batch.of_text(splitter.ready(utf8), run.stop - run.start)

        return cls(network, np.fromiter(map(len, texts), np.int64, len(texts)), make)

    @classmethod
    def of_corpus(cls, network: Network, corpus: Corpus) -> "Batches":
        words = packed(spelt(corpus.vocabulary))

        def make(run: slice) -> Batch:
            return Batch.of_tokens(corpus.tokens, corpus.offsets[run.start : run.stop + 1], *words)

        return cls(network, _TOKEN_BYTES * np.diff(corpus.offsets), make)

    def map(
        self, answer: Callable[[Batch], _Answer], threads: Callable[[], int]
    ) -> Iterator[_Answer]:
        """`threads` is called only if there is work to share."""

        def work(run: slice) -> _Answer:
            result = answer(batch := self._make(run))
            self.knows_a_word |= bool(batch.n_known)
            return result

        if len(self._runs) < 2:
            yield from map(work, self._runs)
            return
        with Workers(threads()) as workers:
            yield from workers.map(work, self._runs)
