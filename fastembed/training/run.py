"""Training in progress, as the loop sees it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ..basics.errors import InputError, warn
from ..runtime.threads import Task, Workers
from ..storage import Contents

Advance = Callable[[int], object]
"""Is told of the tokens that have been covered since the last call."""
SavePoint = Callable[[], object]
"""Is called within an epoch, wherever the run could be stored."""
Stage = Iterable[Task] | None
"""Tasks that run side by side; or None, for a save point."""


class Run(ABC):
    """Weights in training. An epoch depends only on its number and on what `store` would save."""

    tokens_per_epoch: int
    """For the progress bar; 0 if it is not known."""

    def __enter__(self) -> None:  # noqa: B027 (most runs hold nothing)
        """Takes what the epochs need, such as threads."""

    def __exit__(self, *_: object) -> None:  # noqa: B027
        """Gives that back."""

    @abstractmethod
    def epoch(self, number: int, advance: Advance, save_point: SavePoint) -> float:
        """Trains, and returns the loss. Raises if the weights are no longer finite."""

    def stops_early(self) -> bool:
        return False

    @abstractmethod
    def store(self, contents: Contents) -> None:
        """Adds all that changes during training."""

    @abstractmethod
    def restore(self, contents: Contents) -> None:
        """Takes that back, checking whatever C will index with."""

    @abstractmethod
    def result(self, epoch: int, *, is_last: bool) -> Any:
        """What has been learned, now that `epoch` is over. The last may reuse the run's memory."""


class Job(Run):
    """A run on this machine's threads, which describes each epoch as stages of tasks."""

    threads: int

    def __enter__(self) -> None:
        self._workers = Workers(self.threads)

    def __exit__(self, *_: object) -> None:
        self._workers.__exit__()

    def epoch(self, number: int, advance: Advance, save_point: SavePoint) -> float:
        for stage in self.stages(number):
            if stage is None:
                save_point()
            else:
                self._workers.run(stage, advance)
        return self.finish(number)

    @abstractmethod
    def stages(self, epoch: int) -> Iterator[Stage]:
        """All tasks of one stage end before the next is asked for."""

    @abstractmethod
    def finish(self, epoch: int) -> float:
        """The epoch's loss."""


def diverged(epoch: int, rate: float) -> InputError:
    return InputError(f"epoch {epoch + 1} diverged; lower learning_rate from {rate:g}")


def warn_if_rate_is_too_high(rate: float, most: float) -> None:
    """Damped and adaptive steps keep the weights finite at rates that leave them of little use."""
    if rate > most:
        warn(
            f"learning_rate={rate:g} is so high that the result is probably mostly noise; "
            f"stay well below {most:g}, or leave the option out"
        )
