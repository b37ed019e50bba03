"""A run of the Gibbs sampler on threads."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...basics.arrays import TopicIds
from ...corpus.encoding import Encoded
from ...corpus.vocabulary import counts_of
from ...runtime.random import random_stream
from ...runtime.threads import Workers
from ...storage import Contents
from ...training.run import Job, Stage
from ..polya import CountStatistics, word_statistics
from ..priors import Priors
from .chain import Chain
from .count_tables import SparseCounts
from .likelihood import JointTerms
from .run import MASS_STREAM, SIDES, SWEEP_STREAM, GibbsRun, Sample
from .schedule import Schedule
from .seeds import Seeds
from .settings import Settings
from .word_parts import WordParts


class GibbsJob(GibbsRun, Job):
    def __init__(
        self,
        corpus: Encoded,
        assignments: TopicIds,
        priors: Priors,
        seeds: Seeds,
        settings: Settings,
        threads: int = 1,
    ) -> None:
        self.threads, self._groups = min(threads, settings.partitions), priors.groups
        n_topics, frequencies = len(priors.alpha), counts_of(corpus.vocabulary)
        with Workers(self.threads) as workers:
            self._chain = Chain(
                corpus,
                assignments,
                n_topics,
                parts=WordParts.of(frequencies, settings.partitions),
                most_counts=frequencies + seeds.by_word(len(frequencies)),
                n_document_parts=settings.partitions,
                is_sparse=settings.sampler == "sparse",
                workers=workers,
            )
        if len(seeds.words):
            self._chain.add_word_counts(seeds.to_csr(len(frequencies), n_topics))
        self._schedule = Schedule(self._chain.layout, range(settings.partitions), with_shared=True)
        self._joint_terms = JointTerms(self._chain.parts)
        super().__init__(corpus, priors, seeds, settings)

    def stages(self, epoch: int) -> Iterator[Stage]:
        chain, priors, seed = self._chain, self._priors, self._settings.seed
        totals = chain.totals()
        stream = random_stream(seed, MASS_STREAM, epoch)
        masses = chain.parts.draw_masses(totals, priors.eta, stream)
        kernel = chain.kernel(masses, priors)
        sweep = self._schedule.sweep(kernel, random_stream(seed, SWEEP_STREAM, epoch))
        yield self._schedule.tasks(sweep, self.threads)
        joint = self._joint_terms.gain(totals, chain.totals(), priors.eta)
        self._log_likelihood += sweep.gain() + joint

    def store(self, contents: Contents) -> None:
        super().store(contents)
        with Workers(self.threads) as workers:
            for name, table in self._lists():  # the order within a list decides later draws
                contents.tensors[name] = table.pack(workers).topics

    def restore(self, contents: Contents) -> None:
        for name, table in self._lists():
            # Any order is valid, so the `.order` of older checkpoints' lists is ignored.
            if name in contents.tensors:
                table.reorder(contents.ids(name, np.uint16, self._n_topics))
        super().restore(contents)

    def result(self, epoch: int, *, is_last: bool) -> Sample:
        """At the last, each table goes as soon as it has been read, to keep the peak low."""
        counts, layout = self._counts(), self._chain.layout
        if is_last:
            del self._chain
        with Workers(self.threads) as workers:
            assignments = layout.restore(workers)
        del layout
        return self._sample(epoch, assignments, counts)

    def _lists(self) -> list[tuple[str, SparseCounts]]:
        """The sparse tables, with their names in a checkpoint."""
        tables = zip(SIDES, (self._chain.documents, self._chain.words), strict=True)
        return [(f"{side}.lists", t) for side, t in tables if isinstance(t, SparseCounts)]

    def _assignments(self) -> TopicIds:
        with Workers(self.threads) as workers:
            return self._chain.layout.restore(workers)

    def _counts(self) -> Iterator[Any]:
        """Packs both tables now, and converts each when it is asked for."""
        with Workers(self.threads) as workers:
            packed = self._chain.documents.pack(workers), self._chain.pack_words(workers)
        sides = zip(packed, [None, self._chain.parts.rows], strict=True)
        return (table.to_csr(self._n_topics, rows) for table, rows in sides)

    def _count_statistics(self) -> tuple[CountStatistics, CountStatistics]:
        with Workers(self.threads) as workers:
            documents = self._chain.document_statistics(workers, self._groups)
            counts = self._chain.pack_words(workers).counts
        return documents, word_statistics(counts, self._chain.totals().sum(axis=0), self._n_words)
