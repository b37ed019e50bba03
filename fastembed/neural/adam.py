"""Gradient descent on a network."""

import copy
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor, nn

from ..basics.arrays import Longs
from ..runtime.random import random_stream
from ..runtime.threads import Task, Workers
from ..storage import Contents
from ..training.run import Advance, Run, SavePoint, diverged, warn_if_rate_is_too_high
from .fitted import store_weights, stored_like, stored_weights
from .runtime import RandomState, plain_torch

_MAX_GRADIENT_NORM = 5.0
_MAX_AVERAGED_STEPS = 200
_MOST_USEFUL_RATE = 0.5

Predictions = Iterator[tuple[Tensor, Tensor]]
"""For batch after batch, the scores of the classes, and the true classes."""


class TrainingSet(Protocol):
    """A model's examples, which are known by their positions."""

    n_tokens: int

    def checksum(self) -> int:
        """Of all that it holds besides the documents."""

    def batches(self, generator: np.random.Generator) -> list[Longs]: ...

    def tokens_in(self, batch: Longs) -> int: ...

    def loss(self, network: nn.Module, batch: Longs) -> Tensor: ...


class ValidationScore(NamedTuple):
    """How a network did on examples that it does not train on."""

    accuracy: float
    loss: float


@dataclass(frozen=True)
class Settings:
    rate: float
    seed: int
    patience: int | None
    threads: int


class AdamRun(Run):
    """What is judged and kept is a running mean of the weights, which is steadier."""

    def __init__(
        self,
        network: nn.Module,
        training_set: TrainingSet,
        validate: Callable[[nn.Module], Predictions] | None,
        random: RandomState,
        settings: Settings,
    ) -> None:
        self.tokens_per_epoch = training_set.n_tokens
        self._network, self._training_set, self._validate = network.train(), training_set, validate
        self._random, self._settings = random, settings
        self._mean = snapshot(network)
        self._best = snapshot(network) if validate else self._mean
        self._optimizer = torch.optim.Adam(_trained(network), settings.rate, fused=True)
        self._n_steps, self._loss = 0, 0.0
        self._scores: list[ValidationScore] = []

    def epoch(self, number: int, advance: Advance, save_point: SavePoint) -> float:
        """On a thread of its own, which has none of the caller's modes, such as `no_grad`."""
        cpu, threads = torch.device("cpu"), self._settings.threads
        with self._random.in_use(), plain_torch(cpu, threads), Workers(1) as worker:
            worker.run([self._descend(number)], advance)
        is_finite = all(weight.isfinite().all() for weight in _trained(self._mean))
        if not (is_finite and math.isfinite(self._loss)):
            raise diverged(number, self._settings.rate)
        return self._loss

    def stops_early(self) -> bool:
        """Counts from the best accuracy or the least loss. One can stall while the other gains."""
        if not self._scores:
            return False
        accuracies, losses = zip(*self._scores, strict=True)
        latest_gain = int(max(np.argmax(accuracies), np.argmin(losses)))
        return len(self._scores) - 1 - latest_gain == self._settings.patience

    def store(self, contents: Contents) -> None:
        for prefix, network in self._networks().items():
            store_weights(network, contents, prefix)
        for number, state in self._optimizer.state_dict()["state"].items():
            for name, tensor in state.items():
                contents.tensors[f"adam.{number}.{name}"] = tensor.cpu().numpy()
        for number, state in enumerate(self._random.states):
            contents.tensors[f"generator.{number}"] = state.numpy()
        contents.values.update(n_steps=self._n_steps, scores=self._scores)

    def restore(self, contents: Contents) -> None:
        for prefix, network in self._networks().items():
            network.load_state_dict(stored_weights(network, contents, prefix))
        states = {
            number: {
                "step": stored_like(torch.zeros(1), contents, f"adam.{number}.step")[0],
                "exp_avg": stored_like(weight, contents, f"adam.{number}.exp_avg"),
                "exp_avg_sq": stored_like(weight, contents, f"adam.{number}.exp_avg_sq"),
            }
            for number, weight in enumerate(_trained(self._network))
            if f"adam.{number}.step" in contents.tensors  # unless it never had a gradient
        }
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": states})
        self._random.states = [
            torch.tensor(contents.tensor(f"generator.{number}", np.uint8, len(state)))
            for number, state in enumerate(self._random.states)
        ]
        self._n_steps = contents.count("n_steps")
        self._scores = [ValidationScore(*map(float, pair)) for pair in contents.values["scores"]]

    def result(self, epoch: int, *, is_last: bool) -> tuple[nn.Module, list[ValidationScore]]:
        if not is_last:
            return snapshot(self._best), self._scores
        warn_if_rate_is_too_high(self._settings.rate, _MOST_USEFUL_RATE)
        return self._best, self._scores

    def _networks(self) -> dict[str, nn.Module]:
        best = {"best": self._best} if self._validate else {}
        return {"network": self._network, "mean": self._mean, **best}

    def _descend(self, epoch: int) -> Task:
        generator = np.random.default_rng(random_stream(self._settings.seed, epoch))
        batches = self._training_set.batches(generator)
        weights, means = _trained(self._network), _trained(self._mean)
        losses = []
        torch.set_num_threads(self._settings.threads)
        for batch in batches:
            loss = self._training_set.loss(self._network, batch)
            self._optimizer.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(weights, _MAX_GRADIENT_NORM)
            self._optimizer.step()
            self._n_steps += 1
            span = max(1, min(self._n_steps / 4, len(batches), _MAX_AVERAGED_STEPS))
            for mean, weight in zip(means, weights, strict=True):
                mean.data.lerp_(weight.data, 1 / span)
            losses.append(loss.item())
            yield self._training_set.tokens_in(batch)
        self._loss = float(np.average(losses, weights=[len(batch) for batch in batches]))
        if self._validate:
            predictions = []
            for scores, classes in self._validate(self._mean):
                predictions.append((scores.detach(), classes))
                yield 0
            self._scores.append(_score_of(predictions))
            if max(self._scores, key=lambda s: (s.accuracy, -s.loss)) is self._scores[-1]:
                self._best = snapshot(self._mean)


def _trained(network: nn.Module) -> list[nn.Parameter]:
    return [weight for weight in network.parameters() if weight.requires_grad]


def snapshot(network: nn.Module) -> nn.Module:
    """A copy, for inference."""
    copied = copy.deepcopy(network).eval()
    for layer in copied.modules():
        if isinstance(layer, nn.RNNBase):
            layer.flatten_parameters()  # or cuDNN would copy them in every call
    return copied


def _score_of(batches: Iterable[tuple[Tensor, Tensor]]) -> ValidationScore:
    scores, classes = (torch.cat(parts) for parts in zip(*batches, strict=True))
    right = (scores.argmax(1) == classes).sum().item()
    return ValidationScore(
        right / len(classes), nn.functional.cross_entropy(scores, classes).item()
    )
