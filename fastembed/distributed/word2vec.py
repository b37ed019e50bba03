"""The driver's part in distributed word2vec."""

import math
from typing import Any

import numpy as np

from ..basics.arrays import assign
from ..embeddings.predictive.divergence import DivergenceCheck
from ..embeddings.predictive.network import Network
from ..embeddings.predictive.plan import PredictivePlan
from ..storage import Contents
from .cluster import WorkerGroup
from .rounds import Rounds
from .survey import Survey
from .word2vec_learner import Combiner, Word2VecStart

_ROUNDS_PER_WORKER = 3


class Word2VecRounds(Rounds):
    """The snapshot is the plan's own `Weights`."""

    def __init__(
        self,
        group: WorkerGroup,
        survey: Survey,
        plan: PredictivePlan[Any],
        rounds_per_epoch: int | None,
        combiner: Combiner,
    ) -> None:
        rounds_per_epoch = rounds_per_epoch or _ROUNDS_PER_WORKER * max(1, len(group) - 1)
        super().__init__(group, survey, survey.n_tokens, rounds_per_epoch)
        self._plan, self._combiner, self._matrices = plan, combiner, plan.weights.matrices
        self._check = DivergenceCheck(plan.weights, plan.settings)
        self._tallies = np.zeros((rounds_per_epoch, 2))
        """The loss and the predictions of each round of the current epoch."""

    def _start(self) -> None:
        start = Word2VecStart(
            shape=self._plan.weights.shape,
            vocabulary=self._plan.weights.vocabulary,
            matrices=self._matrices,
            settings=self._plan.settings,
            frozen=self._plan.frozen,
            n_workers=len(self._group),
            rounds_per_epoch=self._per_epoch,
            threads=self._group.threads,
            combiner=self._combiner,
        )
        self._group.start(start)

    def _run(self, number: int) -> int:
        tokens, losses, predictions = zip(*self._group.round(number)[0], strict=True)
        self._tallies[number % self._per_epoch] = math.fsum(losses), sum(predictions)
        return int(sum(tokens))

    def _snapshot(self) -> None:
        for number, shard in enumerate(self._group.ask("shard")):
            for name, rows in shard.items():
                self._matrices[name][number :: len(self._group)] = rows

    def _loss(self, epoch: int) -> float:
        self.keep()
        loss, predictions = self._tallies.sum(axis=0).tolist()
        return self._check.mean_loss(epoch, loss, int(predictions))

    def store(self, contents: Contents) -> None:
        super().store(contents)
        contents.tensors.update(self._matrices, tallies=self._tallies)
        contents.values["has_learned"] = self._check.has_learned

    def restore(self, contents: Contents) -> None:
        super().restore(contents)
        self._check.has_learned = bool(contents.values["has_learned"])
        self._tallies[:] = contents.tensor("tallies", np.float64, *self._tallies.shape)
        for name, matrix in self._matrices.items():
            assign(matrix, contents.tensor(name, np.float32, *matrix.shape))

    def result(self, epoch: int, *, is_last: bool) -> Network:
        if is_last:
            self._check.warn_if_poor()
        return self._plan.weights.network(release=is_last)
