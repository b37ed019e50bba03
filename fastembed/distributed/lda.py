"""The driver's part in distributed LDA (Newman et al. 2009)."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..basics.arrays import TopicIds, offsets_of, positions_of
from ..basics.errors import InputError
from ..corpus import Corpus, Vocabulary
from ..corpus.corpus import corpus_of, origin_of
from ..corpus.counts import count_matrix
from ..corpus.encoding import Encoded
from ..corpus.origin import Origin
from ..corpus.vocabulary import counts_of, take_keys, with_counts
from ..models.checkpoint import Checkpoint
from ..runtime.training import train
from ..storage import Contents
from ..topics import LDA
from ..topics.fit import FittedTopics, restore_counts, store_counts
from ..topics.gibbs.job import MAX_TABLE_COUNT, learns_priors_after
from ..topics.gibbs.likelihood import (
    CountStatistics,
    Histogram,
    SufficientStatistics,
    word_statistics,
)
from ..topics.gibbs.seeds import Seeds
from ..topics.gibbs.start import WARM_UP_SWEEPS, warm_up_priors
from ..topics.mixture_model import Sweep
from ..topics.priors import Priors
from ..topics.topics import Topics
from .cluster import WorkerGroup
from .lda_learner import LdaPlan, SweepRequest
from .rounds import Rounds
from .survey import Survey

_FIRST_STREAM = 1000  # those before it belong to the start


class _LdaRounds(Rounds):
    """A round is a sweep. The snapshot is the words' counts and the priors, and so no document."""

    def __init__(self, group: WorkerGroup, survey: Survey, plan: LdaPlan) -> None:
        super().__init__(group, survey, int(counts_of(plan.vocabulary).sum()), 1)
        self.plan, self._priors = plan, plan.priors
        self._shape = len(plan.vocabulary), len(plan.priors.alpha)
        totals = plan.seeds.by_topic(self._shape[1])
        self._seed_statistics = word_statistics(plan.seeds.amounts, totals, self._shape[0])
        self.log_likelihood = 0.0

    def _start(self) -> None:
        self._group.start(self.plan)
        self._priors = self.plan.priors
        statistics = self._exchange(SweepRequest(self._priors, None))
        if self.plan.reached is None:
            priors = warm_up_priors(self._priors, self.tokens_per_epoch, self._shape[0])
            # Stale counts slow the forming of topics the most, and more so with more workers.
            for sweep in range(WARM_UP_SWEEPS * min(3, max(1, len(self._group) - 1))):
                self._group.round(SweepRequest(priors, sweep))
        self.log_likelihood = statistics.log_likelihood(self._priors) / self.tokens_per_epoch

    def _run(self, number: int) -> int:
        statistics = self._exchange(SweepRequest(self._priors, _FIRST_STREAM + number))
        if self.plan.settings.learn_priors and learns_priors_after(number):
            self._priors = statistics.better_priors(self._priors)
        self.log_likelihood = statistics.log_likelihood(self._priors) / self.tokens_per_epoch
        return self._n_sampled

    def _exchange(self, order: SweepRequest) -> SufficientStatistics:
        trained, merged = self._group.round(order)
        self._n_sampled = sum(n_tokens for n_tokens, _ in trained)
        cells, totals = (
            Histogram.joined([cells for cells, _ in merged]),
            np.sum([t for _, t in merged], axis=0),
        )
        return SufficientStatistics(
            CountStatistics.joined([evidence for _, evidence in trained]),
            CountStatistics(cells, Histogram.of(totals), self._shape[0]),
            self._seed_statistics,
        )

    def _snapshot(self) -> None:
        from scipy import sparse

        words = np.argsort(np.arange(self._shape[0]) % len(self._group), kind="stable")
        counts = sparse.vstack(self._group.ask("shard"), format="csr")[np.argsort(words)]
        self.plan = replace(self.plan, reached=counts, priors=self._priors)

    def finish(self, epoch: int) -> float:
        return -self.log_likelihood

    def documents(self) -> list[tuple[Corpus, TopicIds]]:
        """Each worker's. If their topics had to be drawn again, the snapshot follows them."""

        def fetch() -> list[tuple[Corpus, TopicIds]]:
            documents = self._group.ask("documents")
            self._snapshot()
            return documents

        return self._surviving(fetch)

    def store(self, contents: Contents) -> None:
        self.keep()
        store_counts(contents, "word_counts", self.plan.reached)
        self.plan.priors.store(contents)
        contents.values["rounds"] = self._kept

    def restore(self, contents: Contents) -> None:
        self._resume_at(contents.values["rounds"])
        counts = restore_counts(contents, "word_counts", self._shape, np.int32)
        expected = counts_of(self.plan.vocabulary) + self.plan.seeds.by_word(self._shape[0])
        # The samplers' lists are sized by these sums.
        if not (counts.has_canonical_format and np.array_equal(counts.sum(axis=1).A1, expected)):
            raise InputError("its counts are not those of the corpus")
        priors = Priors.from_contents(contents, self._shape[1])
        self.plan = replace(self.plan, reached=counts.copy(), priors=priors)


