"""The driver's part in distributed word2vec."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..embeddings import Word2Vec
from ..embeddings.pooling import Frequencies
from ..embeddings.predictive.divergence import DivergenceCheck
from ..embeddings.predictive.start import frozen_rows, open_initial_vectors, start_from
from ..embeddings.predictive.weights import Weights
from ..embeddings.word_choice import no_pairs
from ..models.checkpoint import Checkpoint
from ..runtime.training import AfterEpoch, Epoch, train
from ..storage import Contents
from .cluster import WorkerGroup
from .rounds import Rounds
from .survey import Survey
from .word2vec_learner import Combiner, Word2VecPlan, weigh_each_row

_ROUNDS_PER_WORKER = 3


class _Word2VecRounds(Rounds):
    """The snapshot is the driver's own `Weights`."""

    def __init__(
        self, group: WorkerGroup, survey: Survey, plan: Word2VecPlan, weights: Weights
    ) -> None:
        super().__init__(group, survey, survey.n_tokens, plan.rounds_per_epoch)
        self._plan, self._check = plan, DivergenceCheck(weights, plan.settings)
        self._tallies = np.zeros((plan.rounds_per_epoch, 2))
        """The loss and the predictions of each round of the current epoch."""

    def _start(self) -> None:
        self._group.start(replace(self._plan, threads=self._group.threads))

    def _run(self, number: int) -> int:
        tokens, losses, predictions = zip(*self._group.round(number)[0], strict=True)
        self._tallies[number % self._per_epoch] = math.fsum(losses), sum(predictions)
        return int(sum(tokens))

    def _snapshot(self) -> None:
        for number, shard in enumerate(self._group.ask("shard")):
            for name, rows in shard.items():
                self._plan.matrices[name][number :: len(self._group)] = rows

    def finish(self, epoch: int) -> float:
        self.keep()
        loss, predictions = self._tallies.sum(axis=0).tolist()
        return self._check.of(epoch, loss, int(predictions))

    def store(self, contents: Contents) -> None:
        self.keep()
        contents.tensors.update(self._plan.matrices, tallies=self._tallies)
        contents.values.update(rounds=self._kept, has_learned=self._check.has_learned)

    def restore(self, contents: Contents) -> None:
        self._resume_at(contents.values["rounds"])
        self._check.has_learned = bool(contents.values["has_learned"])
        self._tallies[:] = contents.tensor("tallies", np.float64, *self._tallies.shape)
        for name, matrix in self._plan.matrices.items():
            matrix[:] = contents.tensor(name, np.float32, *matrix.shape)


def fit_word2vec(
    model: Word2Vec,
    group: WorkerGroup,
    survey: Survey,
    open_checkpoint: Callable[[dict[str, int]], Checkpoint | None],
    rounds_per_epoch: int | None,
    combiner: Combiner = weigh_each_row,
) -> None:
    given = open_initial_vectors(model.initial_vectors, model.vector_size)
    choice = model._word_choice(frozenset())
    vocabulary, rows = choice.choose(survey.vocabulary, None, given or ())
    if survey.longest < 2:
        raise no_pairs()
    settings = model._settings_for(vocabulary, lambda: survey.longest, 0)
    weights = model._start_weights(vocabulary, settings)
    checkpoint = open_checkpoint(
        {"initial_vectors": 0 if given is None else start_from(given, weights, 0)}
    )
    plan = Word2VecPlan(
        shape=weights.shape,
        vocabulary=vocabulary,
        matrices=weights.matrices,
        settings=settings,
        frozen=frozen_rows(model.freeze, weights, 0, given),
        n_workers=len(group),
        rounds_per_epoch=rounds_per_epoch or _ROUNDS_PER_WORKER * max(1, len(group) - 1),
        threads=group.threads,
        combiner=combiner,
    )
    by_row = np.zeros(len(vocabulary), np.int64)
    by_row[rows[rows >= 0]] = survey.frequencies[rows >= 0]

    def run(after_epoch: AfterEpoch) -> list[Epoch]:
        return train(
            _Word2VecRounds(group, survey, plan, weights),
            settings.epochs,
            threads=1,
            progress=model.progress,
            label=model._KIND,
            after_epoch=after_epoch,
            checkpoint=checkpoint,
        )

    frequencies = Frequencies(by_row, survey.n_documents)
    model._run_and_adopt(run, weights, settings, frequencies, group.rules, [])
