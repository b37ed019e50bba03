"""What the classifiers share: classes, the validation part, and early stopping."""

import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..basics.arrays import Array, Floats, Longs, read_only
from ..basics.columns import is_missing, one_each
from ..basics.errors import InputError
from ..basics.options import integer, option
from ..models.classes import as_classifier
from ..storage import Contents
from .fitted import FittedNetwork
from .model import SHARE, NeuralModel

_STEPS_IN_SMALL_EPOCH, _BATCH_SIZES = 40, (4, 50)


@dataclass(kw_only=True, eq=False, repr=False)
class Classifier(NeuralModel):
    hidden_size: int | None = option(
        None,
        integer(1, 8192).or_none(),
        "The width of the encoder's layers. By default each encoder uses its own: 300 for `DAN`, "
        "100 for `CNN`, 48 for `DCNN`, 32 for `RNTN`, and 128 for the others.",
    )
    dropout: float = option(
        0.4,
        SHARE,
        "The share of the network's values that training sets to zero at random, against "
        "overfitting.",
    )
    word_dropout: float = option(
        0.05,
        SHARE,
        "The share of words that training treats as unknown, so that the model learns to handle "
        "those.",
    )
    batch_size: int | None = option(
        None,
        integer(1).or_none(),
        "The number of examples in one training step. By default it is 50, or fewer if there are "
        "under 2,000 examples.",
    )
    validation_fraction: float = option(
        0.1,
        SHARE,
        "The share of each class that is held out to decide when to stop. With 0 the model trains "
        "on everything for all `epochs`.",
    )
    patience: int = option(
        5,
        integer(1),
        "Stop after this many epochs in which neither the validation accuracy nor the validation "
        "loss was the best so far.",
    )

    @property
    def classes_(self) -> Array:
        """The labels, as an array in the order of `predict_proba`'s columns."""
        return classes_of(self._fitted().learned)

    @property
    def validation_scores_(self) -> Array:
        """An array with the accuracy on the validation examples after each epoch.

        The model keeps the weights of the best epoch.
        """
        return read_only(np.asarray(self._fitted().learned.validation_scores))

    def _split(self, classes: Longs, validation: ArrayLike | None) -> tuple[Longs, Longs]:
        """The positions to train on and to validate with. A random part is stratified."""
        held = np.zeros(len(classes), bool)
        if validation is None:
            order = np.random.default_rng(self.seed).permutation(len(classes))
            order = order[np.argsort(classes[order], kind="stable")]
            due = np.diff(np.floor(np.arange(len(order) + 1) * self.validation_fraction)) > 0
            is_first = np.diff(classes[order], prepend=-2) > 0  # which must be trained on
            held[order] = due & ~is_first
        else:
            try:
                held[np.asarray(validation) if np.size(validation) else []] = True
            except IndexError as error:
                raise InputError(f"validation must be positions or a mask: {error}") from None
            if np.asarray(validation).dtype != bool and held.sum() < np.size(validation):
                raise InputError("validation repeats a position; for a mask use .astype(bool)")
            if held.all():
                raise InputError("validation leaves no example to train on")
        return np.flatnonzero(~held), np.flatnonzero(held)

    def _batch_size_for(self, n_examples: int) -> int:
        return int(self.batch_size or np.clip(n_examples // _STEPS_IN_SMALL_EPOCH, *_BATCH_SIZES))

    def _restore(self, contents: Contents) -> FittedNetwork:
        scores = contents.tensor("validation_scores", np.float64, None)
        return replace(super()._restore(contents), validation_scores=scores)

    def __sklearn_tags__(self) -> Any:
        return as_classifier(super().__sklearn_tags__())


def classes_of(learned: FittedNetwork) -> Array:
    return np.array(learned.layout["classes"])


def likeliest(learned: FittedNetwork, scores: Floats) -> Array:
    return np.asarray(classes_of(learned)[scores.argmax(axis=1)])


def listed_labels(labels: Iterable[Any], count: int) -> list[Any]:
    listed = [x.item() if isinstance(x, np.generic) else x for x in one_each("y", labels, count)]
    for position, label in enumerate(listed):
        if not isinstance(label, str | int | float) or is_missing(label):
            raise InputError(
                f"label {position} is {reprlib.repr(label)}; each must be one text or number"
            )
    return listed


def class_numbers(labels: Iterable[Any], classes: Sequence[Any]) -> Longs:
    """-1 stands for no label."""
    numbers = {label: number for number, label in enumerate(classes)}
    return np.array([numbers.get(label, -1) for label in labels], np.int64)


def accuracy(predicted: Array, labels: Sequence[Any]) -> float:
    if not labels:
        raise InputError("there is no labelled example to score")
    return float(np.mean([a == b for a, b in zip(predicted.tolist(), labels, strict=True)]))
