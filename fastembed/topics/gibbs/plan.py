"""What a back end needs in order to sample LDA's topics, and what the model keeps of that."""

from dataclasses import dataclass, replace

import numpy as np

from ...basics.arrays import TopicIds
from ...basics.errors import InputError
from ...corpus import Vocabulary
from ...corpus.corpus import encoded_of
from ...corpus.vocabulary import counts_of
from ...runtime.random import random_stream
from ...runtime.threads import Workers
from ...storage import Contents
from ...training.history import Epoch
from ...training.loop import train
from ...training.plan import Plan, Threads
from ..fitted import FittedTopics
from ..priors import Priors
from ..topics import Topics
from .job import GibbsJob
from .label_priors import has_few_choices
from .run import START_STREAM, Sample, resumed_start
from .seeds import Seeds
from .settings import Settings, choose_partitions, choose_sampler
from .start import WARM_UP_SWEEPS, random_topics

_MOST_DENSE_COUNTS = 2**28


@dataclass(frozen=True, kw_only=True, eq=False)
class FittedGibbs(FittedTopics):
    assignments: TopicIds
    sampler: str
    partitions: int

    is_sampled = True

    def store(self, contents: Contents) -> None:
        super().store(contents)
        contents.tensors["assignments"] = self.assignments
        contents.values.update(sampler=self.sampler, partitions=self.partitions)

    def with_priors(self, priors: Priors) -> "FittedGibbs":
        return replace(self, topics=Topics(self.topics.word_counts, priors))

    @classmethod
    def from_contents(cls, contents: Contents) -> "FittedGibbs":
        fit = FittedTopics.from_contents(contents)
        if encoded_of(fit.corpus).weights is not None:
            raise InputError("its tokens have weights, but LDA takes whole counts")
        return cls(
            **vars(fit),
            assignments=contents.ids("assignments", np.uint16, fit.n_features, fit.corpus.n_tokens),
            sampler=contents.values["sampler"],
            partitions=contents.values["partitions"],
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class GibbsPlan(Plan[FittedGibbs]):
    """A run's result is a `Sample`."""

    known: TopicIds
    """The topics of the first tokens, from an earlier fit. The others start at random."""
    priors: Priors
    seeds: Seeds
    sampler: str
    partitions: int | None
    learn_priors: bool
    average_last: int
    seed: int
    n_columns: int | None
    common_words: Vocabulary | None

    saves_every_epoch = False

    def settings(self, n_tokens: int, threads: int) -> Settings:
        """For a process that samples so many of the tokens."""
        sampler, n_topics = self.sampler, len(self.priors.alpha)
        n_counts = n_topics * (len(self.documents) + len(self.documents.vocabulary))
        if sampler == "auto" and has_few_choices(self.priors) and n_counts <= _MOST_DENSE_COUNTS:
            sampler = "dense"
        elif sampler == "auto":
            sampler = choose_sampler(self.documents.typical_length(), n_topics)
        return Settings(
            sampler=sampler,
            partitions=int(self.partitions or choose_partitions(n_tokens, n_topics, threads)),
            learn_priors=self.learn_priors,
            averaged=self.epochs[-self.average_last :],
            seed=self.seed,
        )

    def on_threads(self, threads: Threads, saved: Contents | None) -> GibbsJob:
        corpus, n_topics = encoded_of(self.documents.corpus), len(self.priors.alpha)
        settings, known = self.settings(len(corpus.tokens), threads.count), self.known
        if saved:  # perhaps on a machine with other CPUs
            settings, known = resumed_start(saved, settings, n_topics, len(corpus.tokens))
        stream = random_stream(self.seed, START_STREAM, self.epochs.start)
        with Workers(min(threads.count, settings.partitions)) as workers:
            start = random_topics(corpus, n_topics, stream, workers)
        self.priors.restrict(start, corpus.offsets)
        self.seeds.assign(corpus.tokens, start)
        start[: len(known)] = known
        job = GibbsJob(corpus, start, self.priors, self.seeds, settings, threads=threads.count)
        del start
        if not len(known):
            with job.warming_up():
                train(job, range(WARM_UP_SWEEPS), progress=threads.progress, label="warm-up")
        return job

    def learned(self, result: Sample) -> FittedGibbs:
        corpus = self.documents.corpus if result.gathered is None else result.gathered
        is_whole = len(corpus) == len(self.documents)
        return FittedGibbs(
            topics=Topics(result.word_counts, result.priors),
            corpus=corpus,
            document_counts=result.document_counts,
            n_columns=self.n_columns,
            word_totals=None if is_whole else counts_of(self.documents.vocabulary),
            assignments=result.assignments,
            sampler=result.settings.sampler,
            partitions=result.settings.partitions,
            common_words=self.common_words,
        )

    def records(self, history: list[Epoch], result: Sample) -> list[Epoch]:
        if result.log_likelihood is None:
            return history
        return [*history[:-1], replace(history[-1], loss=-result.log_likelihood)]
