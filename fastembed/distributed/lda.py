"""The driver's part in distributed LDA (Newman et al. 2009)."""

from dataclasses import replace

import numpy as np

from ..basics.arrays import TopicIds, offsets_of, positions_of
from ..basics.errors import InputError
from ..corpus import Corpus, Vocabulary
from ..corpus.corpus import corpus_of, origin_of
from ..corpus.counts import count_matrix
from ..corpus.encoding import Encoded
from ..corpus.vocabulary import counts_of
from ..storage import Contents
from ..topics.fitted import restore_counts, store_counts
from ..topics.gibbs.job import MAX_TABLE_COUNT, Sample, learns_priors_after
from ..topics.gibbs.likelihood import (
    CountStatistics,
    Histogram,
    SufficientStatistics,
    word_statistics,
)
from ..topics.gibbs.plan import GibbsPlan
from ..topics.gibbs.start import WARM_UP_SWEEPS, warm_up_priors
from ..topics.priors import Priors
from .cluster import WorkerGroup
from .lda_learner import LdaStart, SweepRequest
from .rounds import Rounds
from .survey import Survey

_FIRST_STREAM = 1000  # those before it belong to the start


class LdaRounds(Rounds):
    """A round is a sweep. The snapshot is the words' counts and the priors, and so no document."""

    def __init__(self, group: WorkerGroup, survey: Survey, plan: GibbsPlan, gather: bool) -> None:
        vocabulary, seeds = plan.documents.vocabulary, plan.seeds
        self._shape = n_words, n_topics = len(vocabulary), len(plan.priors.alpha)
        self._word_totals = counts_of(vocabulary) + seeds.by_word(n_words)
        if 3 * self._word_totals.max() > MAX_TABLE_COUNT:
            raise InputError(
                f"on a cluster, a word may occur at most {MAX_TABLE_COUNT // 3:,} times; leave "
                "out the commonest with stop_words or max_df"
            )
        n_tokens = int(counts_of(vocabulary).sum())
        super().__init__(group, survey, n_tokens, 1)
        settings = plan.settings(n_tokens // len(group), group.threads)
        self._latest = LdaStart(vocabulary, seeds, settings, plan.priors, len(group))
        self._priors, self._gather = plan.priors, gather
        self._seed_statistics = word_statistics(seeds.amounts, seeds.by_topic(n_topics), n_words)
        self._log_likelihood: float | None = None

    def _start(self) -> None:
        self._group.start(self._latest)
        self._priors = self._latest.priors
        statistics = self._exchange(SweepRequest(self._priors, None))
        if self._latest.reached is None:
            priors = warm_up_priors(self._priors, self.tokens_per_epoch, self._shape[0])
            # Stale counts slow the forming of topics the most, and more so with more workers.
            for sweep in range(WARM_UP_SWEEPS * min(3, max(1, len(self._group) - 1))):
                self._group.round(SweepRequest(priors, sweep))
        self._log_likelihood = statistics.log_likelihood(self._priors) / self.tokens_per_epoch

    def _run(self, number: int) -> int:
        statistics = self._exchange(SweepRequest(self._priors, _FIRST_STREAM + number))
        if self._latest.settings.learn_priors and learns_priors_after(number):
            self._priors = statistics.better_priors(self._priors)
        self._log_likelihood = statistics.log_likelihood(self._priors) / self.tokens_per_epoch
        return self._n_sampled

    def _exchange(self, request: SweepRequest) -> SufficientStatistics:
        trained, merged = self._group.round(request)
        self._n_sampled = sum(n_tokens for n_tokens, _ in trained)
        cells = Histogram.joined([cells for cells, _ in merged])
        totals = np.sum([totals for _, totals in merged], axis=0)
        return SufficientStatistics(
            CountStatistics.joined([documents for _, documents in trained]),
            CountStatistics(cells, Histogram.of(totals), self._shape[0]),
            self._seed_statistics,
        )

    def _snapshot(self) -> None:
        from scipy import sparse

        words = np.argsort(np.arange(self._shape[0]) % len(self._group), kind="stable")
        counts = sparse.vstack(self._group.ask("shard"), format="csr")[np.argsort(words)]
        self._latest = replace(self._latest, reached=counts, priors=self._priors)

    def _loss(self, epoch: int) -> float:
        assert self._log_likelihood is not None
        return -self._log_likelihood

    def store(self, contents: Contents) -> None:
        super().store(contents)
        store_counts(contents, "word_counts", self._latest.reached)
        self._latest.priors.store(contents)

    def restore(self, contents: Contents) -> None:
        super().restore(contents)
        counts = restore_counts(contents, "word_counts", self._shape, np.int32)
        # The samplers' lists are sized by these sums.
        sums_agree = np.array_equal(counts.sum(axis=1).A1, self._word_totals)
        if not (counts.has_canonical_format and sums_agree):
            raise InputError("its word counts do not add up to those of the corpus")
        priors = Priors.from_contents(contents, self._shape[1])
        self._latest = replace(self._latest, reached=counts.copy(), priors=priors)

    def result(self, epoch: int, *, is_last: bool) -> Sample:
        self.keep()
        corpus, assignments, offsets = None, np.zeros(0, np.uint16), np.zeros(1, np.int64)
        if self._gather:
            shares, step = self._surviving(self._fetch_documents), self._group.shares[0].step
            corpus, assignments = _joined(shares, self._latest.vocabulary, step)
            offsets = corpus.offsets
        topics = Encoded(assignments.astype(np.int32), offsets, Vocabulary(range(self._shape[1])))
        return Sample(
            assignments,
            count_matrix(topics, np.float32),
            self._latest.reached.astype(np.float32),
            self._latest.priors,
            self._latest.settings,
            gathered=corpus,
            log_likelihood=self._log_likelihood,
        )

    def _fetch_documents(self) -> list[tuple[Corpus, TopicIds]]:
        """Each worker's. If their topics had to be drawn again, the snapshot follows them."""
        documents = self._group.ask("documents")
        self._snapshot()
        return documents


def _joined(
    shares: list[tuple[Corpus, TopicIds]], vocabulary: Vocabulary, step: int
) -> tuple[Corpus, TopicIds]:
    """In the order of the files, whose documents the workers took in turn if `step` is above 1."""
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