def fit_lda(
    model: LDA,
    group: WorkerGroup,
    survey: Survey,
    open_checkpoint: Callable[[dict[str, int]], Checkpoint | None],
    gather: bool,
) -> None:
    found, rules = survey.vocabulary, group.rules
    words = model._word_filter(rules).choose(found, survey.n_documents, lambda: survey.frequencies)
    vocabulary = take_keys(found, words)
    seeds = Seeds.of(model.seed_words, model.seed_weight, vocabulary)
    if 3 * (counts_of(vocabulary) + seeds.by_word(len(words))).max() > MAX_TABLE_COUNT:
        raise InputError(
            f"a word may occur {MAX_TABLE_COUNT // 3:,} times; use stop_words or max_df"
        )
    n_tokens = int(counts_of(vocabulary).sum())
    squares = survey.squared_lengths * (n_tokens / survey.n_tokens) ** 2
    settings = model._settings(n_tokens // len(group), squares / n_tokens, range(0), group.threads)
    plan = LdaPlan(vocabulary, seeds, settings, model._first_priors(), len(group))
    rounds = _LdaRounds(group, survey, plan)
    history = train(
        rounds,
        range(model.iterations),
        threads=1,
        progress=model.progress,
        label=model._KIND,
        checkpoint=open_checkpoint({}),
    )
    if gather:
        corpus, assignments = _joined(rounds.documents(), vocabulary, group.shares[0].step)
    else:
        rounds.keep()
        corpus, assignments = _no_documents(vocabulary, Origin("text", rules))
    if rounds.log_likelihood:  # it has changed if a worker died after the last sweep
        history[-1] = replace(history[-1], loss=-rounds.log_likelihood)

    topics = Topics(rounds.plan.reached.astype(np.float32), rounds.plan.priors)
    counts = _document_counts(corpus, assignments, model.n_topics)
    model._adopt(
        FittedTopics(topics, corpus, counts, None, True, None if gather else counts_of(vocabulary))
    )
    model._assignments, model.history_ = assignments, list(map(Sweep._of, history))
    model.sampler_, model.partitions_ = settings.sampler, settings.partitions
    model._note_fit(rules)


def _no_documents(vocabulary: Vocabulary, origin: Origin) -> tuple[Corpus, TopicIds]:
    unused = with_counts(vocabulary, np.zeros(len(vocabulary), np.int64))
    encoded = Encoded(np.zeros(0, np.int32), np.zeros(1, np.int64), unused)
    return corpus_of(encoded, origin), np.zeros(0, np.uint16)


def _joined(
    shares: list[tuple[Corpus, TopicIds]], vocabulary: Vocabulary, step: int
) -> tuple[Corpus, TopicIds]:
    """In the order of the files, where documents were dealt in turn if `step` is above 1."""
    corpora = [corpus for corpus, _ in shares]
    lengths = np.concatenate([np.diff(corpus.offsets) for corpus in corpora])
    turns = np.concatenate([np.arange(len(corpus)) * (step > 1) for corpus in corpora])
    order = np.argsort(turns, kind="stable")
    places = positions_of(offsets_of(lengths)[order], lengths[order])
    tokens = np.concatenate([corpus.tokens for corpus in corpora])[places]
    ids = [id for corpus in corpora for id in corpus.ids or ()]
    origin = replace(
        origin_of(max(corpora, key=len)), ids=tuple(ids[i] for i in order) if ids else None
    )
    corpus = corpus_of(Encoded(tokens, offsets_of(lengths[order]), vocabulary), origin)
    return corpus, np.concatenate([topics for _, topics in shares])[places]


def _document_counts(corpus: Corpus, assignments: TopicIds, n_topics: int) -> Any:
    topics = Vocabulary(range(n_topics))
    return count_matrix(Encoded(assignments.astype(np.int32), corpus.offsets, topics), np.float32)
