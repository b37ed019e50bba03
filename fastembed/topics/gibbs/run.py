"""What a run of the Gibbs sampler does between its sweeps: priors, averages and checkpoints."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...basics.arrays import TopicIds
from ...basics.options import integer, one_of
from ...corpus import Corpus
from ...corpus.encoding import Encoded
from ...runtime.random import random_stream
from ...storage import Contents
from ...training.run import Run
from ..fitted import restore_counts, store_counts
from ..polya import CountStatistics, word_statistics
from ..priors import Priors
from .likelihood import SufficientStatistics
from .seeds import Seeds
from .settings import MAX_PARTITIONS, Settings, learns_priors_after
from .start import warm_up_priors

START_STREAM, SWEEP_STREAM, _WARM_UP_STREAM, MASS_STREAM = range(4)

SIDES = ("documents", "words")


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


def resumed_start(
    saved: Contents, settings: Settings, n_topics: int, n_tokens: int
) -> tuple[Settings, TopicIds]:
    """The settings and assignments to make the run with that will restore a checkpoint."""
    sampler, partitions = saved.values.get("sampler"), saved.values.get("partitions", 0)
    one_of("dense", "sparse").check("the checkpoint's sampler", sampler)
    integer(1, MAX_PARTITIONS).check("the checkpoint's partitions", partitions)
    assignments = saved.ids("assignments", np.uint16, n_topics, n_tokens)
    return replace(settings, sampler=str(sampler), partitions=partitions), assignments


class GibbsRun(Run):
    """A subclass holds the chain. Its sweep updates `_log_likelihood`, and ends in `finish`."""

    _priors: Priors
    _log_likelihood: float

    def __init__(self, corpus: Encoded, priors: Priors, seeds: Seeds, settings: Settings) -> None:
        """Call it once the chain can be counted."""
        self.tokens_per_epoch, self._settings = len(corpus.tokens), settings
        self._n_topics, self._n_words = len(priors.alpha), len(corpus.vocabulary)
        self._n_documents = len(corpus.offsets) - 1
        self._seed_statistics = word_statistics(
            seeds.amounts, seeds.by_topic(self._n_topics), self._n_words
        )
        self._sums: list[Any] = [0, 0]
        self._use_priors(priors, self._statistics())

    @abstractmethod
    def _assignments(self) -> TopicIds:
        """In corpus order."""

    @abstractmethod
    def _counts(self) -> Iterable[Any]:
        """Of the documents and then of the words, each by topics, as CSR matrices."""

    @abstractmethod
    def _count_statistics(self) -> tuple[CountStatistics, CountStatistics]:
        """Of the same two sides."""

    @contextmanager
    def warming_up(self) -> Iterator[None]:
        """Sweeps in this block are part of the start: their priors are looser, and none is kept."""
        priors, settings = self._priors, self._settings
        seed = random_stream(settings.seed, _WARM_UP_STREAM)
        self._settings = replace(settings, learn_priors=False, averaged=range(0), seed=seed)
        self._priors = warm_up_priors(priors, self.tokens_per_epoch, self._n_words)
        yield
        self._settings = settings
        self._use_priors(priors, self._statistics())

    def finish(self, epoch: int) -> float:
        if self._settings.learn_priors and learns_priors_after(epoch):
            statistics = self._statistics()
            self._use_priors(statistics.better_priors(self._priors), statistics)
        if epoch in self._settings.averaged[:-1]:
            self._sums = self._sums_with(self._counts())
        return -self._log_likelihood / self.tokens_per_epoch

    def store(self, contents: Contents) -> None:
        settings = self._settings
        contents.values.update(sampler=settings.sampler, partitions=settings.partitions)
        contents.values["log_likelihood"] = self._log_likelihood
        self._priors.store(contents)
        contents.tensors["assignments"] = self._assignments()
        for side, total in zip(SIDES, self._sums, strict=True):
            if not isinstance(total, int):
                store_counts(contents, f"{side}.sums", total)

    def restore(self, contents: Contents) -> None:
        """Into a run that was made from `resumed_start`."""
        for number, side in enumerate(SIDES):
            if f"{side}.sums.counts" in contents.tensors:
                shape = (self._n_documents, self._n_words)[number], self._n_topics
                self._sums[number] = restore_counts(contents, f"{side}.sums", shape, np.float64)
        self._priors = self._priors.restored(contents)
        self._log_likelihood = float(contents.values["log_likelihood"])

    def _sample(self, epoch: int, assignments: TopicIds, counts: Iterable[Any]) -> Sample:
        """The result after a sweep that left these."""
        averaged = self._settings.averaged
        sums = self._sums if epoch in averaged[:-1] else self._sums_with(counts)
        n_sweeps = max(1, epoch + 1 - averaged.start)
        documents, words = ((total / n_sweeps).astype(np.float32) for total in sums)
        return Sample(assignments, documents, words, self._priors, self._settings)

    def _sums_with(self, counts: Iterable[Any]) -> list[Any]:
        sides = zip(self._sums, counts, strict=True)
        return [total + table.astype(np.float64) for total, table in sides]

    def _statistics(self) -> SufficientStatistics:
        return SufficientStatistics(*self._count_statistics(), self._seed_statistics)

    def _use_priors(self, priors: Priors, statistics: SufficientStatistics) -> None:
        self._priors, self._log_likelihood = priors, statistics.log_likelihood(priors)
