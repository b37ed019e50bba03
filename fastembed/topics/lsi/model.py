"""Latent semantic indexing (Deerwester et al. 1990)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...basics.arrays import Doubles, Floats, read_only
from ...basics.errors import InputError
from ...basics.options import one_of, option
from ...corpus import Key, Source
from ...corpus.corpus import restore_corpus
from ...corpus.vocabulary import keys_at
from ...models.scikit_learn import follows_set_output
from ...runtime.machine import require_memory
from ...storage import Contents
from ...training.documents import Documents
from ..given import given_topics
from ..topic_model import TopicModel, check_query
from ..training_words import require_rank, unnamed_columns
from .plan import LsiPlan
from .space import FittedSpace, Space


@dataclass(kw_only=True, eq=False, repr=False)
class LSI(TopicModel[FittedSpace]):
    """Latent semantic indexing: a truncated singular value decomposition of tf-idf weights.

    LSI is quick, and gives good features for a classifier. Its topics are axes, with positive and
    negative weights, and are seldom as readable as those of `LDA`. It has no probabilities, and so
    no perplexity, tables or report.

    `history_` has one record, whose `loss` is the share of the squared weights that the topics
    leave unexplained. See docs/how-to/topic-models.md.

    >>> lsi = LSI(n_topics=2).fit(["tea cake tea", "tea cake", "bolt nut bolt"])
    >>> [word for word, _ in lsi.top_words(1, topn=2)], lsi.transform(["nut"]).shape
    (['bolt', 'nut'], (1, 2))
    """

    weighting: str = option(
        "tfidf",
        one_of("tfidf", "none"),
        "How counts are weighted. `tfidf` weights them as scikit-learn's tf-idf does. `none` "
        "takes them as they are, which suits a matrix that is already weighted.",
    )

    _KIND = "lsi"

    @property
    def topic_word_(self) -> Floats:
        """The right singular vectors, as a float32 array of topics by words. The columns follow
        `vocabulary_`. Each topic's weight of largest size is positive.
        """
        return read_only(self._fitted().learned.space.axes.T)

    @property
    def doc_topic_(self) -> Floats:
        """The training documents' coordinates, as a float32 array of documents by topics."""
        return read_only(self._fitted().learned.coordinates)

    @property
    def singular_values_(self) -> Doubles:
        """The singular value of each topic, as a float64 array in falling order."""
        return read_only(self._fitted().learned.space.singular_values)

    @follows_set_output
    def transform(self, X: Source) -> Floats:
        """Returns new documents' coordinates, as a float32 array of documents by topics.

        Coordinates may be negative. A document with no known word gets zeros.
        """
        fitted = self._fitted()
        documents = self._read_matched(X, fitted).known()
        return fitted.learned.space.project(documents, self._given_threads())

    def top_words(self, topic: int, topn: int = 10) -> list[tuple[Key, float]]:
        """Returns the `topn` words at a topic's positive end, as (word, weight) pairs."""
        learned = self._fitted().learned
        check_query(learned, topic, topn)
        words = learned.top_word_ids(topic, topn)
        weights = learned.space.axes[words, topic].tolist()
        return list(zip(keys_at(learned.vocabulary, words), weights, strict=True))

    def top_documents(self, topic: int, topn: int = 10) -> list[tuple[int, float]]:
        """Returns the `topn` training documents at a topic's positive end.

        Each is a pair of its position in the training corpus and its coordinate.
        """
        learned = self._fitted().learned
        check_query(learned, topic, topn)
        coordinates = learned.coordinates[:, topic]
        best = np.argsort(-coordinates, kind="stable")[:topn]
        return list(zip(best.tolist(), coordinates[best].tolist(), strict=True))

    def set_topics(self, axes: Any, vocabulary: Iterable[Key], singular_values: Any) -> "LSI":
        """Makes this a fitted model of axes that were found elsewhere, and returns it.

        The model must have `weighting="none"`, so weight your documents before `transform`.

        Args:
            axes: The right singular vectors, as an array of topics by words.
            vocabulary: The word of each column.
            singular_values: The singular value of each topic.
        """
        self._check_options()
        if self.weighting != "none":
            raise InputError(
                "set_topics needs LSI(weighting='none'), since given axes come without idf "
                "weights; weight the documents yourself before transform"
            )
        axes, corpus = given_topics(axes, vocabulary, self.n_topics, are_counts=False)
        values = np.array(singular_values, np.float64)
        if values.shape != (self.n_topics,):
            raise InputError(f"singular_values must be {self.n_topics} numbers, one for each topic")
        coordinates = np.zeros((0, self.n_topics), np.float32)
        self._set_learned(FittedSpace(Space(axes, values, None), coordinates, corpus, None))
        return self

    def _prepare(self, documents: Documents) -> LsiPlan:
        kept = self._word_filter(documents.rules).reduce(documents)
        require_rank(kept.corpus, self.n_topics)
        require_memory(
            32 * int(self.n_topics) * (len(kept) + len(kept.vocabulary)),
            f"the singular vectors of {self.n_topics:,} topics",
            "use fewer topics",
        )
        return LsiPlan(
            documents=kept,
            epochs=range(1),
            n_tokens=kept.corpus.n_tokens,
            n_topics=int(self.n_topics),
            has_idf=self.weighting == "tfidf",
            seed=self.seed,
            n_columns=unnamed_columns(documents.corpus),
        )

    def _restore(self, contents: Contents) -> FittedSpace:
        corpus, has_idf = restore_corpus(contents), self.weighting == "tfidf"
        return FittedSpace(
            Space.from_contents(contents, len(corpus.vocabulary), self.n_topics, has_idf),
            contents.tensor("coordinates", np.float32, len(corpus), self.n_topics),
            corpus,
            contents.values["n_columns"],
        )
