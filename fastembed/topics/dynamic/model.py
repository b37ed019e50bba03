"""LDA whose topics keep their identity while their words drift (after Blei and Lafferty 2006)."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ...basics.arrays import Floats, checksum
from ...basics.errors import InputError, warn
from ...basics.options import SWITCH, option, real
from ...corpus import Corpus, Key, Source
from ...corpus.corpus import origin_of
from ...corpus.matching import Matched
from ...corpus.metadata import column_of
from ...models.locks import training_lock
from ...models.scikit_learn import follows_set_output
from ...storage import Contents
from ...training.documents import Documents, LocalDocuments
from ..dirichlet_model import DirichletModel
from ..formula import column_for, with_columns
from ..mixture_model import Sweep, ranked_words
from ..topic_model import ITERATIONS
from ..topics import Topics
from ..training_words import unnamed_columns
from .fitted import FittedDynamic, TopicsInTime
from .plan import DynamicPlan
from .smoothing import BACKOFF
from .timeline import Timeline, times_of

Times = str | Iterable[Any] | None


@dataclass(kw_only=True, eq=False, repr=False)
class DynamicLDA(DirichletModel[FittedDynamic]):
    """LDA in which a topic keeps its identity while its words change over time.

    A topic's words at one time come from its tokens of all times, with more weight on the near
    ones. `top_words(topic, time=...)` gives them. `topic_word_` and `topic_table` describe all
    times together.

    The result is the same on any number of threads. The `log_likelihood` in `history_` cannot be
    compared with that of `LDA`; compare `perplexity` instead. See docs/how-to/structure.md.

    >>> texts, years = ["horse road", "car road"], [1850, 1950]
    >>> lda = DynamicLDA(n_topics=1).fit(texts, times=years)
    >>> [word for word, _ in lda.top_words(0, topn=2, time=1950)]
    ['road', 'car']
    """

    iterations: int = option(
        500,
        ITERATIONS,
        "The number of sweeps over the corpus, after a warm-up of 50 to 150.",
    )
    half_life: float | None = option(
        None,
        real(0, above=True).or_none(),
        "The distance in time at which a token's weight has fallen halfway from 1 to `backoff`; "
        "raise it for steadier topics. It is in the unit of the times, which is years for dates. "
        "By default it is a twentieth of the whole span, but at least half the median gap between "
        "times.",
    )
    backoff: float = option(
        0.01,
        BACKOFF,
        "The weight that a token keeps however far away in time it is. Near 1, the model is plain "
        "LDA. With `learn_priors`, this is only the starting value.",
    )
    learn_priors: bool = option(
        True,
        SWITCH,
        "Learn `alpha` for each topic as LDA does, and choose `eta` and `backoff` every 30 sweeps "
        "by how well they predict documents that are left out.",
    )

    _KIND = "dynamic-lda"
    _RECORD = Sweep
    _TAKES_WEIGHTS = False

    @property
    def half_life_(self) -> float:
        """The half-life that the latest fit used, in the unit of the times."""
        return self._fitted().learned.timeline.half_life

    @property
    def backoff_(self) -> float:
        """The value of `backoff` when training ended. It rises if the topics do not change."""
        return self._fitted().learned.backoff

    def fit(self, X: Source, y: object = None, *, times: Times = None) -> "DynamicLDA":
        """Learns the topics, and their words at each time.

        Args:
            X: The documents.
            y: Ignored.
            times: The name of a column of metadata, or a time for each document. Times are numbers,
                dates, months, quarters or ordered categories. Given as values, they become the
                column `time` of `metadata_`.
        """
        self._fit(X, times=times)
        return self

    @follows_set_output
    def fit_transform(self, X: Source, y: object = None, *, times: Times = None) -> Floats:
        """Fits the model, and returns `transform` of the same documents. See `fit`."""
        with training_lock(self):
            self._fit(X, times=times)
            return self.transform(self._fitted().learned.corpus)

    @follows_set_output
    def transform(self, X: Source, *, times: Times = None) -> Floats:
        """Returns the topic shares of new documents, by the topics' words at their times.

        Args:
            X: The documents.
            times: As for `fit`. By default, they come from the column that `fit` used. If `X` lacks
                it, the model warns, and uses the topics of all times together.
        """
        return self._infer(*self._topics_and_documents(X, self._fitted(), times))

    def score(self, X: Source, y: object = None, *, times: Times = None) -> float:
        """Returns the log-likelihood per token of held-out documents. Higher is better.

        It is computed as `LDA.score` is, but given the documents' `times`, as for `transform`.
        """
        return self._score(X, times)

    def perplexity(self, X: Source, *, times: Times = None) -> float:
        """Returns the perplexity of held-out documents, `exp(-score(X))`. Lower is better."""
        return math.exp(-self._score(X, times))

    def top_words(
        self, topic: int, topn: int = 10, *, relevance: float = 1.0, time: Any = None
    ) -> list[tuple[Key, float]]:
        """Returns a topic's top words as (word, probability) pairs, the best first.

        Args:
            topic: The topic's number, from 0.
            topn: How many words to return.
            relevance: How to rank the words. 1 ranks them by their probability in the topic, and 0
                by how much more the topic uses them than the corpus does. About 0.6 is often the
                easiest to read.
            time: The time to describe, such as 1950. The nearest of the model's times is used. By
                default, all times are taken together.
        """
        learned = self._fitted().learned
        topics = learned.topics
        if time is not None:
            topics = learned.topics_in(learned.slices_of(column_of([time]), "time")[0])
        return ranked_words(learned, topics, topic, topn, relevance)

    def _prepare(self, documents: Documents, times: Times = None) -> DynamicPlan:
        if times is None:
            raise InputError(
                "DynamicLDA needs times=, with the name of a column of metadata, or a number or a "
                "date for each document"
            )
        column = column_for(documents.corpus, times, "times")
        name = times if isinstance(times, str) else _free_name(documents.corpus)
        numbers = times_of(column, name)
        timeline = Timeline.of(numbers, self.half_life, name)
        dated = LocalDocuments(with_columns(documents.corpus, {name: column}), documents.rules)
        return DynamicPlan(
            documents=self._word_filter(documents.rules).reduce(dated),
            epochs=range(self.iterations),
            inputs={"times": checksum([numbers])},
            timeline=timeline,
            slices=timeline.slices_of(numbers),
            column=name,
            priors=self._first_priors(),
            backoff=float(self.backoff),
            learn_priors=bool(self.learn_priors),
            seed=int(self.seed),
            n_columns=unnamed_columns(documents.corpus),
        )

    def _topics_for(self, learned: FittedDynamic, documents: Matched, given: Times) -> Topics:
        corpus = documents.corpus()
        overall, name = learned.topics, given if isinstance(given, str) else learned.column
        if not len(corpus):
            return overall
        if given is None and name not in origin_of(corpus).metadata.columns:
            warn(
                f"the documents have no column {name!r}, so they get the topics of all times "
                "together; pass times=, or keep that column with metadata="
            )
            return overall
        column = column_for(corpus, name if given is None else given, "times")
        slices = learned.slices_of(column, name)
        return TopicsInTime(overall.word_counts, overall.priors, fitted=learned, slices=slices)

    def _restore(self, contents: Contents) -> FittedDynamic:
        return FittedDynamic.from_contents(contents)


def _free_name(corpus: Corpus) -> str:
    name = "time"
    while name in origin_of(corpus).metadata.columns:
        name += "_"
    return name
