"""What the probabilistic topic models offer: shares of topics, likelihood, tables, the report."""

import math
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from ..basics.arrays import Doubles, Floats, read_only
from ..basics.errors import NotLearnedError
from ..basics.options import one_of, real
from ..corpus import Corpus, Key, Source
from ..corpus.corpus import origin_of
from ..corpus.encoding import Encoded
from ..corpus.matching import Matched
from ..corpus.vocabulary import keys_at
from ..corpus.wording import Texts
from ..files.table import Table
from ..models.fitted import FittedState
from ..models.scikit_learn import follows_set_output
from ..training.history import Epoch
from .analysis import study
from .analysis.effects import Clusters, effects_table
from .analysis.effects_plot import plot_effects
from .analysis.outcomes import Outcomes, TopicChoice
from .analysis.prevalence_plot import largest_topics, plot_prevalence
from .analysis.topic_table import topic_table
from .fitted import FittedTopics
from .formula import column_for, objects_for, texts_for
from .report import Report, build_report
from .topic_model import TopicModel, check_query, with_documents
from .topics import Topics

_Learned = TypeVar("_Learned", bound=FittedTopics)


class Sweep(Epoch):
    """The record of one pass."""

    @property
    def log_likelihood(self) -> float:
        """Per token."""
        return -self.loss


