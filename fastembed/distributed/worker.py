"""One process of the cluster. It holds a share of the documents, and a learner.

A round takes one of two forms:

- Merging. Every worker trains, and cuts its changes by rows into a shard for each worker. Then each
  merges the changes to its own shard, and all take the results into the next round.
- A ring. Every worker trains one shard, which no other has meanwhile, and passes it on. The round
  ends when each has its own shard back.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

from ..corpus import Corpus
from ..corpus.readers.options import FileOptions
from ..corpus.tokenizers import TextRules
from ..runtime.random import random_stream
from ..runtime.threads import Workers
from ..training.run import Stage
from .shares import Share
from .survey import Survey

Update = Any
"""Arrays, in tuples and dicts."""


_WORKER_STREAM = 100  # those before it are the driver's


def worker_stream(seed: int, number: int) -> int:
    return random_stream(seed, _WORKER_STREAM, number)


class Learner(Protocol):
    """A model's part in a worker, for rounds that merge."""

    def take(self, merged: Sequence[Update]) -> None:
        """Applies the last round's result for each shard."""

    def stages(self, request: Any) -> Iterable[Stage]:
        """The training that the driver asks for."""

    def changes(self) -> tuple[list[Update], Any]:
        """An update for each shard, and a report for the driver."""

    def merge(self, updates: Sequence[Update]) -> tuple[Update, Any]:
        """Likewise, from each worker's update for this one's shard."""

    def shard(self) -> Any:
        """This worker's rows of the model, as they were last merged."""


class RingLearner(Protocol):
    """A model's part in a worker, for rounds in a ring. Between them it has its own shard."""

    def begin(self, request: Any) -> None:
        """Prepares for the round that the driver asks for."""

    def stages(self) -> Iterable[Stage]:
        """The training of the shard that it has."""

    def release(self) -> Update:
        """Gives that shard up."""

    def take(self, shard: Update) -> None:
        """From the worker with the next number."""

    def report(self) -> Any:
        """For the driver, when the round ends."""


MakeLearner = Callable[[Corpus, int], Learner | RingLearner]
"""From a worker's documents and its number."""


class Worker:
    def __init__(self, threads: int) -> None:
        self._threads, self._pool = threads, Workers(threads)

    def is_ready(self) -> bool:
        return True

    def read(self, share: Share, options: FileOptions, rules: TextRules) -> Survey:
        self._corpus = share.read(options, rules, self._threads)
        return Survey.of(self._corpus)

    def start(self, make: MakeLearner, number: int) -> None:
        self._learner: Any = make(self._corpus, number)
        del self._corpus  # the learner may keep less of it

    def train(self, request: Any, *merged: Update) -> tuple[Any, ...]:
        if merged:
            self._learner.take(merged)
        self._run(self._learner.stages(request))
        updates, report = self._learner.changes()
        return *updates, (report, list(map(_size, updates)))

    def merge(self, *updates: Update) -> tuple[Update, tuple[Any, int]]:
        merged, report = self._learner.merge(updates)
        return merged, (report, _size(merged))

    def begin_ring(self, request: Any) -> Update:
        self._learner.begin(request)
        self._bytes_sent = 0
        return self._train_shard()

    def hop(self, shard: Update) -> Update:
        self._learner.take(shard)
        return self._train_shard()

    def end_ring(self, shard: Update) -> tuple[Any, int]:
        self._learner.take(shard)
        return self._learner.report(), self._bytes_sent

    def ask(self, question: str) -> Any:
        return getattr(self._learner, question)()

    def _train_shard(self) -> Update:
        self._run(self._learner.stages())
        shard = self._learner.release()
        self._bytes_sent += _size(shard)
        return shard

    def _run(self, stages: Iterable[Stage]) -> None:
        for stage in stages:
            if stage is not None:
                self._pool.run(stage)


def _size(update: Update) -> int:
    if isinstance(update, dict | tuple):
        return sum(map(_size, update.values() if isinstance(update, dict) else update))
    return int(update.nbytes)
