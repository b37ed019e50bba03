"""What is needed in order to train a network."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from torch import nn

from ..storage import Contents
from ..training.plan import Plan, Threads
from ..vectors import Vectors
from .adam import AdamRun, Predictions, Settings, TrainingSet, ValidationScore
from .embedding import add_unseen
from .fitted import FittedNetwork
from .runtime import RandomState


@dataclass(frozen=True, kw_only=True, eq=False)
class NeuralPlan(Plan[FittedNetwork]):
    """A run's result is the best network, and its scores on the validation part."""

    network: nn.Module
    layout: dict[str, Any]
    random: RandomState
    training_set: TrainingSet
    rate: float
    seed: int
    given: Vectors | None
    """The word vectors that it starts from."""
    validate: Callable[[nn.Module], Predictions] | None = None
    patience: int | None = None
    """None for a model that is no classifier."""
    after_training: Callable[[Any], None] | None = None
    """Computes the parts of the network that are not trained, such as a mean over sentences."""

    def on_threads(self, threads: Threads, saved: Contents | None) -> AdamRun:
        settings = Settings(self.rate, self.seed, self.patience, threads.count)
        return AdamRun(self.network, self.training_set, self.validate, self.random, settings)

    def learned(self, result: tuple[Any, list[ValidationScore]]) -> FittedNetwork:
        network, scores = result
        if self.after_training:
            self.after_training(network)
        if self.given is not None:
            add_unseen(network.encoder.embedding, self.given, self.documents.rules.stop_words)
        accuracies = np.array([score.accuracy for score in scores], np.float64)
        return FittedNetwork(network, self.layout, accuracies if self.patience else None)
