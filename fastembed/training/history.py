"""The record of a run, epoch by epoch."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, field

import numpy as np

from ..basics.arrays import Doubles


@dataclass(frozen=True)
class Epoch:
    """The record of one pass over the corpus, in a model's `history_`.

    Attributes:
        loss: What training lowers. Each model says what it measures.
        tokens: How many tokens the pass covered.
        seconds: How long the pass took.
    """

    loss: float
    tokens: int
    seconds: float


@dataclass
class Position:
    """The epochs that a run has finished, and how far it is into the next."""

    history: list[Epoch] = field(default_factory=list)
    tokens: int = 0
    seconds: float = 0


def history_to(history: Sequence[Epoch]) -> Doubles:
    return np.array([astuple(epoch) for epoch in history], np.float64).ravel()


def history_from(values: Doubles, record: type[Epoch]) -> list[Epoch]:
    rows = values.reshape(-1, 3).tolist()
    return [record(loss, int(tokens), seconds) for loss, tokens, seconds in rows]
