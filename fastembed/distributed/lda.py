"""The driver's part in distributed LDA: the masses, the priors and the likelihood."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..basics.arrays import Longs, TopicIds, offsets_of, positions_of
from ..basics.errors import InputError
from ..corpus import Corpus, Vocabulary
from ..corpus.corpus import corpus_of, origin_of
from ..corpus.counts import count_matrix
from ..corpus.encoding import Encoded
from ..corpus.metadata import NO_METADATA
from ..corpus.vocabulary import counts_of
from ..runtime.random import random_stream
from ..storage import Contents
from ..topics.fitted import restore_counts, store_counts
from ..topics.gibbs.chain import MAX_TABLE_COUNT
from ..topics.gibbs.count_tables import Packed
from ..topics.gibbs.likelihood import JointTerms, SufficientStatistics
from ..topics.gibbs.plan import GibbsPlan
from ..topics.gibbs.run import Sample
from ..topics.gibbs.settings import learns_priors_after
from ..topics.gibbs.start import WARM_UP_SWEEPS, warm_up_priors
from ..topics.gibbs.word_parts import WordParts
from ..topics.polya import CountStatistics, Histogram, word_statistics
from ..topics.priors import Priors
from .cluster import WorkerGroup
from .lda_learner import LdaStart, SweepRequest
from .rounds import Rounds
from .survey import Survey

_SWEEP_STREAM, _WARM_UP_STREAM = range(2)

# While topics are drawn again, a table holds the snapshot's counts as well as the tokens'.
_MAX_WORD_COUNT = MAX_TABLE_COUNT // 2


class LdaRounds(Rounds):
    """A round is a sweep. The snapshot is the words' counts and the priors, and so no document."""

    _LEAST_ROUNDS_APART = 10  # running so few again costs less than drawing the topics again

    def __init__(self, group: WorkerGroup, survey: Survey, plan: GibbsPlan, gather: bool) -> None:
        vocabulary, seeds = plan.documents.vocabulary, plan.seeds
        self._shape = n_words, n_topics = len(vocabulary), len(plan.priors.alpha)
        frequencies = counts_of(vocabulary)
        self._word_totals = frequencies + seeds.by_word(n_words)
        if self._word_totals.max() > _MAX_WORD_COUNT:
            raise InputError(
                f"on a cluster, a word may occur at most {_MAX_WORD_COUNT:,} times; leave "
                "out the commonest with stop_words or max_df"
            )
        super().__init__(group, survey, int(frequencies.sum()), 1)
        self._settings = plan.settings(self.tokens_per_epoch // len(group), group.threads)
        self._parts = WordParts.of(frequencies, len(group) * self._settings.partitions)
        self._joint_terms = JointTerms(self._parts)
        self._latest = LdaStart(vocabulary, self._parts, seeds, self._settings, plan.priors)
        self._gather = gather
        self._seed_statistics = word_statistics(seeds.amounts, seeds.by_topic(n_topics), n_words)

    def _start(self) -> None:
        self._group.start(replace(self._latest, threads=self._group.threads))
        self._go_round(None)
        if self._latest.reached is None:
            self._warm_up()
        self._use_priors(self._latest.priors, self._statistics())

    def _warm_up(self) -> None:
        priors = warm_up_priors(self._latest.priors, self.tokens_per_epoch, self._shape[0])
        for number in range(WARM_UP_SWEEPS):
            self._sweep(priors, random_stream(self._settings.seed, _WARM_UP_STREAM, number))

    def _run(self, number: int) -> int:
        stream = random_stream(self._settings.seed, _SWEEP_STREAM, number)
        self._log_likelihood += self._sweep(self._priors, stream)
        if self._settings.learn_priors and learns_priors_after(number):
            statistics = self._statistics()
            self._use_priors(statistics.better_priors(self._priors), statistics)
        return self._n_sampled

    def _sweep(self, priors: Priors, stream: int) -> float:
        """Returns its gain in log-likelihood."""
        before = self._totals
        masses = self._parts.draw_masses(before, priors.eta, stream)
        gain = self._go_round(SweepRequest(priors, masses, stream))
        return gain + self._joint_terms.gain(before, self._totals, priors.eta)

    def _go_round(self, request: SweepRequest | None) -> float:
        """Returns the blocks' gains."""
        totals, gains, n_tokens = zip(*self._group.ring(request), strict=True)
        self._totals: Longs = np.sum(totals, axis=0)
        self._n_sampled: int = sum(n_tokens)
        return float(sum(gains))

    def _shared_words(self) -> Packed:
        return Packed.of_dense(self._totals[len(self._parts) :])

    def _statistics(self) -> SufficientStatistics:
        documents, shards = zip(*self._group.ask("statistics"), strict=True)
        cells = Histogram.joined([*shards, Histogram.of(self._shared_words().counts)])
        words = CountStatistics(cells, Histogram.of(self._totals.sum(axis=0)), self._shape[0])
        return SufficientStatistics(CountStatistics.joined(documents), words, self._seed_statistics)

    def _use_priors(self, priors: Priors, statistics: SufficientStatistics) -> None:
        """Works the likelihood out in full. From here on the sweeps report its changes."""
        self._priors, self._log_likelihood = priors, statistics.log_likelihood(priors)

    def _snapshot(self) -> None:
        counts = Packed.joined([*self._group.ask("shard"), self._shared_words()])
        self._latest = replace(self._latest, reached=counts, priors=self._priors)

    def _word_counts(self) -> Any:
        """The snapshot's, as a CSR matrix."""
        assert self._latest.reached is not None
        return self._latest.reached.to_csr(self._shape[1], self._parts.rows)

    def _loss(self, epoch: int) -> float:
        return -self._log_likelihood / self.tokens_per_epoch

    def store(self, contents: Contents) -> None:
        super().store(contents)
        store_counts(contents, "word_counts", self._word_counts())
        self._latest.priors.store(contents)

    def restore(self, contents: Contents) -> None:
        super().restore(contents)
        counts = restore_counts(contents, "word_counts", self._shape, np.int32)
        # The samplers' lists are sized by these sums.
        sums_agree = np.array_equal(counts.sum(axis=1).A1, self._word_totals)
        if not (counts.has_canonical_format and sums_agree):
            raise InputError("its word counts do not add up to those of the corpus")
        priors = Priors.from_contents(contents, self._shape[1])
        by_row = Packed.of(counts[np.argsort(self._parts.rows)])
        self._latest = replace(self._latest, reached=by_row, priors=priors)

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
            self._word_counts().astype(np.float32),
            self._latest.priors,
            self._settings,
            gathered=corpus,
            log_likelihood=-self._loss(epoch) if self._is_started else None,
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
    metadata, n_documents = NO_METADATA, 0
    for corpus in corpora:
        metadata = metadata.followed_by(origin_of(corpus).own_metadata, n_documents, len(corpus))
        n_documents += len(corpus)
    origin = replace(
        origin_of(max(corpora, key=len)),
        ids=tuple(ids[i] for i in order) if ids else None,
        own_metadata=metadata.take(order),
    )
    corpus = corpus_of(Encoded(tokens, offsets_of(lengths[order]), vocabulary), origin)
    return corpus, np.concatenate([topics for _, topics in shares])[places]
