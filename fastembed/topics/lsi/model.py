"""Latent semantic indexing (Deerwester et al. 1990)."""

import math
import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...basics.arrays import Doubles, Floats, Longs, read_only
from ...basics.errors import InputError
from ...basics.options import one_of, option
from ...corpus import Corpus, Key, Source
from ...corpus.corpus import encoded_of, restore_corpus, store_corpus
from ...corpus.counts import count_matrix, count_rows, document_frequencies, smoothed_idf
from ...corpus.encoding import Encoded
from ...corpus.selection import document_runs
from ...corpus.tokenizers import TextRules
from ...corpus.vocabulary import keys_at
from ...runtime.machine import require_memory, require_result_memory
from ...runtime.progress import progress_bar
from ...runtime.threads import Workers
from ...runtime.training import Epoch
from ...storage import Contents
from ..topic_model import TopicModel
from ..training_words import require_rank, unnamed_columns
from .svd import truncated_svd

_LEAST_SINGULAR_SHARE = 1e-6  # of the largest; its square is near the solver's rounding


@dataclass(frozen=True, eq=False)
class _Space:
    axes: Floats
    """Words by topics."""
    singular_values: Doubles
    idf: Doubles | None

    def project(self, documents: Encoded, threads: int) -> Floats:
        shape = len(documents.offsets) - 1, self.axes.shape[1]
        require_result_memory(*shape)
        rows = np.empty(shape, np.float32)

        def project_run(run: slice) -> None:
            rows[run] = (
                _weighted(count_rows(documents, run), self.idf).astype(np.float32) @ self.axes
            )

        with Workers(threads) as workers:
            workers.each(project_run, document_runs(documents.offsets))
        return rows


@dataclass(kw_only=True, eq=False, repr=False)
class LSI(TopicModel):
    """Finds the directions in which documents' tf-idf vectors vary most (docs/topic-models.md).

    Attributes:
        vocabulary_: the words that were kept, with their counts.
        history_: one record, whose `loss` is the share of the squared weights left unexplained.

    >>> lsi = LSI(n_topics=2).fit(["tea cake tea", "tea cake", "bolt nut bolt"])
    >>> [word for word, _ in lsi.top_words(1, topn=2)], lsi.transform(["nut"]).shape
    (['bolt', 'nut'], (1, 2))
    """

    weighting: str = option("tfidf", one_of("tfidf", "none"), "tfidf, or none for plain counts")

    _KIND = "lsi"

    @property
    def topic_word_(self) -> Floats:
        """The right singular vectors, topics by `vocabulary_`."""
        return read_only(self._fitted().axes.T)

    @property
    def doc_topic_(self) -> Floats:
        """`transform` of the training documents."""
        self._require_fitted()
        return read_only(self._coordinates)

    @property
    def singular_values_(self) -> Doubles:
        return read_only(self._fitted().singular_values)

    def transform(self, X: Source) -> Floats:
        """Each document's coordinates along the topics; zeros if it has no known word."""
        return self._fitted().project(self._known_words(self._read_new(X)), self._n_threads())

    def top_words(self, topic: int, topn: int = 10) -> list[tuple[Key, float]]:
        """The words at a topic's positive end, with their weights."""
        self._check_query(topic, topn)
        words = self._top_word_ids(topic, topn)
        weights = self.topic_word_[topic, words].tolist()
        return list(zip(keys_at(self.vocabulary_, words), weights, strict=True))

    def top_documents(self, topic: int, topn: int = 10) -> list[tuple[int, float]]:
        """The training documents at a topic's positive end, as (position, coordinate)."""
        self._check_query(topic, topn)
        best = np.argsort(-self.doc_topic_[:, topic], kind="stable")[:topn]
        return list(zip(best.tolist(), self.doc_topic_[best, topic].tolist(), strict=True))

    def _fit(self, corpus: Corpus, rules: TextRules) -> None:
        start, kept = time.perf_counter(), self._word_filter(rules).reduce(corpus)
        require_rank(kept, self.n_topics)
        require_memory(
            32 * int(self.n_topics) * (len(kept) + len(kept.vocabulary)),
            f"the singular vectors of {self.n_topics:,} topics",
            "use fewer topics",
        )
        idf = None
        if self.weighting == "tfidf":
            idf = smoothed_idf(document_frequencies(encoded_of(kept)), len(kept))
        matrix, threads = (
            _weighted(count_matrix(encoded_of(kept), np.float64), idf),
            self._n_threads(),
        )
        # The solver's test of convergence is absolute for values near zero.
        scale = math.sqrt(np.square(matrix.data).sum())
        matrix.data /= scale
        with progress_bar(self.progress, self._KIND) as bar:
            values, axes = truncated_svd(
                matrix, int(self.n_topics), self.seed, threads, lambda: bar.advance(kept.n_tokens)
            )
        if (rank := np.count_nonzero(values > _LEAST_SINGULAR_SHARE * values[0])) < self.n_topics:
            raise InputError(
                f"n_topics={self.n_topics:,}, but the documents span only {rank:,} dimensions; "
                "ask for no more than that"
            )
        space = _Space(np.ascontiguousarray(axes, np.float32), scale * values, idf)
        self._adopt(space, space.project(encoded_of(kept), threads), kept, unnamed_columns(corpus))
        unexplained = max(0.0, 1 - float(np.square(values).sum()))
        self.history_ = [Epoch(unexplained, kept.n_tokens, time.perf_counter() - start)]

    def _fitted(self) -> _Space:
        self._require_fitted()
        return self._space

    def _adopt(self, space: _Space, coordinates: Floats, kept: Corpus, columns: int | None) -> None:
        self._space, self._coordinates = space, coordinates
        self._adopt_documents(kept, columns)

    def _n_features(self) -> int:
        return len(self._fitted().singular_values)

    def _top_word_ids(self, topic: int, topn: int) -> Longs:
        return np.argsort(-self.topic_word_[topic], kind="stable")[:topn]

    def _store(self, contents: Contents) -> None:
        store_corpus(self._training, contents)
        space = self._space
        contents.tensors.update(axes=space.axes, singular_values=space.singular_values)
        contents.tensors["coordinates"] = self._coordinates
        if space.idf is not None:
            contents.tensors["idf"] = space.idf
        contents.values["n_columns"] = self._n_columns

    def _restore(self, contents: Contents) -> None:
        kept = restore_corpus(contents)
        n_words = len(kept.vocabulary)
        space = _Space(
            contents.tensor("axes", np.float32, n_words, self.n_topics),
            contents.tensor("singular_values", np.float64, self.n_topics),
            contents.tensor("idf", np.float64, n_words) if self.weighting == "tfidf" else None,
        )
        coordinates = contents.tensor("coordinates", np.float32, len(kept), self.n_topics)
        self._adopt(space, coordinates, kept, contents.values["n_columns"])


def _weighted(counts: Any, idf: Doubles | None) -> Any:
    """Counts times idf, in rows of length one. This spoils `counts`."""
    matrix = counts.astype(np.float64, copy=False)
    if idf is not None:
        matrix.data *= idf[matrix.indices]
        lengths = np.sqrt(np.asarray(matrix.power(2).sum(axis=1)).ravel())
        matrix.data /= np.repeat(lengths, np.diff(matrix.indptr))
    return matrix
