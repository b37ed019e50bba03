"""Probabilistic latent semantic indexing (Hofmann 1999)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._native.em import LEAST_WEIGHT
from ...basics.arrays import Floats
from ...basics.options import integer, option
from ...corpus import Corpus, Source
from ...corpus.corpus import encoded_of
from ...corpus.counts import count_matrix, count_rows, without_empty_columns
from ...corpus.selection import document_runs
from ...corpus.tokenizers import TextRules
from ...runtime.random import random_stream
from ...runtime.threads import Workers
from ...runtime.training import train
from ...storage import Contents
from ..fit import FittedTopics
from ..mixture_model import MixtureModel, Sweep
from ..priors import MIN_PRIOR, Priors
from ..topics import Topics
from ..training_words import require_rank, unnamed_columns
from .expectation import Factor, Factors, to_sparse
from .plsi_job import PlsiJob


@dataclass(kw_only=True, eq=False, repr=False)
class PLSI(MixtureModel):
    """Finds the topics of highest likelihood, without priors (docs/topic-models.md).

    Attributes:
        vocabulary_: the words that were kept, with their counts.
        history_: a record for each pass, with `log_likelihood`, `tokens` and `seconds`.

    >>> plsi = PLSI(n_topics=2).fit(["tea cake tea", "bolt nut bolt"])
    >>> [word for word, _ in plsi.top_words(int(plsi.transform(["nut"]).argmax()), topn=2)]
    ['bolt', 'nut']
    """

    iterations: int = option(100, integer(1, 10**9), "passes over the corpus")

    _KIND = "plsi"
    _RECORD = Sweep

    @property
    def log_likelihood_(self) -> float:
        """log p(word | document) per token of the training documents."""
        return -self.history_[-1].loss

    def transform(self, X: Source) -> Floats:
        """p(topic | document), by folding-in. A document with no known word gets equal shares."""
        documents, topics = self._known_words(self._read_new(X)), self._fitted().topics
        shares = topics.empty_shares(len(documents.offsets) - 1)

        def fold_in(run: slice) -> None:
            shares[run] = topics.shares_of(_folded_in(count_rows(documents, run), topics))

        with Workers(self._n_threads()) as workers:
            workers.each(fold_in, document_runs(documents.offsets, topics.run_tokens))
        return shares

    def _fit(self, corpus: Corpus, rules: TextRules) -> None:
        kept = self._word_filter(rules).reduce(corpus)
        require_rank(kept, self.n_topics)
        tables = Factors.of(count_matrix(encoded_of(kept), np.float32), self.n_topics)
        epochs = train(
            PlsiJob(tables, random_stream(self.seed)),
            range(self.iterations),
            threads=self._n_threads(),
            progress=self.progress,
            label=self._KIND,
        )
        documents = tables.documents
        documents.weights *= documents.lengths[:, None]  # its counts are a pass ahead
        # The least priors give an empty document equal shares, and change nothing else visibly.
        priors = Priors(np.full(self.n_topics, MIN_PRIOR), MIN_PRIOR)
        topics = Topics(to_sparse(tables.words.counts), priors)
        self._adopt(
            FittedTopics(topics, kept, to_sparse(documents.weights), unnamed_columns(corpus))
        )
        self.history_ = list(map(Sweep._of, epochs))

    def _scored_topics(self) -> Topics:
        """Unsmoothed, a single word in a topic that never had it could decide the score."""
        topics = self._fitted().topics
        return Topics(topics.word_counts, Priors.default(topics.n_topics))

    def _store(self, contents: Contents) -> None:
        self._fitted().store(contents)

    def _restore(self, contents: Contents) -> None:
        self._adopt(FittedTopics.from_contents(contents))


def _folded_in(matrix: Any, topics: Topics) -> Any:
    """Documents' sparse counts by topics."""
    present, matrix = without_empty_columns(matrix)
    documents, words = Factor(matrix, topics.n_topics), Factor(matrix.T.tocsr(), topics.n_topics)
    probabilities = topics.of_words(present)
    words.weights[:] = (probabilities / probabilities.max(axis=1, keepdims=True)).clip(LEAST_WEIGHT)
    documents.kernel(words).fit_documents(0, matrix.shape[0], False, np.zeros(topics.n_topics))
    return to_sparse(documents.counts)
