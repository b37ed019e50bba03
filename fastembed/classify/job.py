"""A classifier's training on threads. See csrc/kernels/classifier.h."""

import math
from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from typing import Any

import numpy as np

from .._native.classifier import Trainer
from ..basics.arrays import Floats, Longs, assign, copy_of, offsets_of, runs_of
from ..runtime.machine import current_isa
from ..runtime.random import random_stream
from ..runtime.threads import Task
from ..storage import Contents
from ..training.run import Job, Stage
from .calibration import Calibration
from .examples import Examples
from .labels import Labels
from .network import Network
from .word_vectors import DenseFeatures

_RUN_COST = 2**21  # of one native call, in weights that it reads
_HELD_SHARE, _MOST_HELD, _MOST_HELD_SCORES = 0.1, 1000, 2**21


@dataclass(frozen=True)
class Schedule:
    """The rate falls to zero. Some documents sit out the first epochs, to calibrate the model."""

    n_epochs: int
    rate: float
    seed: int

    @property
    def calibrating_epoch(self) -> int:
        return (self.n_epochs - 1) // 2


class ClassifierJob(Job):
    """Trains the weights of `start` in place."""

    def __init__(
        self,
        start: Network,
        examples: Examples,
        dense: DenseFeatures | None,
        labels: Labels,
        schedule: Schedule,
        threads: int,
    ) -> None:
        self._start, self._weights, self._calibration = start, start.weights, start.calibration
        self._examples, self._dense, self._labels = examples, dense, labels
        self._schedule, classes, lengths = schedule, start.classes, examples.lengths
        values = dense.values if dense else np.zeros((len(lengths), 0), np.float32)
        self._trainer = Trainer(
            current_isa(),
            self._weights,
            n_rows=len(examples.features),
            features=(examples.rows, examples.offsets),
            labels=(labels.ids, labels.offsets),
            dense=values,
        )
        n_rows = np.diff(examples.offsets) + values.shape[1] + 1
        width = 16 if self._weights.is_sparse else max(16, self._weights.width)
        self._costs = n_rows * width
        self.threads, self.tokens_per_epoch = threads, int(lengths.sum())

        takes_part = np.diff(labels.offsets) > 0
        takes_part |= classes.is_multi_label and lengths > 0
        order = np.random.default_rng(random_stream(schedule.seed, 1)).permutation(len(lengths))
        order = order[takes_part[order]]
        most = min(_MOST_HELD, max(1, _MOST_HELD_SCORES // len(classes.names)))
        self._held, self._rest = np.split(order, [min(int(_HELD_SHARE * len(order)), most)])
        self._losses: dict[float, float] = {}

    def stages(self, epoch: int) -> Iterator[Stage]:
        generator = np.random.default_rng(random_stream(self._schedule.seed, 2, epoch))
        calibrating, everything = self._schedule.calibrating_epoch, [self._rest, self._held]
        self._losses = {}
        if epoch > calibrating:
            yield self._tasks(generator.permutation(np.concatenate(everything)), epoch, 0, 1)
            return
        share = len(self._rest) / max(1, sum(map(len, everything)))
        yield self._tasks(generator.permutation(self._rest), epoch, 0, share)
        if epoch == calibrating and len(self._held):
            self._calibrate()
            yield self._tasks(self._held, epoch, share, 1)

    def finish(self, epoch: int) -> float:
        """The mean over the documents."""
        n_held = len(self._held) * (epoch >= self._schedule.calibrating_epoch)
        return math.fsum(self._losses.values()) / max(1, len(self._rest) + n_held)

    def store(self, contents: Contents) -> None:
        contents.tensors.update(self._trained())
        contents.values["calibration"] = astuple(self._calibration)

    def restore(self, contents: Contents) -> None:
        for name, array in self._trained().items():
            assign(array, contents.tensor(name, np.float32, *array.shape))
        self._calibration = Calibration(*contents.values["calibration"])

    def result(self, epoch: int, *, is_last: bool) -> Network:
        own: Any = self._weights
        if not is_last:
            own = replace(own, **{name: copy_of(array) for name, array in self._trained().items()})
        if self._dense:
            own = self._dense.folded_into(own)
        return replace(self._start, weights=own, calibration=self._calibration)

    def _trained(self) -> dict[str, Floats]:
        return {name: getattr(self._weights, name) for name in self._weights.trained}

    def _tasks(self, order: Longs, epoch: int, start: float, stop: float) -> Iterator[Task]:
        """They cover the epoch from the share `start` to the share `stop`."""

        def train(run: slice) -> Task:
            times = epoch + start + (stop - start) * np.array([run.start, run.stop]) / len(order)
            first, last = self._schedule.rate * (1 - times / self._schedule.n_epochs)
            self._losses[times[0]] = self._trainer.train(order[run], first, last)
            yield int(self._examples.lengths[order[run]].sum())

        return map(train, runs_of(offsets_of(self._costs[order]), _RUN_COST))

    def _calibrate(self) -> None:
        runs = runs_of(offsets_of(self._costs[self._held]), _RUN_COST)
        scores = np.concatenate([self._scores_as_if_new(self._held[run]) for run in runs])
        truth = self._labels.marks(self._held)
        self._calibration = self._calibration.updated(scores, truth, self._start.classes)

    def _scores_as_if_new(self, documents: Longs) -> Floats:
        """A new text's length leaves out the features that only it has."""
        shares = self._examples.known_shares(documents, self._weights.masses)
        scores = self._trainer.scores(documents) / np.sqrt(shares[:, None])
        return np.asarray(scores + self._weights.biases[: self._weights.n_labels], np.float32)
