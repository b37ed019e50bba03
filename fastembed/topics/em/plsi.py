"""Probabilistic latent semantic indexing (Hofmann 1999)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._native.em import LEAST_WEIGHT
from ...basics.arrays import Floats
from ...basics.options import option
from ...corpus.corpus import encoded_of
from ...corpus.counts import count_matrix, count_rows, without_empty_columns
from ...corpus.encoding import Encoded
from ...runtime.random import random_stream
from ...storage import Contents
from ...training.documents import Documents
from ...training.plan import Plan, Threads
from ..fitted import FittedTopics
from ..mixture_model import MixtureModel, Sweep
from ..polya import MIN_PRIOR
from ..priors import Priors
from ..topic_model import ITERATIONS
from ..topics import Topics
from ..training_words import require_rank, unnamed_columns
from .expectation import Factor, Factors, to_sparse
from .plsi_job import PlsiJob


@dataclass(frozen=True, kw_only=True, eq=False)
class PlsiPlan(Plan[FittedTopics]):
    """A run's result is the counts of documents and of words by topics."""

    n_topics: int
    seed: int
    n_columns: int | None

    saves_every_epoch = False

    def on_threads(self, threads: Threads, saved: Contents | None) -> PlsiJob:
        matrix = count_matrix(encoded_of(self.documents.corpus), np.float32)
        return PlsiJob(Factors.of(matrix, self.n_topics), random_stream(self.seed), threads.count)

    def learned(self, result: tuple[Floats, Floats]) -> FittedTopics:
        documents, words = map(to_sparse, result)
        # The least priors give an empty document equal shares, and change nothing else visibly.
        topics = Topics(words, Priors(np.full(self.n_topics, MIN_PRIOR), MIN_PRIOR))
        return FittedTopics(topics, self.documents.corpus, documents, self.n_columns)


@dataclass(kw_only=True, eq=False, repr=False)
class PLSI(MixtureModel[FittedTopics]):
    """Probabilistic latent semantic indexing, a quick topic model with no priors to set.

    It finds the topics of highest likelihood by expectation-maximisation. A sparse matrix may hold
    fractional weights as well as counts. The result is the same on any number of threads. See
    docs/how-to/topic-models.md.

    >>> plsi = PLSI(n_topics=2).fit(["tea cake tea", "bolt nut bolt"])
    >>> [word for word, _ in plsi.top_words(int(plsi.transform(["nut"]).argmax()), topn=2)]
    ['bolt', 'nut']
    """

    iterations: int = option(100, ITERATIONS, "The number of passes over the corpus.")

    _KIND = "plsi"
    _RECORD = Sweep

    @property
    def log_likelihood_(self) -> float:
        """The log-probability of the training words given their documents, per token. Each record
        of `history_` has it for one pass, as `log_likelihood`.
        """
        return -self.history_[-1].loss

    def _infer(self, topics: Topics, documents: Encoded) -> Floats:
        """By folding-in."""
        shares = topics.empty_shares(len(documents.offsets) - 1)

        def fold_in(run: slice) -> None:
            counts = _folded_in(count_rows(documents, run), topics).toarray() + topics.priors.alpha
            shares[run] = counts / counts.sum(axis=1, keepdims=True)

        topics.map_runs(fold_in, documents, self._given_threads())
        return shares

    def _prepare(self, documents: Documents) -> PlsiPlan:
        kept = self._word_filter(documents.rules).reduce(documents)
        require_rank(kept.corpus, self.n_topics)
        return PlsiPlan(
            documents=kept,
            epochs=range(self.iterations),
            n_topics=int(self.n_topics),
            seed=int(self.seed),
            n_columns=unnamed_columns(documents.corpus),
        )

    def _smoothed(self, topics: Topics) -> Topics:
        """Unsmoothed, a single word in a topic that never had it could decide the score."""
        return Topics(topics.word_counts, Priors.default(topics.n_topics))

    def _restore(self, contents: Contents) -> FittedTopics:
        return FittedTopics.from_contents(contents)


def _folded_in(matrix: Any, topics: Topics) -> Any:
    """Documents' sparse counts by topics."""
    present, matrix = without_empty_columns(matrix)
    documents, words = Factor(matrix, topics.n_topics), Factor(matrix.T.tocsr(), topics.n_topics)
    probabilities = topics.of_words(present)
    words.weights[:] = (probabilities / probabilities.max(axis=1, keepdims=True)).clip(LEAST_WEIGHT)
    documents.kernel(words).fit_documents(0, matrix.shape[0], False, np.zeros(topics.n_topics))
    return to_sparse(documents.counts)
