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
from .analysis.names import Labels, topic_labels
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
    """The record of one pass over the corpus, in a topic model's `history_`."""

    @property
    def log_likelihood(self) -> float:
        """The log-likelihood per token, which is the negative of `loss`."""
        return -self.loss


@dataclass(kw_only=True, eq=False, repr=False)
class MixtureModel(TopicModel[_Learned]):
    """A topic model whose topics are probability distributions over words."""

    @property
    def topic_word_(self) -> Floats:
        """The probability of each word in each topic, as a float32 array of topics by words. The
        columns follow `vocabulary_`. The array is dense, and is computed when you first ask for it.
        """
        return read_only(self._fitted().learned.topic_word)

    @property
    def doc_topic_(self) -> Floats:
        """Each training document's topic shares, as a float32 array of documents by topics. Each
        row sums to 1. The array is dense, and is computed when you first ask for it.
        """
        return read_only(with_documents(self._fitted().learned).doc_topic)

    @property
    def stability_(self) -> Doubles:
        """Each topic's stability from 0 to 1, only in the model that `topic_stability` returns. It
        is saved with the model, and is dropped if the model is trained further.
        """
        if (stability := self._fitted().learned.stability) is None:
            raise NotLearnedError(
                "stability_ comes from comparing several runs, so only the model that "
                "topic_stability(model, documents) returns has it"
            )
        return read_only(stability)

    @follows_set_output
    def transform(self, X: Source) -> Floats:
        """Returns the topic shares of new documents, as a float32 array of documents by topics.

        Each row sums to 1, and does not depend on the other documents in `X`. Unknown words are
        ignored, and a document with no known word gets the shares that the prior expects.
        """
        return self._infer(*self._topics_and_documents(X, self._fitted()))

    def score(self, X: Source, y: object = None) -> float:
        """Returns the log-likelihood per token of held-out documents. Higher is better.

        Half of each document's known tokens are used to infer its topics, and the other half are
        scored. Unknown words are left out, so compare only models that have the same vocabulary.
        `y` is ignored.
        """
        return self._score(X)

    def perplexity(self, X: Source) -> float:
        """Returns the perplexity of held-out documents, `exp(-score(X))`. Lower is better."""
        return math.exp(-self.score(X))

    def top_words(
        self, topic: int, topn: int = 10, *, relevance: float = 1.0
    ) -> list[tuple[Key, float]]:
        """Returns a topic's top words as (word, probability) pairs, the best first.

        Args:
            topic: The topic's number, from 0.
            topn: How many words to return.
            relevance: How to rank the words. 1 ranks them by their probability in the topic, and 0
                by how much more the topic uses them than the corpus does. About 0.6 is often the
                easiest to read.
        """
        learned = self._fitted().learned
        return ranked_words(learned, learned.topics, topic, topn, relevance)

    def top_documents(self, topic: int, topn: int = 10) -> list[tuple[int, float]]:
        """Returns the training documents that have the highest share of a topic.

        Args:
            topic: The topic's number, from 0.
            topn: How many documents to return. There are fewer if fewer have a token of the topic.

        Returns:
            Pairs of a document's position in the training corpus and its share of the topic.
        """
        learned = self._fitted().learned
        check_query(learned, topic, topn)
        return with_documents(learned).top_documents(topic, topn)

    def topic_table(self, topn: int = 10, *, labels: Labels = None) -> Table:
        """Returns a `Table` that describes each topic in a row.

        `prevalence` is the topic's mean share of the training documents. `words` are its most
        probable words, and `frex_words` are words that are both frequent in it and rare in the
        other topics. `coherence` is the `"npmi"` coherence of `words`, or `"u_mass"` for a model of
        counts. `exclusivity` is 1 if no other topic uses those words, and `1 / n_topics` if all use
        them alike. If the topics have names, a column `label` follows `topic`.

        Args:
            topn: How many words to list. Coherence always uses at least two.
            labels: Names for the topics, as a list with one for each, or a dict from topic numbers
                to names.
        """
        return topic_table(self._fitted().learned, topn, labels, self._n_threads())

    def document_table(
        self,
        X: Source | None = None,
        *,
        ids: Iterable[Any] | None = None,
        labels: Labels = None,
    ) -> Table:
        """Returns a `Table` with each document's id, metadata, top topic and topic shares.

        Args:
            X: New documents to describe, instead of the training documents.
            ids: An id for each document. By default these are the corpus's ids, or else positions.
            labels: Names for the topics, as a list with one for each, or a dict from topic numbers
                to names.
        """
        fitted = self._fitted()
        corpus, shares = self._documents_and_shares(X, fitted)
        names = topic_labels(fitted.learned, labels)
        ids = corpus.ids if ids is None else objects_for(corpus, ids, "ids").values
        return study.document_table(shares, ids, origin_of(corpus).metadata, names)

    def prevalence(
        self,
        groups: str | Iterable[Any],
        X: Source | None = None,
        *,
        period: str | None = None,
        labels: Labels = None,
    ) -> Table:
        """Returns a `Table` with the size and the mean topic shares of each group of documents.

        Every document has the same weight. Those whose group is missing form a last group, None.

        Args:
            groups: The name of a column of metadata, or a value for each document.
            X: New documents to describe, instead of the training documents.
            period: `"year"`, `"quarter"`, `"month"`, `"week"` (ISO) or `"day"`, to group dates by.
                `groups` must then hold dates, pandas periods or text such as `2024-03-01`. Text
                such as `2024-03`, and years as integers, work if each lies within one period.
            labels: Names for the topics, as a list with one for each, or a dict from topic numbers
                to names.
        """
        one_of(*study.PERIODS).or_none().check("period", period)
        fitted = self._fitted()
        corpus, shares = self._documents_and_shares(X, fitted)
        names = topic_labels(fitted.learned, labels)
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
        labels: Labels = None,
    ) -> Table:
        """Estimates how each topic's share of the training documents varies with their metadata.

        This is a linear regression of each topic's share on the terms of a formula. It needs the
        extra `formula`. See docs/how-to/studies.md for its use, and docs/methods/effects.md for the
        method.

        Args:
            formula: The terms in R's notation, such as `"party + bs(year, df=5)"`. Its names are
                columns of the corpus's metadata or of `data`.
            data: More columns, which replace any of the same name. Give a dict, or a table of
                pandas, Polars, Arrow or fastembed, with a row for each document. For passages it
                may instead have a row for each document that was split.
            cluster: The unit whose documents are not independent of each other, such as the author.
                Give a column's name or a value for each document, or None if all are independent.
                The default groups passages by the document that they were split from.
            level: The confidence level of the intervals.
            topics: The topics to test, by number or name, as in `[3, 7]`; or a dict of topics whose
                shares are added up, as in `{"war": [3, 7]}`. By default all are tested.
            labels: Names for the topics, as a list with one for each, or a dict from topic numbers
                to names.

        Returns:
            A `Table` with a row for each `topic` and `term`. `estimate` is the effect on the share,
            so 0.02 is two percentage points, and its confidence interval runs from `low` to `high`.
            `p` is the two-sided p-value against no effect. `p_adjusted` corrects it for testing the
            term on all the topics in the table (Benjamini-Hochberg).
        """
        learned = self._for_effects(self._fitted())
        return effects_table(
            learned, formula, data, cluster, level, Outcomes.of(learned, topics, labels)
        )

    def plot_effects(self, effects: Table, term: str | None = None, *, ax: Any = None) -> Any:
        """Draws one term's effect on each topic as a dot with an interval, and returns the axes.

        A dot is filled if its adjusted p-value is below 0.05. Of more than 50 topics, the 50 with
        the largest effects are shown. This needs the extra `plot`.

        Args:
            effects: The table that `effects` returned.
            term: The term to draw. Leave it out if there is only one besides the intercept and
                curves.
            ax: The matplotlib axes to draw on. By default, new ones are made.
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
        labels: Labels = None,
        ax: Any = None,
    ) -> Any:
        """Draws topics' mean shares over time or by group, with intervals, and returns the axes.

        Numbers and dates give a smooth curve with a band, and categories give a point for each
        group. This needs the extras `plot` and `formula`.

        Args:
            by: The name of a column of metadata, or a value for each document.
            topics: The topics to draw or to merge, as for `effects`. By default, the five largest.
            df: The degrees of freedom of the curve. With more, it can bend more.
            cluster: The unit whose documents are not independent of each other, as for `effects`.
            level: The confidence level of the intervals.
            labels: Names for the topics, as a list with one for each, or a dict from topic numbers
                to names.
            ax: The matplotlib axes to draw on. By default, new ones are made.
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
        labels: Labels = None,
    ) -> Report:
        """Builds a web page on which to read, search and name the topics.

        The page is one file that works offline, and a notebook shows it inline. It holds parts of
        the training documents, so read docs/how-to/report.md before you share it.

        Args:
            path: The file to write the page to, if any.
            texts: The original wording to quote, instead of the kept tokens. Give a text for each
                training document, or the texts that those were split or selected from, or the path
                of the file that the corpus was read from.
            labels: Names for the topics, as a list with one for each, or a dict from topic numbers
                to names.

        Returns:
            A `Report`, which has the page as `html`, and a method `save(path)`.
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
