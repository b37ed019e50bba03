"""Gradient descent on a network, as the training driver sees it."""

import copy
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from torch import Tensor, nn

from ..basics.arrays import Longs
from ..runtime.random import random_stream
from ..runtime.threads import Task
from ..runtime.training import Stage, diverged

_MAX_GRADIENT_NORM = 5.0
_MAX_AVERAGED_STEPS = 200

Predictions = Iterator[tuple[Tensor, Tensor]]
"""For batch after batch, the scores of the classes, and the true classes."""


class TrainingSet(Protocol):
    """A model's examples, which are known by their positions."""

    n_tokens: int

    def batches(self, generator: np.random.Generator) -> list[Longs]: ...

    def tokens_in(self, batch: Longs) -> int: ...

    def loss(self, network: nn.Module, batch: Longs) -> Tensor: ...


@dataclass(frozen=True)
class ValidationScore:
    """How a network did on examples that it does not train on."""

    accuracy: float
    loss: float


class AdamJob:
    """Adam. What is judged and kept is a running mean of the weights, which is steadier."""

    def __init__(
        self,
        network: nn.Module,
        training_set: TrainingSet,
        validate: Callable[[nn.Module], Predictions] | None,
        *,
        rate: float,
        seed: int,
        threads: int,
    ) -> None:
        self.tokens_per_epoch = training_set.n_tokens
        self._network, self._training_set, self._validate = network.train(), training_set, validate
        self._rate, self._seed, self._threads = rate, seed, threads
        self._mean = self.best = snapshot(network)
        self._optimizer = torch.optim.Adam(_trained(network), rate, fused=True)
        self._n_steps, self._loss = 0, 0.0
        self.marks: list[ValidationScore] = []

    def stages(self, epoch: int) -> Iterator[Stage]:
        yield [self._descend(epoch)]

    def finish(self, epoch: int) -> float:
        if not (
            math.isfinite(self._loss) and all(w.isfinite().all() for w in _trained(self._mean))
        ):
            raise diverged(epoch, self._rate)
        return self._loss

    def epochs_without_gain(self) -> int:
        """Since the best accuracy or the least loss. One can stall while the other gains."""
        if not self.marks:
            return 0
        accuracies, losses = zip(*((m.accuracy, m.loss) for m in self.marks), strict=True)
        return len(self.marks) - 1 - int(max(np.argmax(accuracies), np.argmin(losses)))

    def _descend(self, epoch: int) -> Task:
        batches = self._training_set.batches(
            np.random.default_rng(random_stream(self._seed, epoch))
        )
        weights, means = _trained(self._network), _trained(self._mean)
        losses = []
        torch.set_num_threads(self._threads)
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
            answers = []
            for answer in self._validate(self._mean):
                answers.append((answer[0].detach(), answer[1]))
                yield 0
            self.marks.append(_marks_of(answers))
            if max(self.marks, key=lambda m: (m.accuracy, -m.loss)) is self.marks[-1]:
                self.best = snapshot(self._mean)


def _trained(network: nn.Module) -> list[nn.Parameter]:
    return [weight for weight in network.parameters() if weight.requires_grad]


def snapshot(network: nn.Module) -> nn.Module:
    """A copy, for inference."""
    copied = copy.deepcopy(network).eval()
    for layer in copied.modules():
        if isinstance(layer, nn.RNNBase):
            layer.flatten_parameters()  # or cuDNN would copy them in every call
    return copied


def _marks_of(batches: Iterable[tuple[Tensor, Tensor]]) -> ValidationScore:
    scores, classes = (torch.cat(parts) for parts in zip(*batches, strict=True))
    right = (scores.argmax(1) == classes).sum().item()
    return ValidationScore(
        right / len(classes), nn.functional.cross_entropy(scores, classes).item()
    )


@contextmanager
def torch_threads(threads: int) -> Iterator[None]:
    earlier = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_num_threads(earlier)
