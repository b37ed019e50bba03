"""A run on a cluster: rounds that outlast the loss of workers."""

import time
from abc import abstractmethod
from collections.abc import Callable
from typing import TypeVar

from ..basics.errors import ClusterError, InputError
from ..storage import Contents
from ..training.checkpoint import WORK_PER_SAVE
from ..training.run import Advance, Run, SavePoint
from .cluster import WorkerGroup, WorkerLostError, log
from .survey import Survey

_MOST_LOSSES = 3  # with no snapshot between them

_Result = TypeVar("_Result")


def survey_with(group: WorkerGroup) -> Survey:
    for n_losses in range(1, _MOST_LOSSES + 1):
        try:
            return group.launch()
        except WorkerLostError as error:
            _note_loss(error, n_losses)
    raise AssertionError("the last loss raises")


def _note_loss(error: WorkerLostError, n_losses: int) -> None:
    if n_losses >= _MOST_LOSSES:
        raise ClusterError(
            f"workers were lost {n_losses} times in a row, perhaps for lack of memory: {error}"
        ) from error
    log.warning("a worker was lost, and will be replaced: %s", error)


class Rounds(Run):
    """The driver keeps a snapshot of the model. After a loss, new workers go on from that.

    Whatever a round found is kept under its number, so a round that is run again counts once.
    """

    _LEAST_ROUNDS_APART = 1
    """Between two snapshots, unless a checkpoint or a callback needs one."""

    def __init__(
        self, group: WorkerGroup, survey: Survey, n_tokens: int, rounds_per_epoch: int
    ) -> None:
        self.tokens_per_epoch = n_tokens
        self._group, self._checksums, self._per_epoch = group, survey.checksums, rounds_per_epoch
        self._wanted = self._done = self._kept = 0
        """Rounds that the driver has counted, that the workers have run, and in the snapshot."""
        self._is_launched, self._is_started = True, False
        self._n_losses, self._due = 0, 0.0

    @abstractmethod
    def _start(self) -> None:
        """Gives the workers their learners, as of the snapshot."""

    @abstractmethod
    def _run(self, number: int) -> int:
        """Runs that round, and returns the tokens that it covered."""

    @abstractmethod
    def _snapshot(self) -> None:
        """Takes the workers' model. If one is lost, the earlier snapshot must stay whole."""

    @abstractmethod
    def _loss(self, epoch: int) -> float: ...

    def epoch(self, number: int, advance: Advance, save_point: SavePoint) -> float:
        while self._wanted < (number + 1) * self._per_epoch:
            tokens = self._surviving(lambda: self._run(self._done))
            self._wanted = self._done = self._done + 1
            if self._is_snapshot_due():
                self.keep()
            advance(tokens)
            if self._wanted % self._per_epoch:
                save_point()
        return self._loss(number)

    def keep(self) -> None:
        """Brings the snapshot up to date."""
        if self._kept < self._wanted:
            seconds = self._surviving(self._timed_snapshot)
            self._kept, self._n_losses = self._wanted, 0
            self._due = time.perf_counter() + WORK_PER_SAVE * seconds

    def _is_snapshot_due(self) -> bool:
        """At once after the start or a loss, and later when enough work would be lost."""
        is_far = self._wanted - self._kept >= self._LEAST_ROUNDS_APART
        return not self._due or (is_far and time.perf_counter() >= self._due)

    def _timed_snapshot(self) -> float:
        start = time.perf_counter()
        self._snapshot()
        return time.perf_counter() - start

    def store(self, contents: Contents) -> None:
        self.keep()
        contents.values["rounds"] = self._kept

    def restore(self, contents: Contents) -> None:
        self._wanted = self._kept = contents.count("rounds")

    def _surviving(self, action: Callable[[], _Result]) -> _Result:
        """Does it with workers that have run all the wanted rounds."""
        while True:
            try:
                self._catch_up()
                return action()
            except WorkerLostError as error:
                self._n_losses += 1
                _note_loss(error, self._n_losses)
                self._is_launched = self._is_started = False
                self._due = 0

    def _catch_up(self) -> None:
        if not self._is_launched and self._group.launch().checksums != self._checksums:
            raise InputError("the files have changed since training began")
        self._is_launched = True
        if not self._is_started:
            self._start()
            self._is_started, self._done = True, self._kept
        while self._done < self._wanted:
            self._run(self._done)
            self._done += 1
