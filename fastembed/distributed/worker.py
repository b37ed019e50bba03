"""One process of the cluster. It holds a share of the documents and a copy of the model.

A round has two steps. Every worker trains, and cuts its changes by rows into a shard for each
worker. Then each merges the changes to its own shard, and all take the results into the next round.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

from ..corpus import Corpus
from ..corpus.readers.files import FileOptions
from ..corpus.tokenizers import TextRules
from ..runtime.threads import Workers
from ..training.run import Stage
from .shares import Share
from .survey import Survey

Update = Any
"""Arrays, in tuples and dicts."""


class Learner(Protocol):
    """A model's part in a worker."""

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


class Worker:
    def __init__(self, threads: int) -> None:
        self._threads, self._pool = threads, Workers(threads)

    def is_ready(self) -> bool:
        return True

    def read(self, share: Share, options: FileOptions, rules: TextRules) -> Survey:
        self._corpus = share.read(options, rules, self._threads)
        return Survey.of(self._corpus)

    def start(self, make: Callable[[Corpus, int], Learner], number: int) -> None:
        self._learner = make(self._corpus, number)
        del self._corpus  # the learner may keep less of it

    def train(self, request: Any, *merged: Update) -> tuple[Any, ...]:
        if merged:
            self._learner.take(merged)
        for stage in self._learner.stages(request):
            if stage is not None:
                self._pool.run(stage)
        updates, report = self._learner.changes()
        return *updates, (report, list(map(_size, updates)))

    def merge(self, *updates: Update) -> tuple[Update, tuple[Any, int]]:
        merged, report = self._learner.merge(updates)
        return merged, (report, _size(merged))

    def ask(self, question: str) -> Any:
        return getattr(self._learner, question)()


def _size(update: Update) -> int:
    if isinstance(update, dict | tuple):
        return sum(map(_size, update.values() if isinstance(update, dict) else update))
    return int(update.nbytes)