@dataclass(kw_only=True, eq=False, repr=False)
class MixtureModel(TopicModel[_Learned]):
    @property
    def topic_word_(self) -> Floats:
        """p(word | topic), topics by `vocabulary_`. Computed when first asked for."""
        return read_only(self._fitted().learned.topic_word)

    @property
    def doc_topic_(self) -> Floats:
        """p(topic | document) for the training documents. Computed when first asked for."""
        return read_only(with_documents(self._fitted().learned).doc_topic)

    @property
    def stability_(self) -> Doubles:
        """Of each topic, from 0 to 1. Only the model that `topic_stability` chose has it."""
        if (stability := self._fitted().learned.stability) is None:
            raise NotLearnedError(
                "stability_ takes several runs; use topic_stability(model, documents).model"
            )
        return read_only(stability)

    @follows_set_output
    def transform(self, X: Source) -> Floats:
        """p(topic | document) for new documents. One with no known word gets the prior."""
        return self._infer(*self._topics_and_documents(X, self._fitted()))

    def score(self, X: Source, y: object = None) -> float:
        """The log-likelihood per token of held-out documents; higher is better.

        Half of each document's known tokens give its topics, and the other half are scored.
        """
        return self._score(X)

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
        learned = self._fitted().learned
        return ranked_words(learned, learned.topics, topic, topn, relevance)

    def top_documents(self, topic: int, topn: int = 10) -> list[tuple[int, float]]:
        """The training documents with the highest share of a topic, as (position, share)."""
        learned = self._fitted().learned
        check_query(learned, topic, topn)
        return with_documents(learned).top_documents(topic, topn)

    def topic_table(self, topn: int = 10, *, labels: study.Labels = None) -> Table:
        """A row for each topic: its prevalence, words, FREX words, coherence and exclusivity.

        FREX words are both frequent in the topic and rare in the others. `labels` name the topics.
        """
        return topic_table(self._fitted().learned, topn, labels, self._n_threads())

    def document_table(
        self,
        X: Source | None = None,
        *,
        ids: Iterable[Any] | None = None,
        labels: study.Labels = None,
    ) -> Table:
        """A row for each training document, or each of `X`: its id, metadata and topics.

        Ids are those given, or else the corpus's, or else positions. `labels` name the topics.
        """
        fitted = self._fitted()
        corpus, shares = self._documents_and_shares(X, fitted)
        names = study.topic_labels(fitted.learned, labels)
        ids = corpus.ids if ids is None else objects_for(corpus, ids, "ids").values
        return study.document_table(shares, ids, origin_of(corpus).metadata, names)

    def prevalence(
        self,
        groups: str | Iterable[Any],
        X: Source | None = None,
        *,
        period: str | None = None,
        labels: study.Labels = None,
    ) -> Table:
        """The mean topic shares of each group. Name a column of metadata, or give the groups.

        With a `period` ("year", "quarter", "month", "week" or "day") the groups are dates.
        """
        one_of(*study.PERIODS).or_none().check("period", period)
        fitted = self._fitted()
        corpus, shares = self._documents_and_shares(X, fitted)
        names = study.topic_labels(fitted.learned, labels)
        find = column_for if isinstance(groups, str) else objects_for
        return study.prevalence_table(shares, find(corpus, groups, "groups"), period, names)

    def effects(
        self,
        formula: str,
        data: Any = None,
        cluster: Clusters = "document",
        level: float = 0.95,
        *,
        topics: TopicChoice = None,
        labels: study.Labels = None,
    ) -> Table:
        """How each topic's share of the training documents differs with their metadata.

        The table has the columns topic, term, estimate, low, high, p and p_adjusted, which allows
        for testing a term on many topics. See docs/how-to/studies.md for the method and its limits.

        Args:
            formula: the terms, such as "party + bs(year, df=5)". Its names are columns.
            data: more columns than the corpus's metadata, as a dict or data frame with a row for
                each document, or for each of those that were split.
            cluster: what makes documents depend on each other: a column's name, a value for each
                document, or None. By default, passages are clustered by their source.
            level: of the intervals from low to high.
            topics: those to test, such as [3, 7]; or those to merge, such as {"war": [3, 7]}.
            labels: names for the topics.
        """
        learned = self._for_effects(self._fitted())
        return effects_table(
            learned, formula, data, cluster, level, Outcomes.of(learned, topics, labels)
        )

    def plot_effects(self, effects: Table, term: str | None = None, *, ax: Any = None) -> Any:
        """Draws one term of a table from `effects` on matplotlib's axes, and returns them.

        `term` is needed if there are several besides the intercept and splines.
        """
        return plot_effects(self._fitted().learned, effects, term, ax)

    def plot_prevalence(
        self,
        by: str | Iterable[Any],
        *,
        topics: TopicChoice = None,
        df: int = 6,
        cluster: Clusters = "document",
        level: float = 0.95,
        labels: study.Labels = None,
        ax: Any = None,
    ) -> Any:
        """Draws topics' mean shares with intervals on matplotlib's axes, and returns them.

        `by` names a column of metadata, or has a value for each document. Numbers and dates give
        a curve with a band, which bends more with a higher `df`; categories give a point each.
        The other arguments are as for `effects`, but by default the five largest topics are shown.
        """
        learned = self._for_effects(self._fitted())
        outcomes = Outcomes.of(
            learned, largest_topics(learned) if topics is None else topics, labels
        )
        return plot_prevalence(learned, by, outcomes, df, cluster, level, ax)

    def report(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        texts: Texts | None = None,
        labels: study.Labels = None,
    ) -> Report:
        """A self-contained page about the topics. It is written to `path`, and shows in notebooks.

        `texts` give the original wording to quote: a text for each training document, or for each
        of those that were split or selected from, or their file. `labels` name the topics.
        """
        fitted = self._fitted()
        learned = fitted.learned if texts is None else with_documents(fitted.learned)
        texts = texts_for(learned.corpus, texts)
        report = build_report(learned, [-epoch.loss for epoch in fitted.history], texts, labels)
        if path is not None:
            report.save(path)
        return report

    def _for_effects(self, fitted: FittedState[_Learned]) -> FittedTopics:
        """The fit whose shares may be tested against metadata."""
        return with_documents(fitted.learned)

    def _topics_for(self, learned: _Learned, documents: Matched, given: Any) -> Topics:
        """As they are for these documents, of which the caller may have `given` further facts."""
        return learned.topics

    def _topics_and_documents(
        self, X: Source, fitted: FittedState[_Learned], given: Any = None
    ) -> tuple[Topics, Encoded]:
        documents = self._read_matched(X, fitted)
        return self._topics_for(fitted.learned, documents, given), documents.known()

    def _score(self, X: Source, given: Any = None) -> float:
        topics, documents = self._topics_and_documents(X, self._fitted(), given)
        return self._smoothed(topics).held_out_log_likelihood(documents, self._given_threads())

    def _infer(self, topics: Topics, documents: Encoded) -> Floats:
        return topics.infer(documents, self._given_threads())

    def _smoothed(self, topics: Topics) -> Topics:
        """The topics that score held-out documents."""
        return topics

    def _documents_and_shares(
        self, X: Source | None, fitted: FittedState[_Learned]
    ) -> tuple[Corpus, Floats]:
        if X is None:
            return fitted.learned.corpus, read_only(with_documents(fitted.learned).doc_topic)
        corpus = self._read_any_words(X, fitted)
        return corpus, self._infer(*self._topics_and_documents(corpus, fitted))


def ranked_words(
    learned: FittedTopics, topics: Topics, topic: int, topn: int, relevance: float
) -> list[tuple[Key, float]]:
    check_query(learned, topic, topn)
    real(0, 1).check("relevance", relevance)
    words = topics.top_words(topic, topn, relevance)
    probabilities = topics.probabilities(topic)[words].tolist()
    return list(zip(keys_at(learned.vocabulary, words), probabilities, strict=True))
