"""Latent Dirichlet allocation by variational Bayes (Blei et al. 2003; Hoffman et al. 2010)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...basics.arrays import Floats
from ...basics.errors import InputError
from ...basics.options import SWITCH, integer, option, real
from ...corpus import Corpus, Source
from ...corpus.corpus import encoded_of
from ...corpus.counts import count_matrix
from ...corpus.tokenizers import TextRules
from ...corpus.vocabulary import counts_of
from ...runtime.random import random_stream
from ...runtime.training import Epoch, Job, train
from ...storage import Contents
from ..dirichlet_model import DirichletModel
from ..fit import FittedTopics
from ..topics import Topics
from ..training_words import require_rank, unnamed_columns, with_counts_of_both
from .expectation import Factors, require_room, to_sparse
from .plsi_job import PlsiJob
from .variational_jobs import (
    SAMPLE_STREAM,
    START_STREAM,
    BatchJob,
    DocumentsJob,
    OnlineJob,
    OnlineState,
    Schedule,
)

_STREAM_BATCH_SIZE = 2048
_WARM_UP_PASSES, _WARM_UP_PER_PASS = 60, 10
_WARM_UP_DOCUMENTS = 200  # for each topic, when online


class Pass(Epoch):
    """The record of one pass of variational Bayes."""

    @property
    def bound(self) -> float:
        """The evidence lower bound per token."""
        return -self.loss


@dataclass(kw_only=True, eq=False, repr=False)
class VariationalLDA(DirichletModel):
    """Finds topics by variational Bayes, in batch or on a stream (docs/topic-models.md).

    Attributes:
        vocabulary_: the words that were kept, with their counts.
        history_: a record for each pass, with `bound`, `tokens` and `seconds`.

    >>> lda = VariationalLDA(n_topics=2).fit(["tea cake tea", "bolt nut bolt"] * 10)
    >>> [word for word, _ in lda.top_words(int(lda.transform(["nut"]).argmax()), topn=2)]
    ['bolt', 'nut']
    """

    iterations: int = option(20, integer(1, 10**9), "passes over the corpus")
    learn_priors: bool = option(True, SWITCH, "fit an alpha for each topic")
    batch_size: int | None = option(
        None, integer(1).or_none(), "update online, after this many documents"
    )
    learning_offset: float = option(
        10.0, real(1), "online, update t has the rate (offset+t)^-decay"
    )
    learning_decay: float = option(0.7, real(0, 1), "see learning_offset")
    total_documents: int | None = option(
        None, integer(1, 10**12).or_none(), "in the whole stream; by default, those met so far"
    )

    _KIND = "variational-lda"
    _RECORD = Pass

    @property
    def bound_(self) -> float:
        """The evidence lower bound per token, of the latest pass."""
        return -self.history_[-1].loss

    def partial_fit(self, X: Source, y: object = None) -> "VariationalLDA":
        """Makes one online pass over a part of a stream. Only that latest part is kept."""
        if self.__sklearn_is_fitted__():
            self._check_before_training_on()
            fit, rules = self._fitted(), self._text_rules
            self._require_same_topics()
            known, n_columns, past = self.vocabulary_, fit.n_columns, self.history_
            kept = self._word_filter(rules).grow(known, self._read_new(X))
            if not len(kept):
                return self
            stream = self._resumed(kept)
        else:
            self._check_before_reading()
            corpus, rules = self._read_training(X)
            known, n_columns, past = None, unnamed_columns(corpus), []
            kept, stream = self._word_filter(rules).reduce(corpus), None
            require_rank(kept, self.n_topics)
        self._learn_online(kept, n_columns, stream, past, 1)
        if known:
            totals = counts_of(with_counts_of_both(kept.vocabulary, known))
            self._adopt(replace(self._result, word_totals=totals))
        self._note_fit(rules)
        return self

    def _fit(self, corpus: Corpus, rules: TextRules) -> None:
        kept, n_columns = self._word_filter(rules).reduce(corpus), unnamed_columns(corpus)
        require_rank(kept, self.n_topics)
        if self.batch_size:
            self._learn_online(kept, n_columns, None, [], self.iterations)
            return
        tables = self._warmed_up(
            count_matrix(encoded_of(kept), np.float32),
            min(_WARM_UP_PASSES, _WARM_UP_PER_PASS * (int(self.iterations) + 1)),
        )
        job = BatchJob(tables, self._first_priors(), bool(self.learn_priors))
        history = self._run(job, range(self.iterations), self._KIND)
        stream = OnlineState(tables.words.counts, job.priors, int(self.iterations), len(kept))
        self._conclude(stream, kept, tables.documents.counts, n_columns, history)

    def _learn_online(
        self,
        kept: Corpus,
        n_columns: int | None,
        stream: OnlineState | None,
        past: Sequence[Epoch],
        n_passes: int,
    ) -> None:
        matrix = count_matrix(encoded_of(kept), np.float32)
        stream = stream or self._started(matrix)
        schedule = Schedule(
            batch_size=int(self.batch_size or _STREAM_BATCH_SIZE),
            offset=float(self.learning_offset),
            decay=float(self.learning_decay),
            total_documents=self.total_documents,
            learn_priors=bool(self.learn_priors),
            seed=int(self.seed),
        )
        passes = range(len(past), len(past) + n_passes)
        history = self._run(OnlineJob(matrix, stream, schedule), passes, self._KIND)
        self._run(documents := DocumentsJob(matrix, stream), range(1), None)
        self._conclude(stream, kept, documents.counts, n_columns, [*past, *history])

    def _warmed_up(self, matrix: Any, n_passes: int) -> Factors:
        """Under a small prior, a word stays where chance put it. Under pLSI it can move."""
        tables = Factors.of(matrix, self.n_topics)
        # Smoothing keeps rare words mobile. Beyond a share of the mean count it would kill topics.
        smoothing = 0.3 * min(1, float(tables.words.lengths.mean()) / self.n_topics)
        job = PlsiJob(tables, random_stream(self.seed, START_STREAM), smoothing)
        self._run(job, range(n_passes), "warm-up")
        return tables

    def _started(self, matrix: Any) -> OnlineState:
        filled = np.flatnonzero(np.diff(matrix.indptr))
        generator = np.random.default_rng(random_stream(self.seed, SAMPLE_STREAM))
        sample = generator.permutation(filled)[: _WARM_UP_DOCUMENTS * int(self.n_topics)]
        counts = self._warmed_up(matrix[sample], _WARM_UP_PASSES).words.counts.copy()
        counts *= (self.total_documents or len(filled)) / len(sample)
        return OnlineState(counts, self._first_priors(), 0, matrix.shape[0])

    def _resumed(self, added: Corpus) -> OnlineState:
        topics = self._fitted().topics
        require_room(len(added.vocabulary), self.n_topics)
        counts = np.zeros((len(added.vocabulary), self.n_topics), np.float32)
        topics.word_counts.toarray(out=counts[: len(self.vocabulary_)])
        return OnlineState(counts, topics.priors, self._n_updates, self._n_documents + len(added))

    def _run(self, job: Job, passes: range, label: str | None) -> list[Epoch]:
        progress = self.progress if label else False
        epochs = train(job, passes, threads=self._n_threads(), progress=progress, label=label or "")
        return list(map(Pass._of, epochs))

    def _conclude(
        self,
        stream: OnlineState,
        kept: Corpus,
        document_counts: Floats,
        n_columns: int | None,
        history: Sequence[Epoch],
    ) -> None:
        topics = Topics(to_sparse(stream.word_counts), stream.priors)
        self._adopt(FittedTopics(topics, kept, to_sparse(document_counts), n_columns))
        self._n_updates, self._n_documents = int(stream.n_updates), stream.n_documents
        self.history_ = list(history)

    def _store(self, contents: Contents) -> None:
        self._fitted().store(contents)
        contents.values.update(n_updates=self._n_updates, n_documents=self._n_documents)

    def _restore(self, contents: Contents) -> None:
        self._adopt(FittedTopics.from_contents(contents))
        self._n_updates, self._n_documents = (
            int(contents.values[name]) for name in ("n_updates", "n_documents")
        )
        if min(self._n_updates, self._n_documents) < 0:
            raise InputError("its place in the stream is negative")
