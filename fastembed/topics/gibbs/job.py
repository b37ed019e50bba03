"""A run of the Gibbs sampler on threads."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..._native.gibbs import GibbsKernel
from ...basics.arrays import Longs, TopicIds, padded_vector, padded_width, slices
from ...basics.errors import InputError
from ...basics.options import integer, one_of
from ...corpus import Corpus
from ...corpus.encoding import Encoded
from ...corpus.spool import unload
from ...corpus.vocabulary import counts_of
from ...runtime.machine import current_isa, require_memory
from ...runtime.random import random_stream
from ...runtime.threads import Task
from ...storage import Contents
from ...training.run import Job
from ..fitted import restore_counts, store_counts
from ..priors import Priors
from .count_tables import DenseCounts, Packed, SparseCounts
from .layout import Layout, Partition, tokens_by_step
from .likelihood import (
    CountStatistics,
    SufficientStatistics,
    document_statistics,
    totals_term,
    word_statistics,
)
from .seeds import Seeds
from .start import warm_up_priors

MAX_PARTITIONS, MAX_TABLE_COUNT = 1024, 2**31 - 1
BURN_IN, PRIOR_INTERVAL = 20, 10
START_STREAM, _SWEEP_STREAM, _WARM_UP_STREAM = 0, 1, 2

_SIDES = ("documents", "words")
_RANGE_COST = 2**27  # tokens times topics in one native call
_MIN_BLOCK_TOKENS, _TASK_COST_TOKENS = 2**14, 2**11


@dataclass(frozen=True)
class Settings:
    sampler: str
    partitions: int
    learn_priors: bool
    averaged: range
    """The sweeps whose counts the result is the mean of."""
    seed: int


@dataclass(frozen=True, eq=False)
class Sample:
    """What a run of the sampler has found."""

    assignments: TopicIds
    document_counts: Any
    word_counts: Any
    """Both by topics, as CSR matrices of float32. The words' counts include the seeds'."""
    priors: Priors
    settings: Settings
    gathered: Corpus | None = None
    """The documents, if they were brought from elsewhere."""
    log_likelihood: float | None = None
    """Per token, if topics may have been drawn again since the last sweep."""


def choose_sampler(typical_length: float, n_topics: int) -> str:
    """The dense sampler pays for every topic, and the sparse one more for each in a document."""
    return "dense" if n_topics <= min(512, 32 + 8 * math.sqrt(typical_length)) else "sparse"


def choose_isa(sampler: str) -> str:
    """The sparse sampler is mostly scalar work on short lists, which the widest vectors slow."""
    isa = current_isa()
    return "avx2" if (sampler, isa) == ("sparse", "avx512") else isa


def choose_partitions(n_tokens: int, threads: int) -> int:
    """One for each thread, unless blocks would be too small to be worth a round."""
    # Python starts a round's P tasks one by one, so the more there are, the longer each must be.
    most = min((n_tokens / _MIN_BLOCK_TOKENS) ** (1 / 2), (n_tokens / _TASK_COST_TOKENS) ** (1 / 3))
    return max(1, min(threads, MAX_PARTITIONS, int(most)))


def learns_priors_after(sweep: int) -> bool:
    return sweep + 1 >= BURN_IN and (sweep + 1) % PRIOR_INTERVAL == 0


def resumed_start(
    saved: Contents, settings: Settings, n_topics: int, n_tokens: int
) -> tuple[Settings, TopicIds]:
    """The settings and assignments to make the job with that will restore a checkpoint."""
    sampler, partitions = saved.values.get("sampler"), saved.values.get("partitions", 0)
    one_of("dense", "sparse").check("the checkpoint's sampler", sampler)
    integer(1, MAX_PARTITIONS).check("the checkpoint's partitions", partitions)
    assignments = saved.ids("assignments", np.uint16, n_topics, n_tokens)
    return replace(settings, sampler=str(sampler), partitions=partitions), assignments


class GibbsJob(Job):
    def __init__(
        self,
        corpus: Encoded,
        assignments: TopicIds,
        priors: Priors,
        seeds: Seeds,
        settings: Settings,
        foreign: Longs | int = 0,
        threads: int = 1,
    ) -> None:
        """There is room for `foreign` tokens of each word, which `add_word_counts` brings."""
        self.tokens_per_epoch, self.priors = len(assignments), priors
        self._settings, self.threads = settings, min(threads, settings.partitions)
        self._n_topics, self._n_words = len(priors.alpha), len(corpus.vocabulary)
        self._lengths, frequencies = np.diff(corpus.offsets), counts_of(corpus.vocabulary)
        self._most_counts = frequencies + seeds.by_word(self._n_words) + foreign
        self._require_room(self._most_counts)
        self._documents = Partition.of(self._lengths, settings.partitions)
        self._words = Partition.of(frequencies, settings.partitions)
        by_word = settings.sampler == "sparse"
        self._layout = Layout(corpus, self._documents, self._words, by_word)
        self._others, self._assignments = self._layout.arrange(assignments)
        count = self._count_sparse if by_word else self._count_dense
        self._document_counts, self._word_counts = count(corpus, assignments, seeds)
        self._totals = seeds.by_topic(self._n_topics)
        self._seed_statistics = word_statistics(seeds.amounts, self._totals, self._n_words)
        for span in slices(len(assignments), 2**18):
            self._totals += np.bincount(assignments[span], minlength=self._n_topics)
        unload(corpus.tokens)
        self._sums: list[Any] = [0, 0]
        self._use_priors(priors, self._statistics())

    @contextmanager
    def warming_up(self) -> Iterator[None]:
        """Sweeps in this block are part of the start: their priors are looser, and none is kept."""
        priors, settings = self.priors, self._settings
        seed = random_stream(settings.seed, _WARM_UP_STREAM)
        self._settings = replace(settings, learn_priors=False, averaged=range(0), seed=seed)
        self.bind_kernel(warm_up_priors(priors, self.tokens_per_epoch, self._n_words))
        yield
        self._settings = settings
        self._use_priors(priors, self._statistics())

    def stages(self, epoch: int) -> Iterator[Iterable[Task]]:
        stream = random_stream(self._settings.seed, _SWEEP_STREAM, epoch)
        eta_sum = self.priors.eta * self._n_words
        self._log_likelihood -= totals_term(self._totals, eta_sum)
        for number in range(self._layout.n_parts):
            blocks = self._layout.round(number)
            totals = [self._totals.copy() for _ in blocks]
            gains: list[float] = []
            yield [self._sample(*work, stream, gains) for work in zip(blocks, totals, strict=True)]
            self._totals += sum(own - self._totals for own in totals)
            self._log_likelihood += math.fsum(gains)  # exact, so the threads' order does not matter
        self._log_likelihood += totals_term(self._totals, eta_sum)

    def _sample(self, block: slice, totals: Longs, stream: int, gains: list[float]) -> Task:
        own = totals.copy()  # allocated on this thread, so in no cache line of another's
        for span in slices(block.stop - block.start, _RANGE_COST // padded_width(self._n_topics)):
            begin, end = block.start + span.start, block.start + span.stop
            gains.append(self._kernel.sample(begin, end, stream, own))
            yield end - begin
        totals[:] = own

    def finish(self, epoch: int) -> float:
        if self._settings.learn_priors and learns_priors_after(epoch):
            statistics = self._statistics()
            self._use_priors(statistics.better_priors(self.priors), statistics)
        if epoch in self._settings.averaged[:-1]:
            self._sums = self._sums_with([table.pack() for table in self._tables()])
        return -self._log_likelihood / self.tokens_per_epoch

    def store(self, contents: Contents) -> None:
        settings = self._settings
        contents.values.update(sampler=settings.sampler, partitions=settings.partitions)
        contents.values["log_likelihood"] = self._log_likelihood
        contents.tensors["assignments"] = self.assignments()
        self.priors.store(contents)
        for side, table, total in zip(_SIDES, self._tables(), self._sums, strict=True):
            if isinstance(table, SparseCounts):  # the order within a list decides later draws
                contents.tensors[f"{side}.order"] = table.pack().topics
            if not isinstance(total, int):
                store_counts(contents, f"{side}.sums", total)

    def restore(self, contents: Contents) -> None:
        """Into a job that was made from `resumed_start`."""
        for number, (side, table) in enumerate(zip(_SIDES, self._tables(), strict=True)):
            if isinstance(table, SparseCounts):
                table.reorder(contents.ids(f"{side}.order", np.int32, self._n_topics))
            if f"{side}.sums.counts" in contents.tensors:
                shape = (len(self._lengths), self._n_words)[number], self._n_topics
                self._sums[number] = restore_counts(contents, f"{side}.sums", shape, np.float64)
        self.bind_kernel(Priors.from_contents(contents, self._n_topics))
        self._log_likelihood = float(contents.values["log_likelihood"])

    def assignments(self) -> TopicIds:
        return self._layout.restore(self._assignments)

    def result(self, epoch: int, *, is_last: bool) -> Sample:
        """At the last, each table goes as soon as it has been read, to keep the peak low."""
        if is_last:
            del self._kernel, self._others
        packed = [table.pack() for table in self._tables()]
        if is_last:
            del self._document_counts, self._word_counts
        assignments, averaged = self.assignments(), self._settings.averaged
        if is_last:
            del self._assignments
        sums = self._sums if epoch in averaged[:-1] else self._sums_with(packed)
        n_sweeps = max(1, epoch + 1 - averaged.start)
        documents, words = ((total / n_sweeps).astype(np.float32) for total in sums)
        return Sample(assignments, documents, words, self.priors, self._settings)

    def _tables(self) -> tuple[DenseCounts | SparseCounts, ...]:
        return self._document_counts, self._word_counts

    def _sums_with(self, packed: list[Packed]) -> list[Any]:
        sides = zip(self._sums, packed, [self._documents, self._words], strict=True)
        return [
            total + table.to_csr(partition.rows, self._n_topics).astype(np.float64)
            for total, table, partition in sides
        ]

    def word_counts(self) -> Any:
        """Words by topics, in CSR form."""
        return self._word_counts.pack().to_csr(self._words.rows, self._n_topics)

    def add_word_counts(self, changes: Any) -> None:
        """Of tokens that are sampled elsewhere. The running likelihood knows nothing of them."""
        self._word_counts.add_matrix(self._words.rows, changes)
        self._totals += np.bincount(changes.indices, changes.data, self._n_topics).astype(np.int64)

    def document_statistics(self) -> CountStatistics:
        documents = self._document_counts.pack()
        return document_statistics(documents.topics, documents.counts, self._lengths)

    def _statistics(self) -> SufficientStatistics:
        words = word_statistics(self._word_counts.pack().counts, self._totals, self._n_words)
        return SufficientStatistics(self.document_statistics(), words, self._seed_statistics)

    def _use_priors(self, priors: Priors, statistics: SufficientStatistics) -> None:
        """Works the likelihood out in full. From here on the kernels report its changes."""
        self._log_likelihood = statistics.log_likelihood(priors)
        self.bind_kernel(priors)

    def bind_kernel(self, priors: Priors) -> None:
        self.priors = priors
        self._kernel = GibbsKernel(
            isa=choose_isa(self._settings.sampler),
            others=self._others,
            offsets=self._layout.offsets,
            n_owners=self._layout.n_owners,
            assignments=self._assignments,
            documents=self._document_counts.native,
            words=self._word_counts.native,
            alpha=padded_vector(priors.alpha),
            eta=priors.eta,
            eta_sum=priors.eta * self._n_words,
        )

    def _count_dense(
        self, corpus: Encoded, assignments: TopicIds, seeds: Seeds
    ) -> tuple[DenseCounts | SparseCounts, DenseCounts | SparseCounts]:
        documents = DenseCounts(len(self._lengths), self._n_topics)
        words = DenseCounts(self._n_words, self._n_topics)
        words.add(self._words.rows[seeds.words], seeds.topics, seeds.amounts)
        for span, document, word in tokens_by_step(corpus):
            documents.add(self._documents.rows[document], assignments[span])
            words.add(self._words.rows[word], assignments[span])
        return documents, words

    def _count_sparse(
        self, corpus: Encoded, assignments: TopicIds, seeds: Seeds
    ) -> tuple[DenseCounts | SparseCounts, DenseCounts | SparseCounts]:
        documents = SparseCounts(self._documents.by_row(self._lengths), self._n_topics)
        documents.add_runs(assignments, corpus.offsets, self._documents.rows)
        words = SparseCounts(self._words.by_row(self._most_counts), self._n_topics)
        words.add(self._words.rows[seeds.words], seeds.topics, seeds.amounts)
        owners = np.tile(np.arange(self._n_words, dtype=np.int32), self._layout.n_parts)
        words.add_runs(self._assignments, self._layout.offsets, owners)
        return documents, words

    def _require_room(self, frequencies: Longs) -> None:
        if (
            max(len(self._lengths), self._lengths.max(initial=0), frequencies.max())
            > MAX_TABLE_COUNT
        ):
            raise InputError(
                f"LDA takes at most {MAX_TABLE_COUNT:,} documents, tokens in a document, and "
                "tokens of one word with its seed_weight"
            )
        sizes = np.concatenate([self._lengths, frequencies])
        if self._settings.sampler == "dense":
            counts, owners = 4 * len(sizes) * padded_width(self._n_topics), len(self._lengths)
        else:
            counts, owners = 8 * int((np.minimum(sizes, self._n_topics) + 16).sum()), self._n_words
        require_memory(
            counts + 10 * self.tokens_per_epoch + 16 * owners * self._settings.partitions,
            f"the {self._settings.sampler} sampler for {self._n_topics:,} topics",
            "use sampler='sparse', fewer partitions or a smaller corpus",
        )
