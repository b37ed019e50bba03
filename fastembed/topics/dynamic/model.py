"""LDA whose topics keep their identity while their words drift (after Blei and Lafferty 2006)."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ...basics.arrays import Floats, checksum
from ...basics.errors import InputError, warn
from ...basics.options import SWITCH, integer, option, real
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
from ..topics import Topics
from ..training_words import unnamed_columns
from .fitted import FittedDynamic, TopicsInTime
from .plan import DynamicPlan
from .smoothing import BACKOFF
from .timeline import Timeline, times_of

Times = str | Iterable[Any] | None


@dataclass(kw_only=True, eq=False, repr=False)
class DynamicLDA(DirichletModel[FittedDynamic]):
    """Follows each topic's words through time, the same on every run (docs/how-to/structure.md).

    Attributes:
        vocabulary_: the words that were kept, with their counts.
        history_: a record for each sweep, with `log_likelihood`, `tokens` and `seconds`.
        half_life_, backoff_: what the latest fit used or learned.

    >>> texts, years = ["horse road", "car road"], [1850, 1950]
    >>> lda = DynamicLDA(n_topics=1).fit(texts, times=years)
    >>> [word for word, _ in lda.top_words(0, topn=2, time=1950)]
    ['road', 'car']
    """

    iterations: int = option(500, integer(1, 10**9), "sweeps over the corpus")
    half_life: float | None = option(
        None,
        real(0, above=True).or_none(),
        "the time over which a word's weight in a topic halves; by default a 20th of the span",
    )
    backoff: float = option(
        0.01, BACKOFF, "the weight that every other time keeps, however far away"
    )
    learn_priors: bool = option(True, SWITCH, "fit an alpha for each topic, eta and backoff")

    _KIND = "dynamic-lda"
    _RECORD = Sweep
    _TAKES_WEIGHTS = False

    @property
    def half_life_(self) -> float:
        return self._fitted().learned.timeline.half_life

    @property
    def backoff_(self) -> float:
        return self._fitted().learned.backoff

    def fit(self, X: Source, y: object = None, *, times: Times = None) -> "DynamicLDA":
        """`times` names a column of metadata, or has a number or a date for each document."""
        self._fit(X, times=times)
        return self

    @follows_set_output
    def fit_transform(self, X: Source, y: object = None, *, times: Times = None) -> Floats:
        """Fits the documents and transforms them, reading them only once."""
        with training_lock(self):
            self._fit(X, times=times)
            return self.transform(self._fitted().learned.corpus)

    @follows_set_output
    def transform(self, X: Source, *, times: Times = None) -> Floats:
        """p(topic | document and time). By default, times are in the column that `fit` used."""
        return self._infer(*self._topics_and_documents(X, self._fitted(), times))

    def score(self, X: Source, y: object = None, *, times: Times = None) -> float:
        """The log-likelihood per token of held-out documents, given their times."""
        return self._score(X, times)

    def perplexity(self, X: Source, *, times: Times = None) -> float:
        """exp(-score(X)); lower is better."""
        return math.exp(-self._score(X, times))

    def top_words(
        self, topic: int, topn: int = 10, *, relevance: float = 1.0, time: Any = None
    ) -> list[tuple[Key, float]]:
        """A topic's words with their probabilities at that time, or over all times."""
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
