"""A mixture of multinomials for texts too short to mix topics (Yin and Wang 2014)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...basics.arrays import Array, Doubles
from ...basics.errors import InputError
from ...basics.options import option, with_default
from ...corpus import Key
from ...corpus.corpus import encoded_of
from ...corpus.counts import count_matrix
from ...storage import Contents
from ...training.documents import Documents
from ...training.plan import Plan, Threads
from ..dirichlet_model import DirichletModel
from ..fitted import FittedTopics
from ..gibbs.chain import MAX_TABLE_COUNT
from ..mixture_model import Sweep, ranked_words
from ..priors import Priors
from ..topic_model import ITERATIONS
from ..topics import Topics
from ..training_words import unnamed_columns
from .fitted import FittedClusters
from .job import Annealing, ClusterJob


@dataclass(frozen=True, kw_only=True, eq=False)
class ClusterPlan(Plan[FittedClusters]):
    priors: Priors
    seed: int
    n_columns: int | None

    saves_every_epoch = False

    def on_threads(self, threads: Threads, saved: Contents | None) -> ClusterJob:
        matrix = count_matrix(encoded_of(self.documents.corpus), np.int32)
        annealing = Annealing(len(self.epochs), self.documents.typical_length())
        return ClusterJob(matrix, self.priors, annealing, self.seed)

    def learned(self, result: tuple[Any, Any]) -> FittedClusters:
        document_counts, word_counts = result
        topics, corpus = Topics(word_counts, self.priors), self.documents.corpus
        return FittedClusters.of(FittedTopics(topics, corpus, document_counts, self.n_columns))


@dataclass(kw_only=True, eq=False, repr=False)
class ShortTextTopics(DirichletModel[FittedClusters]):
    """A topic model that gives each text one topic, as suits tweets, titles and queries.

    This is a Dirichlet mixture of multinomials, also known as GSDMM. A row of `doc_topic_` or
    `transform` holds the probability that the text has each topic, and not shares of the text. For
    texts of more than a few dozen words, use `LDA`.

    Training uses one thread. See docs/how-to/structure.md.

    >>> model = ShortTextTopics(n_topics=2).fit(["tea cake tea", "bolt nut bolt"] * 10)
    >>> [word for word, _ in model.top_words(int(model.transform(["nut"]).argmax()), topn=2)]
    ['bolt', 'nut']
    """

    n_topics: int = with_default(
        DirichletModel,
        "n_topics",
        20,
        help="The most topics to use. A topic that no text needs stays empty.",
    )
    alpha: float | Sequence[float] | Doubles | None = with_default(
        DirichletModel,
        "alpha",
        None,
        help="The Dirichlet prior of each topic's share of the texts. By default it is 0.1, or 10 "
        "divided by the number of topics if that is less.",
    )
    iterations: int = option(
        500,
        ITERATIONS,
        "The number of sweeps over the texts. The results are averaged over the last fifth of "
        "them.",
    )
    eta: float = with_default(
        DirichletModel,
        "eta",
        0.07,
        help="The Dirichlet prior of each word in a topic. A lower value keeps more topics in "
        "use, and a higher one fewer.",
    )

    _KIND = "short-text-topics"
    _RECORD = Sweep
    _TAKES_WEIGHTS = False

    def top_words(
        self, topic: int, topn: int = 10, *, relevance: float = 1.0
    ) -> list[tuple[Key, float]]:
        """Returns a topic's top words as (word, probability) pairs, the best first.

        The arguments are as for `LDA.top_words`. Only words that the topic has are returned, so an
        empty topic gives an empty list.
        """
        learned = self._fitted().learned
        words = ranked_words(learned, learned.topics, topic, topn, relevance)
        return words[: learned.topics.n_words_in(topic)]

    def _are_in_use(self, learned: FittedClusters) -> Array:
        return learned.topics.have_words

    def _prepare(self, documents: Documents) -> ClusterPlan:
        kept = self._word_filter(documents.rules).reduce(documents)
        if max(len(kept), kept.corpus.n_tokens) > MAX_TABLE_COUNT:
            raise InputError(f"ShortTextTopics takes at most {MAX_TABLE_COUNT:,} tokens or texts")
        return ClusterPlan(
            documents=kept,
            epochs=range(self.iterations),
            priors=self._first_priors(),
            seed=int(self.seed),
            n_columns=unnamed_columns(documents.corpus),
        )

    def _restore(self, contents: Contents) -> FittedClusters:
        return FittedClusters.of(FittedTopics.from_contents(contents))
