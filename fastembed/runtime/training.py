"""The one training loop. Models describe their work; threads, progress and Ctrl-C live here."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, field
from typing import Any, Protocol

import numpy as np

from ..basics.arrays import Doubles
from ..basics.errors import InputError
from .progress import progress_bar
from .threads import Task, Workers

Stage = Iterable[Task] | None
"""Tasks that run side by side; or None, which says that the job could be saved right now."""


@dataclass(frozen=True)
class Epoch:
    """The record of one pass over the corpus."""

    loss: float
    tokens: int
    seconds: float

    @classmethod
    def _of(cls, epoch: "Epoch") -> "Epoch":
        """The same record, with a subclass's names for its loss."""
        return cls(*astuple(epoch))


AfterEpoch = Callable[[list[Epoch]], bool]
"""Gets the history while the weights rest, and stops training by returning True."""


def history_to(history: Sequence[Epoch]) -> Doubles:
    return np.array([astuple(epoch) for epoch in history], np.float64).ravel()


def history_from(values: Doubles, record: type[Epoch]) -> list[Epoch]:
    rows = values.reshape(-1, 3).tolist()
    return [record(loss, int(tokens), seconds) for loss, tokens, seconds in rows]


@dataclass
class Progress:
    """The epochs that a run has finished, and how far it is into the next."""

    history: list[Epoch] = field(default_factory=list)
    tokens: int = 0
    seconds: float = 0


class Job(Protocol):
    """A model's work. An epoch depends only on its number and the weights that it starts from."""

    @property
    def tokens_per_epoch(self) -> int: ...

    def stages(self, epoch: int) -> Iterator[Stage]:
        """All tasks of one stage end before the next is asked for."""

    def finish(self, epoch: int) -> float:
        """The epoch's loss. Raises if the weights are no longer finite."""


class Checkpointer(Protocol):
    """A checkpoint."""

    def resume(self, job: Any) -> Progress: ...

    def offer(self, job: Any, progress: Progress, is_last: bool = False) -> None: ...


def train(
    job: Job,
    epochs: range,
    *,
    threads: int,
    progress: bool | None,
    label: str,
    after_epoch: AfterEpoch | None = None,
    checkpoint: Checkpointer | None = None,
) -> list[Epoch]:
    """Runs the given epochs, or what a checkpoint has left of them, if the job is resumable."""
    state = checkpoint.resume(job) if checkpoint else Progress()
    remaining = epochs[len(state.history) :]
    total = len(remaining) * job.tokens_per_epoch - state.tokens
    with progress_bar(progress, label, total) as bar, Workers(threads) as workers:
        for epoch in remaining:
            start = time.perf_counter() - state.seconds
            for stage in job.stages(epoch):
                if stage is not None:
                    state.tokens += workers.run(stage, bar.advance)
                elif checkpoint:
                    state.seconds = time.perf_counter() - start
                    checkpoint.offer(job, state)
            record = Epoch(job.finish(epoch), state.tokens, time.perf_counter() - start)
            state.history.append(record)
            state.tokens, state.seconds = 0, 0
            bar.annotate(f"pass {epoch + 1}/{epochs.stop}, loss {record.loss:.4f}")
            if checkpoint:
                checkpoint.offer(job, state, is_last=epoch == epochs[-1])
            if after_epoch and after_epoch(state.history):
                break
    return state.history


def diverged(epoch: int, rate: float) -> InputError:
    return InputError(f"epoch {epoch + 1} diverged; lower learning_rate from {rate:g}")
