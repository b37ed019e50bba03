"""The one training loop. Models describe their work; threads, progress and Ctrl-C live here."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ._progress import progress_bar
from ._threads import Task, Workers


@dataclass(frozen=True)
class Epoch:
    """The record of one pass over the corpus."""

    loss: float
    tokens: int
    seconds: float


class Job(Protocol):
    """A model's work. An epoch depends only on its number and the weights that it starts from."""

    @property
    def tokens_per_epoch(self) -> int: ...

    def stages(self, epoch: int) -> Iterator[Iterable[Task]]:
        """The tasks of one stage run side by side, and all end before the next is asked for."""

    def finish(self, epoch: int) -> float:
        """The epoch's loss. Raises if the weights are no longer finite."""


def train(
    job: Job,
    epochs: range,
    *,
    threads: int,
    progress: bool | None,
    label: str,
    after_epoch: Callable[[int, Epoch], bool | None] | None = None,
) -> list[Epoch]:
    """Runs the given epochs. `after_epoch` runs while the weights rest; True stops training."""
    history = []
    total = len(epochs) * job.tokens_per_epoch
    with progress_bar(progress, label, total) as bar, Workers(threads) as workers:
        for epoch in epochs:
            start = time.perf_counter()
            tokens = sum(workers.run(stage, bar.advance) for stage in job.stages(epoch))
            record = Epoch(job.finish(epoch), tokens, time.perf_counter() - start)
            history.append(record)
            bar.annotate(f"pass {epoch + 1}/{epochs.stop}, loss {record.loss:.4f}")
            if after_epoch and after_epoch(epoch, record):
                break
    return history


def random_stream(seed: int, *purpose: int) -> int:
    """The key of an independent stream of the kernels' counter-based random numbers."""
    return int(np.random.SeedSequence(seed, spawn_key=purpose).generate_state(1, np.uint64)[0])
