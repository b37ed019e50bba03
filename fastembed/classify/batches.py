"""Cuts documents into batches for the predictor, and runs them on threads."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from .._native.predictor import Batch, lengths_of
from ..basics.arrays import Longs, offsets_of, runs_of
from ..corpus import Corpus
from ..corpus.readers.mistakes import check_strings
from ..corpus.readers.peeking import PEEK
from ..corpus.readers.written_lists import are_written_lists
from ..corpus.splitters import Splitter
from ..corpus.vocabulary import spellings_of
from ..runtime.threads import map_runs
from .network import Network

_RUN_BYTES = 2**18
_TOKEN_BYTES = 6
_PRODUCTS_A_BYTE = 1024  # of text that they count for, so that a batch of many labels stays small

_Answer = TypeVar("_Answer")


class Batches:
    """Each is made by the thread that answers it."""

    def __init__(self, network: Network, sizes: Longs, make: Callable[[slice], Batch]) -> None:
        """`sizes` are the documents' in bytes."""
        weights = network.weights
        products = weights.n_labels * (64 + (0 if weights.outputs is None else weights.width))
        self._runs = list(runs_of(offsets_of(sizes + products // _PRODUCTS_A_BYTE), _RUN_BYTES))
        self._make, self._sizes, self._n_known = make, sizes, list[int]()

    @classmethod
    def of_texts(cls, network: Network, X: Any, splitter: Splitter) -> "Batches | None":
        """If the documents are strings in memory that need none of a `Corpus`'s readers."""
        if len(getattr(X, "shape", ())) == 1 and (hasattr(X, "to_list") or hasattr(X, "tolist")):
            X = X.to_list() if hasattr(X, "to_list") else X.tolist()
        if not isinstance(X, list | tuple) or (lengths := lengths_of(texts := list(X))) is None:
            return None
        if not network.features.rule.is_fasttext and are_written_lists(texts[:PEEK]):
            return None
        check_strings(texts[:PEEK])
        return cls(network, lengths, lambda run: Batch.of_texts(texts[run], splitter.ready))

    @classmethod
    def of_corpus(cls, network: Network, corpus: Corpus) -> "Batches":
        words = spellings_of(corpus.vocabulary)

        def make(run: slice) -> Batch:
            return Batch.of_tokens(corpus.tokens, corpus.offsets[run.start : run.stop + 1], *words)

        return cls(network, _TOKEN_BYTES * np.diff(corpus.offsets), make)

    @property
    def had_few_known_words(self) -> bool:
        return bool(10 * _TOKEN_BYTES * sum(self._n_known) < self._sizes.sum())

    def answers(
        self, answer: Callable[..., _Answer], more: tuple[Any, ...], threads: int | None
    ) -> list[_Answer]:
        def work(run: slice) -> _Answer:
            result = answer(batch := self._make(run), *more)
            self._n_known.append(batch.n_known)
            return result

        return map_runs(work, self._runs, threads)
