"""LDA within a worker: the chain of its own documents, through which the words' counts pass.

The parts of the words are grouped into a shard for each worker. A shard's counts are those of
everyone's tokens, and only the worker that has it samples its words, so no count is ever stale.
The shared words need no counts to be sampled, so each worker keeps those of its own tokens.

Every sweep takes the shards in the same order. Starting with the last sweep's last one would save
a hop, but sampling the same tokens twice in a row slows the chain by more than that.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Floats, Longs, TopicIds
from ..corpus import Corpus, Vocabulary
from ..corpus.corpus import corpus_of, encoded_of, origin_of
from ..corpus.encoding import Encoded
from ..corpus.selection import select_words
from ..corpus.vocabulary import counts_of, find_keys, with_counts
from ..runtime.random import random_stream
from ..runtime.threads import Workers
from ..topics.gibbs.chain import Chain, DrainedPart
from ..topics.gibbs.count_tables import Packed
from ..topics.gibbs.layout import BEGIN, END
from ..topics.gibbs.schedule import Schedule
from ..topics.gibbs.seeds import Seeds
from ..topics.gibbs.settings import Settings
from ..topics.gibbs.start import random_topics
from ..topics.gibbs.word_parts import WordParts
from ..topics.polya import CountStatistics, Histogram
from ..topics.priors import Priors
from ..training.run import Stage
from .worker import worker_stream

_REDRAWING_SWEEPS = 30


@dataclass(frozen=True, eq=False)
class SweepRequest:
    priors: Priors
    masses: Floats
    stream: int


@dataclass(frozen=True, eq=False)
class LdaStart:
    """All that a worker needs besides its documents."""

    vocabulary: Vocabulary
    parts: WordParts
    """As many for each shard as the settings have partitions."""
    seeds: Seeds
    settings: Settings
    priors: Priors
    reached: Packed | None = None
    """The words' counts of an interrupted run, by row. The tokens' topics are drawn from them."""
    threads: int = 1

    def __call__(self, corpus: Corpus, number: int) -> "LdaLearner":
        return LdaLearner(self, corpus, number)


class LdaLearner:
    def __init__(self, start: LdaStart, corpus: Corpus, number: int) -> None:
        self._number, self._shard_size = number, start.settings.partitions
        self._threads = min(start.threads, self._shard_size)
        self._workers = Workers(self._threads)
        kept = _in_words_of(start.vocabulary, corpus)
        self._corpus = corpus_of(kept, origin_of(corpus))

        stream = worker_stream(start.settings.seed, number)
        self._chain = chain = self._random_chain(start, kept, stream)
        if start.reached is not None:
            self._redraw(start.reached, start.priors, stream)
        if number == 0 and len(start.seeds.words):  # the first round takes them to their shards
            chain.add_word_counts(start.seeds.to_csr(len(start.vocabulary), chain.n_topics))

        self._held = number
        self._schedules = [
            Schedule(chain.layout, self._parts_of(shard), with_shared=shard == number)
            for shard in range(len(chain.parts) // self._shard_size)
        ]

    def begin(self, request: SweepRequest | None) -> None:
        """With None nothing is sampled, and each shard only collects the counts of the start."""
        self._request, self._gain, self._n_sampled = request, 0.0, 0

    def stages(self) -> Iterator[Stage]:
        if request := self._request:
            schedule, priors = self._schedules[self._held], request.priors
            kernel = self._chain.kernel(request.masses, priors)
            sweep = schedule.sweep(kernel, random_stream(request.stream, self._number))
            yield schedule.tasks(sweep, self._threads)
            self._gain += sweep.gain()
            self._n_sampled += int((schedule.blocks[:, END] - schedule.blocks[:, BEGIN]).sum())

    def release(self) -> tuple[DrainedPart, ...]:
        return tuple(self._workers.map(self._chain.drain_part, self._parts_of(self._held)))

    def take(self, shard: tuple[DrainedPart, ...]) -> None:
        self._held = (self._held + 1) % len(self._schedules)
        pairs = zip(self._parts_of(self._held), shard, strict=True)
        self._workers.each(lambda pair: self._chain.refill_part(*pair), pairs)

    def report(self) -> tuple[Longs, float, int]:
        """Every count is with one worker, so the totals of all add up to the model's."""
        return self._chain.totals(), self._gain, self._n_sampled

    def shard(self) -> Packed:
        parts, starts = self._parts_of(self._held), self._chain.parts.starts
        return self._chain.words.pack(self._workers, slice(starts[parts.start], starts[parts.stop]))

    def statistics(self) -> tuple[CountStatistics, Histogram]:
        """Of its documents, and of its shard's counts."""
        return self._chain.document_statistics(self._workers), Histogram.of(self.shard().counts)

    def documents(self) -> tuple[Corpus, TopicIds]:
        return self._corpus, self._chain.layout.restore(self._workers)

    def _parts_of(self, shard: int) -> range:
        return range(shard * self._shard_size, (shard + 1) * self._shard_size)

    def _random_chain(self, start: LdaStart, corpus: Encoded, stream: int) -> Chain:
        n_topics = len(start.priors.alpha)
        topics = random_topics(corpus, n_topics, stream, self._workers)
        start.seeds.assign(corpus.tokens, topics)
        most_counts = counts_of(start.vocabulary) + start.seeds.by_word(len(start.vocabulary))
        if start.reached is not None:
            most_counts *= 2  # the snapshot's counts, and its own tokens beside them
        return Chain(
            corpus,
            topics,
            n_topics,
            parts=start.parts,
            most_counts=most_counts,
            n_document_parts=start.settings.partitions,
            is_sparse=start.settings.sampler == "sparse",
            workers=self._workers,
        )

    def _redraw(self, reached: Packed, priors: Priors, seed: int) -> None:
        """Samples its tokens alone, with the snapshot's counts to pull them to the same topics."""
        chain = self._chain
        schedule = Schedule(chain.layout, range(len(chain.parts)), with_shared=True)
        counts = reached.to_csr(chain.n_topics, chain.parts.rows)
        chain.add_word_counts(counts)
        for number in range(_REDRAWING_SWEEPS):
            stream = random_stream(seed, number)
            masses = chain.parts.draw_masses(chain.totals(), priors.eta, stream)
            sweep = schedule.sweep(chain.kernel(masses, priors), stream)
            self._workers.run(schedule.tasks(sweep, self._threads))
        chain.add_word_counts(-counts)


def _in_words_of(vocabulary: Vocabulary, corpus: Corpus) -> Encoded:
    """With the ids that all workers agree on, and without the words that were left out."""
    ids = find_keys(vocabulary, corpus.vocabulary)
    own = np.zeros(len(vocabulary), np.int64)
    own[ids[ids >= 0]] = counts_of(corpus.vocabulary)[ids >= 0]
    return select_words(encoded_of(corpus), ids, with_counts(vocabulary, own))
