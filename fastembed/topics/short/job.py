"""A run of the sampler that gives each document one topic. See csrc/kernels/clusters.h."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._native.clusters import sample_documents
from ...basics.arrays import TopicIds, padded_width, runs_of
from ...basics.sparse import fill_dense, product, transposed
from ...runtime.machine import current_isa, require_memory
from ...runtime.random import random_stream
from ...runtime.threads import Task
from ...storage import Contents
from ...training.run import Job, Stage
from ..fitted import restore_counts, store_counts
from ..polya import CountStatistics, Histogram
from ..priors import Priors

_RUN_COST = 2**24  # of one native call, in words times topics
_FIRST_POWER = 0.3
_USUAL_LENGTH = 10


@dataclass(frozen=True)
class Annealing:
    """The sweeps start hot, so that no document stays where chance put it, and end averaged."""

    n_sweeps: int
    typical_length: float
    """A longer document is surer of its topic, and so needs more heat to move."""

    def power(self, sweep: int) -> float:
        first = _FIRST_POWER * min(1, _USUAL_LENGTH / self.typical_length)
        return float(first ** max(0, 1 - (sweep + 1) / (0.7 * self.n_sweeps)))

    @property
    def averaged(self) -> range:
        return range(self.n_sweeps * 4 // 5, self.n_sweeps)


class ClusterJob(Job):
    threads = 1  # each document's draw depends on all those before it

    def __init__(self, matrix: Any, priors: Priors, annealing: Annealing, seed: int) -> None:
        """`matrix` has the documents' counts of words."""
        n_topics, width = len(priors.alpha), padded_width(len(priors.alpha))
        require_memory(4 * matrix.shape[1] * width, f"{n_topics:,} topics", "use fewer topics")
        self.tokens_per_epoch = int(matrix.sum(dtype=np.int64))
        self._matrix, self._priors, self._annealing, self._seed = matrix, priors, annealing, seed
        self._offsets = matrix.indptr.astype(np.int64)
        self._counts = np.empty((matrix.shape[1], width), np.int32)
        self._sums: Any = 0
        generator = np.random.default_rng(random_stream(seed, 0))
        self._adopt(generator.integers(n_topics, size=matrix.shape[0], dtype=np.uint16))

    def stages(self, epoch: int) -> Iterator[Stage]:
        yield [self._sweep(random_stream(self._seed, 1, epoch), self._annealing.power(epoch))]

    def finish(self, epoch: int) -> float:
        """Of the words and the documents' topics."""
        if epoch in self._annealing.averaged:
            self._sums = self._sums + self._memberships()
        priors, members = self._priors, self._members[: len(self._priors.alpha)]
        cells = Histogram.of_table(self._counts, by_column=False)
        words = CountStatistics(cells, Histogram.of(self._totals), len(self._counts))
        sizes = Histogram.of(members, np.arange(len(members)))
        documents = CountStatistics(sizes, Histogram.of(members.sum(keepdims=True)), 1)
        log_likelihood = words.log_likelihood(priors.eta) + documents.log_likelihood(priors.alpha)
        return -log_likelihood / self.tokens_per_epoch

    def store(self, contents: Contents) -> None:
        contents.tensors["assignments"] = self._topics
        if not isinstance(self._sums, int):
            store_counts(contents, "sums", self._sums)

    def restore(self, contents: Contents) -> None:
        shape = len(self._topics), len(self._priors.alpha)
        self._adopt(contents.ids("assignments", np.uint16, shape[1], shape[0]).copy())
        if "sums.counts" in contents.tensors:
            self._sums = restore_counts(contents, "sums", shape, np.int32).copy()

    def result(self, epoch: int, *, is_last: bool) -> tuple[Any, Any]:
        """The expected counts of documents and of words by topics."""
        n_sweeps = epoch + 1 - self._annealing.averaged.start
        memberships = self._sums / n_sweeps if n_sweeps > 0 else self._memberships()
        words = product(transposed(self._matrix), memberships)
        documents = memberships.multiply(self._matrix.sum(axis=1)).tocsr()
        documents.eliminate_zeros()
        return documents.astype(np.float32), words.astype(np.float32)

    def _sweep(self, stream: int, power: float) -> Task:
        matrix, priors, isa = self._matrix, self._priors, current_isa()
        for run in runs_of(self._offsets, max(1, _RUN_COST // (len(priors.alpha) + 32))):
            sample_documents(
                isa,
                run.start,
                run.stop,
                stream,
                offsets=self._offsets,
                words=matrix.indices,
                amounts=matrix.data,
                topics=self._topics,
                n_topics=len(priors.alpha),
                counts=self._counts,
                totals=self._totals,
                members=self._members,
                alpha=priors.padded[0],
                eta=priors.eta,
                power=power,
            )
            yield int(matrix.data[self._offsets[run.start] : self._offsets[run.stop]].sum())

    def _memberships(self, width: int | None = None) -> Any:
        from scipy import sparse

        size = len(self._topics)
        parts = np.ones(size, np.int32), self._topics.astype(np.int32), np.arange(size + 1)
        return sparse.csr_matrix(parts, (size, width or len(self._priors.alpha)))

    def _adopt(self, topics: TopicIds) -> None:
        self._topics, width = topics, self._counts.shape[1]
        fill_dense(self._counts, product(transposed(self._matrix), self._memberships(width)))
        self._totals = self._counts.sum(axis=0, dtype=np.int32)
        self._members = np.bincount(topics, minlength=width).astype(np.int32)
