"""Word2vec's best known options (docs/benchmarks.md), and what stands in the way of each."""

import copy
from typing import Any, Protocol

from .start import Freeze

_BEST = {
    "architecture": "cbow",
    "combine": "weighted",
    "loss": "in_batch",
    "window": 10,
    "sample": "auto",
    "rate_exponent": 0.5,
    "weight_decay": 0.05,
    "word_vectors": "sum",
}


class Options(Protocol):
    architecture: str
    combine: str
    loss: str
    window: int | None
    freeze: Freeze


def recommended_options(plain: Options, overrides: dict[str, Any]) -> dict[str, Any]:
    """`plain` has the overrides, and otherwise the defaults."""
    options, model = _BEST | overrides, copy.copy(plain)
    vars(model).update(options)

    def give_way(name: str, value: str) -> None:
        options[name] = vars(model)[name] = overrides.get(name, value)

    if model.architecture != "cbow" or model.window is None:
        give_way("combine", "mean")
    if not allows_in_batch(model):
        give_way("loss", "negative")
    if obstacle_to_sum(model):
        give_way("word_vectors", "input")
    return options


def allows_in_batch(model: Options) -> bool:
    return model.architecture == "cbow" and model.combine != "concat"


def obstacle_to_sum(model: Options) -> str | None:
    if model.loss == "hierarchical":
        return "with loss='hierarchical' words have no output vectors to add"
    if model.combine == "concat":
        return "with combine='concat' output vectors are longer than input vectors"
    if model.freeze is not None and not (
        isinstance(model.freeze, str) and model.freeze == "outputs"
    ):
        return "adding output vectors would change the frozen words' vectors"
    return None
