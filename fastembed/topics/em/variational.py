"""Latent Dirichlet allocation by variational Bayes (Blei et al. 2003; Hoffman et al. 2010)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...basics.errors import NotLearnedError
from ...basics.options import SWITCH, integer, option, real
from ...corpus import Key, Source, Vocabulary
from ...models.fitted import FittedState
from ...storage import Contents
from ...training.documents import Documents, LocalDocuments
from ...training.history import Epoch
from ..dirichlet_model import DirichletModel
from ..given import given_topics, no_documents
from ..topic_model import ITERATIONS
from ..topics import Topics
from ..training_words import require_rank, unnamed_columns
from .expectation import to_sparse
from .variational_jobs import Schedule
from .variational_plans import FittedVariational, VariationalPlan

_STREAM_BATCH_SIZE = 2048
_CALL = "call (fit or partial_fit)"  # which train differently, so a checkpoint tells them apart


class Pass(Epoch):
    """The record of one pass over the corpus, in the `history_` of a `VariationalLDA`."""

    @property
    def bound(self) -> float:
        """The evidence lower bound per token, which is the negative of `loss`."""
        return -self.loss


@dataclass(kw_only=True, eq=False, repr=False)
class VariationalLDA(DirichletModel[FittedVariational]):
    """Latent Dirichlet allocation, fitted by variational Bayes in batch or online.

    Use it for a stream of documents that does not fit into memory, or for a sparse matrix of
    fractional weights. Otherwise `LDA` usually finds better topics. The result is the same on any
    number of threads. See docs/how-to/topic-models.md.

    >>> lda = VariationalLDA(n_topics=2).fit(["tea cake tea", "bolt nut bolt"] * 10)
    >>> [word for word, _ in lda.top_words(int(lda.transform(["nut"]).argmax()), topn=2)]
    ['bolt', 'nut']
    """

    iterations: int = option(20, ITERATIONS, "The number of passes over the corpus.")
    learn_priors: bool = option(
        True, SWITCH, "Learn `alpha` for each topic from the data. `eta` stays as it was given."
    )
    batch_size: int | None = option(
        None,
        integer(1).or_none(),
        "Train online, and update the topics after about this many documents. By default, they are "
        "updated once in each pass over the corpus.",
    )
    learning_offset: float = option(
        10.0,
        real(1),
        "In online training, a higher value makes the first updates smaller. Update number t has "
        "the learning rate `(offset + t) ** -decay`.",
    )
    learning_decay: float = option(
        0.7,
        real(0, 1),
        "In online training, a higher value makes the learning rate fall faster. See "
        "`learning_offset`.",
    )
    total_documents: int | None = option(
        None,
        integer(1, 10**12).or_none(),
        "In online training, the number of documents in the whole stream. By default it is the "
        "number seen so far.",
    )

    _KIND = "variational-lda"
    _RECORD = Pass

    @property
    def bound_(self) -> float:
        """The evidence lower bound (ELBO) per token in the latest pass. Higher is better. Each
        record of `history_` has it for one pass, as `bound`.
        """
        if not (history := self.history_):
            raise NotLearnedError("bound_ comes from training, and these topics were given")
        return -history[-1].loss

    def partial_fit(self, X: Source, y: object = None) -> "VariationalLDA":
        """Makes one online pass over the next part of a stream of documents.

        It starts a new model, or continues a fitted or loaded one. The model keeps only the latest
        part, which `doc_topic_`, the tables and the report then describe.

        `iterations` does not apply, and `batch_size` is 2,048 unless you set it. `y` is ignored.
        """
        self._partial_fit(X, is_stream=True)
        return self

    def set_topics(
        self, counts: Any, vocabulary: Iterable[Key], *, n_documents: int = 0, n_updates: int = 0
    ) -> "VariationalLDA":
        """Makes this a fitted model of topics that were learned elsewhere, and returns it.

        Args:
            counts: The expected count of each word in each topic, without `eta`, as an array of
                topics by words.
            vocabulary: The word of each column.
            n_documents: How many documents the topics were learned from, for `partial_fit`.
            n_updates: How many online updates they have had, which sets the learning rate of
                `partial_fit`.
        """
        self._check_options()
        integer(0).check("n_documents", n_documents)
        integer(0).check("n_updates", n_updates)
        counts, corpus = given_topics(counts, vocabulary, self.n_topics, are_counts=True)
        learned = FittedVariational(
            topics=Topics(to_sparse(counts), self._first_priors()),
            corpus=corpus,
            document_counts=no_documents(self.n_topics),
            n_columns=None,
            word_totals=np.ceil(counts.sum(axis=1, dtype=np.float64)).astype(np.int64),
            n_updates=int(n_updates),
            n_documents=int(n_documents),
            common_words=Vocabulary([]),
        )
        self._set_learned(learned)
        return self

    def _prepare(self, documents: Documents, is_stream: bool = False) -> VariationalPlan:
        words = self._word_filter(documents.rules)
        kept = words.reduce(documents)
        require_rank(kept.corpus, self.n_topics)
        return VariationalPlan(
            documents=kept,
            epochs=range(1 if is_stream else self.iterations),
            inputs={_CALL: int(is_stream)},
            priors=self._first_priors(),
            schedule=self._schedule() if is_stream or self.batch_size else None,
            learn_priors=bool(self.learn_priors),
            seed=int(self.seed),
            n_columns=unnamed_columns(documents.corpus),
            common_words=words.too_common(documents),
        )

    def _prepare_more(
        self, X: Source, earlier: FittedState[FittedVariational], is_stream: bool
    ) -> VariationalPlan | None:
        learned, priors = earlier.learned, self._next_priors(earlier)
        words = self._next_word_filter(earlier, learned.common_words, learned.n_documents)
        added = LocalDocuments(self._read_any_words(X, earlier), earlier.rules)
        kept = words.grow(learned.vocabulary, added)
        if not len(kept):
            return None
        return VariationalPlan(
            documents=LocalDocuments(kept, earlier.rules),
            epochs=range(len(earlier.history), len(earlier.history) + 1),
            inputs={_CALL: 1},
            priors=priors,
            schedule=self._schedule(),
            learn_priors=bool(self.learn_priors),
            seed=int(self.seed),
            n_columns=learned.n_columns,
            common_words=words.too_common_after(learned.vocabulary, added),
            earlier=learned,
        )

    def _schedule(self) -> Schedule:
        return Schedule(
            batch_size=int(self.batch_size or _STREAM_BATCH_SIZE),
            offset=float(self.learning_offset),
            decay=float(self.learning_decay),
            total_documents=self.total_documents,
            learn_priors=bool(self.learn_priors),
            seed=int(self.seed),
        )

    def _restore(self, contents: Contents) -> FittedVariational:
        return FittedVariational.from_contents(contents)
