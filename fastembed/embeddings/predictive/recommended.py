"""Word2vec's best known options (docs/quality.md), and what stands in the way of each."""

from typing import Any

# Tried and left out: a rate that warms up, stays level or falls faster, and whitening, none of
# which gained on all measures; and 31 in-batch negatives, which gain 0.02 in 1.5 times the time.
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

_BEST_FOR_BASKETS = {
    "architecture": "cbow",
    "combine": "mean",
    "loss": "in_batch",
    "window": None,
    "shuffle": True,
    "sample": "auto",
    "min_count": 1,
    "vector_size": 256,
    "epochs": 20,
    "learning_rate": 0.04,
    "rate_exponent": 0.75,
    "weight_decay": 0.03,
    "companions": 1000,
}


def basket_options(overrides: dict[str, Any]) -> dict[str, Any]:
    return _with_fitting_loss(_BEST_FOR_BASKETS | overrides, overrides)


def recommended_options(overrides: dict[str, Any]) -> dict[str, Any]:
    options = _BEST | overrides
    is_cbow = options["architecture"] == "cbow"
    if not is_cbow:
        options["window"] = overrides.get("window", 5)
    if not is_cbow or options["window"] is None:
        options["combine"] = overrides.get("combine", "mean")
    options = _with_fitting_loss(options, overrides)
    if obstacle_to_sum(options) or options.get("initial_vectors") is not None:
        options["word_vectors"] = overrides.get("word_vectors", "input")
    return options


def _with_fitting_loss(options: dict[str, Any], overrides: dict[str, Any]) -> dict[str, Any]:
    if allows_in_batch(options) and not overrides.keys() & {"negative", "ns_exponent"}:
        return options
    return options | {"loss": overrides.get("loss", "negative")}


def allows_in_batch(options: dict[str, Any]) -> bool:
    return bool(options["architecture"] == "cbow" and options["combine"] not in ("sum", "concat"))


def obstacle_to_sum(options: dict[str, Any]) -> str | None:
    freeze = options.get("freeze")
    if options["loss"] == "hierarchical":
        return "with loss='hierarchical' words have no output vectors to add"
    if options["combine"] == "concat":
        return "with combine='concat' output vectors are longer than input vectors"
    if freeze is not None and not (isinstance(freeze, str) and freeze == "outputs"):
        return "adding output vectors would change the frozen words' vectors"
    return None
