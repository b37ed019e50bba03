"""The result of fitting a topic model, and its place in the model file."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ..basics.arrays import Doubles, Floats, Longs, row_runs, slices
from ..basics.errors import InputError
from ..basics.lazy import lazy
from ..basics.sparse import transposed
from ..corpus import Corpus, Vocabulary
from ..corpus.corpus import restore_corpus, store_corpus
from ..corpus.vocabulary import restore_vocabulary, store_vocabulary, with_counts
from ..runtime.machine import require_memory
from ..storage import Contents
from .priors import Priors, dirichlet_columns
from .topics import Topics

_RUN_SHARES = 2**20


@dataclass(frozen=True, eq=False)
class FittedTopics:
    """Topics, and the documents that they were learned from."""

    topics: Topics
    corpus: Corpus
    """Only the words that the model kept, in its own vocabulary."""
    document_counts: Any
    """Documents by topics, as a SciPy CSR matrix of float32."""
    n_columns: int | None
    """The width of the unnamed matrix that the model was fitted on, if it was."""
    word_totals: Longs | None = None
    """How often training met each word, if `corpus` is not all that it met."""
    common_words: Vocabulary | None = None
    """Those that `max_df` dropped, if the model can train on. Older files do not say."""
    stability: Doubles | None = None
    """Of each topic, from 0 to 1, if `topic_stability` chose this fit."""

    is_sampled: ClassVar[bool] = False
    """Whether the counts are of these documents' tokens, and of seed words."""

    @property
    def n_features(self) -> int:
        return self.topics.n_topics

    @property
    def vocabulary(self) -> Vocabulary:
        return self.corpus.vocabulary if self.word_totals is None else self._words_with_totals

    @lazy
    def _words_with_totals(self) -> Vocabulary:
        return with_counts(self.corpus.vocabulary, np.asarray(self.word_totals))

    @lazy
    def topic_word(self) -> Floats:
        return self.topics.dense()

    @lazy
    def doc_topic(self) -> Floats:
        shape = self.document_counts.shape
        require_memory(4 * math.prod(shape), "doc_topic_", "use top_documents")
        shares = np.empty(shape, np.float32)
        for rows in row_runs(shares):
            shares[rows] = self.shares_of(rows)
        return shares

    @property
    def topic_names(self) -> list[str] | None:
        """Those that the topics have had from the start."""
        return self.topics.priors.topic_names

    @property
    def fit_arguments(self) -> dict[str, Any]:
        """What `fit` needs, beside `corpus`, to learn from the same again."""
        return self.topics.priors.fit_arguments

    @lazy
    def _documents_by_topic(self) -> Any:
        return transposed(self.document_counts)

    def shares_of(self, documents: slice) -> Floats:
        """p(topic | document): the mean of the posterior of these documents' shares."""
        shapes = self._posterior(documents)
        return np.asarray(shapes / shapes.sum(axis=1, keepdims=True), np.float32)

    def shares_in_runs(self) -> Iterator[tuple[slice, Floats]]:
        """A few documents at a time with their shares, where all of `doc_topic` might not fit."""
        for documents in slices(len(self.corpus), _RUN_SHARES // self.n_features):
            yield documents, self.shares_of(documents)

    def draw_shares(self, documents: slice, generator: np.random.Generator) -> Doubles:
        """One draw from that posterior."""
        return dirichlet_columns(self._posterior(documents).T, generator).T

    def _posterior(self, documents: slice) -> Doubles:
        priors, counts = self.topics.priors, self.document_counts[documents].toarray()
        return np.asarray(counts + priors.table[priors.rows_of(documents)])

    def words_over_time(self, topic: int, topn: int) -> list[tuple[str, Longs]]:
        """Some times, each with the topic's top words then, if those change."""
        return []

    def top_word_ids(self, topic: int, topn: int) -> Longs:
        return self.topics.top_words(topic, topn)

    def top_documents(self, topic: int, topn: int) -> list[tuple[int, float]]:
        """Of the documents that have a token of the topic, those where its share is highest."""
        counts, priors = self._documents_by_topic[topic], self.topics.priors
        documents, alpha, rows = counts.indices, priors.table, priors.rows_of(counts.indices)
        lengths = self.document_counts[documents].sum(axis=1, dtype=np.float64).A1
        shares = (counts.data + alpha[rows, topic]) / (lengths + alpha.sum(axis=1)[rows])
        best = np.argsort(-shares, kind="stable")[:topn]
        return list(zip(documents[best].tolist(), shares[best].tolist(), strict=True))

    def store(self, contents: Contents) -> None:
        store_corpus(self.corpus, contents)
        store_counts(contents, "word_counts", self.topics.word_counts)
        store_counts(contents, "document_counts", self.document_counts)
        self.topics.priors.store(contents)
        contents.values["n_columns"] = self.n_columns
        if self.word_totals is not None:
            contents.tensors["word_totals"] = self.word_totals
        if self.common_words is not None:
            store_vocabulary(self.common_words, contents, "common_words")
        if self.stability is not None:
            contents.tensors["stability"] = self.stability

    @classmethod
    def from_contents(cls, contents: Contents) -> "FittedTopics":
        corpus = restore_corpus(contents)
        priors = Priors.from_contents(contents)
        n_topics = len(priors.alpha)
        words = restore_counts(contents, "word_counts", (len(corpus.vocabulary), n_topics))
        documents = restore_counts(contents, "document_counts", (len(corpus), n_topics))
        totals, n_columns = None, contents.values["n_columns"]
        if "word_totals" in contents.tensors:
            totals = contents.tensor("word_totals", np.int64, len(corpus.vocabulary))
        common = None
        if any(name.startswith("common_words.") for name in contents.tensors):
            common = restore_vocabulary(contents, "common_words")
        stability = None
        if "stability" in contents.tensors:
            stability = contents.tensor("stability", np.float64, n_topics)
        return cls(Topics(words, priors), corpus, documents, n_columns, totals, common, stability)


def store_counts(contents: Contents, name: str, matrix: Any) -> None:
    contents.tensors[f"{name}.offsets"] = matrix.indptr.astype(np.int64)
    contents.tensors[f"{name}.topics"] = matrix.indices.astype(np.int32, copy=False)
    contents.tensors[f"{name}.counts"] = matrix.data


def restore_counts(
    contents: Contents, name: str, shape: tuple[int, int], dtype: type = np.float32
) -> Any:
    from scipy import sparse

    topics = contents.ids(f"{name}.topics", np.int32, shape[1])
    counts = contents.tensor(f"{name}.counts", dtype, len(topics))
    if not all(0 <= counts[run].min() <= counts[run].max() < np.inf for run in row_runs(counts)):
        raise InputError(f"the counts in '{name}.counts' must be finite and not negative")
    offsets = contents.offsets(f"{name}.offsets", len(topics))
    return sparse.csr_matrix((counts, topics, offsets), shape)
