"""Word2vec's best known options (docs/benchmarks.md), and what stands in the way of each."""

from typing import Any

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


def recommended_options(overrides: dict[str, Any]) -> dict[str, Any]:
    options = _BEST | overrides
    is_cbow = options["architecture"] == "cbow"
    if not is_cbow:
        options["window"] = overrides.get("window", 5)
    if not is_cbow or options["window"] is None:
        options["combine"] = overrides.get("combine", "mean")
    if not allows_in_batch(options) or overrides.keys() & {"negative", "ns_exponent"}:
        options["loss"] = overrides.get("loss", "negative")
    if obstacle_to_sum(options) or options.get("initial_vectors") is not None:
        options["word_vectors"] = overrides.get("word_vectors", "input")
    return options


def allows_in_batch(options: dict[str, Any]) -> bool:
    return bool(options["architecture"] == "cbow" and options["combine"] != "concat")


def obstacle_to_sum(options: dict[str, Any]) -> str | None:
    freeze = options.get("freeze")
    if options["loss"] == "hierarchical":
        return "with loss='hierarchical' words have no output vectors to add"
    if options["combine"] == "concat":
        return "with combine='concat' output vectors are longer than input vectors"
    if freeze is not None and not (isinstance(freeze, str) and freeze == "outputs"):
        return "adding output vectors would change the frozen words' vectors"
    return None
