"""What a topic model offers once it has topics: reading them, judging them and applying them."""

import math
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, overload

import numpy as np

from .._arrays import Doubles, Floats, Longs, read_only
from .._errors import InputError, InputTypeError
from .._model import Model
from .._options import SWITCH, integer, one_of, option, real
from .._table import Table
from ..corpus import Corpus, Key, Source
from ..corpus.encoding import Encoded
from ..corpus.selection import select_words
from ..corpus.tokenizers import TextRules
from . import study
from .coherence import WINDOWS, coherence
from .fit import Fit, unnamed_columns
from .report import Report, build_report
from .training_words import DOCUMENT_BOUND, WordFilter

MAX_TOPICS = 65_535


@dataclass(kw_only=True, eq=False, repr=False)
class TopicModel(Model[Floats]):
    n_topics: int = option(20, integer(1, MAX_TOPICS), "the number of topics")
    min_count: int = option(1, integer(0), "leave out rarer words")
    min_df: float = option(1, DOCUMENT_BOUND, "leave out words in fewer documents (5, or 0.01)")
    max_df: float = option(1.0, DOCUMENT_BOUND, "leave out words in more documents (500, or 0.5)")

    @property
    def topic_word_(self) -> Floats:
        """p(word | topic), topics by `vocabulary_`. Computed when first asked for."""
        return read_only(self._fitted().topic_word)

    @property
    def doc_topic_(self) -> Floats:
        """p(topic | document) for the training documents. Computed when first asked for."""
        return read_only(self._fitted().doc_topic)

    def transform(self, X: Source) -> Floats:
        """p(topic | document) for new documents. One with no known word gets the prior."""
        return self._fitted().topics.infer(self._known_words(self._read_new(X)), self._n_threads())

    def score(self, X: Source, y: object = None) -> float:
        """The log-likelihood per token of held-out documents; higher is better.

        Half of each document's known tokens give its topics, and the other half are scored.
        """
        documents = self._known_words(self._read_new(X))
        if np.diff(documents.offsets).max(initial=0) < 2:
            raise InputError("no document has two known words: one to learn from and one to score")
        return self._fitted().topics.held_out_log_likelihood(documents, self._n_threads())

    def perplexity(self, X: Source) -> float:
        """exp(-score(X)); lower is better."""
        return math.exp(-self.score(X))

    def top_words(
        self, topic: int, topn: int = 10, *, relevance: float = 1.0
    ) -> list[tuple[Key, float]]:
        """A topic's words with their probabilities in it.

        `relevance` 1 ranks by probability, and 0 by how much more the topic uses a word than the
        corpus does. About 0.6 is often the easiest to read.
        """
        self._check_query(topic, topn)
        real(0, 1).check("relevance", relevance)
        topics = self._fitted().topics
        words = topics.top_words(topic, topn, relevance)
        probabilities = topics.probabilities(topic)[words].tolist()
        return list(zip(self.vocabulary_._keys_at(words), probabilities, strict=True))

    def top_documents(self, topic: int, topn: int = 10) -> list[tuple[int, float]]:
        """The training documents with the highest share of a topic, as (position, share)."""
        self._check_query(topic, topn)
        return self._fitted().top_documents(topic, topn)

    def diversity(self, topn: int = 25) -> float:
        """The share of distinct words among all topics' top words; 1 if no two topics share one."""
        words = self._all_top_words(topn)
        return len(np.unique(words)) / words.size

    @overload
    def coherence(
        self,
        X: Source | None = ...,
        *,
        measure: str = ...,
        topn: int = ...,
        window: int | None = ...,
        per_topic: Literal[False] = ...,
    ) -> float: ...
    @overload
    def coherence(
        self,
        X: Source | None = ...,
        *,
        measure: str = ...,
        topn: int = ...,
        window: int | None = ...,
        per_topic: Literal[True],
    ) -> Doubles: ...
    def coherence(
        self,
        X: Source | None = None,
        *,
        measure: str = "npmi",
        topn: int = 10,
        window: int | None = None,
        per_topic: bool = False,
    ) -> float | Doubles:
        """How often top words occur together in `X` or the training documents; higher is better.

        `measure` is "npmi" (in windows of 10 tokens), "c_v" (110) or "u_mass" (whole documents).
        """
        one_of(*WINDOWS).check("measure", measure)
        integer(2, 2**62).or_none().check("window", window)
        SWITCH.check("per_topic", per_topic)
        words = self._all_top_words(topn)
        corpus = self._fitted().corpus if X is None else self._read_new(X)
        window = int(window or WINDOWS[measure])
        if words.shape[1] < 2 or not corpus.n_tokens:
            raise InputError(
                "coherence needs topn of 2 or more, two words, and documents with tokens"
            )
        if corpus._origin.form == "counts" and window < np.diff(corpus.offsets).max():
            raise InputError(
                f"measure={measure!r} slides a window, but counts have no word order; "
                "pass the texts, or use measure='u_mass'"
            )
        ids = corpus.vocabulary._find(self.vocabulary_._keys_at(words.ravel())).reshape(words.shape)
        scores = coherence(corpus._encoded, ids, measure, window, self._n_threads())
        return scores if per_topic else float(scores.mean())

    def document_table(
        self,
        X: Source | None = None,
        *,
        ids: Iterable[Any] | None = None,
        labels: study.Labels = None,
    ) -> Table:
        """A row for each training document, or each of `X`: its id, top topic and topic shares.

        Ids are those given, or else the corpus's, or else positions. `labels` name the topics.
        """
        corpus, shares = self._documents_and_shares(X)
        return study.document_table(shares, corpus.ids if ids is None else ids, labels)

    def prevalence(
        self,
        groups: Iterable[Any],
        X: Source | None = None,
        *,
        period: str | None = None,
        labels: study.Labels = None,
    ) -> Table:
        """The mean topic shares of each group, given a group for each document.

        With a `period` ("year", "quarter", "month", "week" or "day") the groups are dates.
        """
        one_of(*study.PERIODS).or_none().check("period", period)
        return study.prevalence_table(self._documents_and_shares(X)[1], groups, period, labels)

    def report(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        texts: Iterable[str] | None = None,
        labels: study.Labels = None,
    ) -> Report:
        """A self-contained page about the topics. It is written to `path`, and shows in notebooks.

        `texts` are the training documents in their original wording, and `labels` name the topics.
        """
        fit = self._fitted()
        report = build_report(fit, [-epoch.loss for epoch in self.history_], texts, labels)
        if path is not None:
            report.save(path)
        return report

    def _fitted(self) -> Fit:
        self._require_fitted()
        return self._result

    def _adopt(self, fit: Fit) -> None:
        self._result, self.vocabulary_ = fit, fit.corpus.vocabulary

    def _n_features(self) -> int:
        return self._fitted().topics.n_topics

    def _read(self, X: Source, rules: TextRules) -> Corpus:
        if isinstance(X, np.ndarray) and X.ndim == 2 and X.dtype.kind in "biuf":
            raise InputTypeError(
                "a dense array could hold counts or sequences of ids; pass "
                "Corpus.from_counts(X) or scipy.sparse.csr_matrix(X) for counts, "
                "or Corpus(X) for ids"
            )
        return super()._read(X, rules)

    def _read_new(self, X: Source) -> Corpus:
        corpus = super()._read_new(X)
        given, fitted = unnamed_columns(corpus), self._fitted().n_columns
        if given and fitted and given != fitted:
            raise InputError(
                f"the matrix has {given:,} columns, but the model was fitted on {fitted:,}"
            )
        return corpus

    def _word_filter(self, rules: TextRules) -> WordFilter:
        return WordFilter(self.min_count, self.min_df, self.max_df, rules.stop_words)

    def _known_words(self, corpus: Corpus) -> Encoded:
        return select_words(
            corpus._encoded, self.vocabulary_._find(corpus.vocabulary), self.vocabulary_
        )

    def _documents_and_shares(self, X: Source | None) -> tuple[Corpus, Floats]:
        if X is None:
            return self._fitted().corpus, self.doc_topic_
        corpus = self._read_new(X)
        return corpus, self.transform(corpus)

    def _check_query(self, topic: int, topn: int) -> None:
        integer(0, self._n_features() - 1).check("topic", topic)
        integer(0).check("topn", topn)

    def _all_top_words(self, topn: int) -> Longs:
        integer(1).check("topn", topn)
        topics = self._fitted().topics
        return np.array([topics.top_words(topic, topn) for topic in range(topics.n_topics)])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags
