"""A predictive model's options, as its weights and its kernel see them."""

from dataclasses import dataclass

from ...basics.errors import InputError
from ...vectors.subwords import NgramRule

_IN_BATCH_NEGATIVES = 15  # see csrc/kernels/in_batch.inc
_FINAL_RATE_SHARE = 1e-4

WEIGHTS_STREAM, EPOCH_STREAM, ORDER_STREAM = range(3)


@dataclass(frozen=True)
class Shape:
    """What decides which weights there are, and so cannot change while they train on."""

    combination: str
    """How the inputs of a window predict: "each" on its own (skip-gram), or together as their
    "mean", "sum", "weighted" sum or "concat"."""
    vector_size: int
    loss: str = "negative"
    n_places: int = 1
    """The vectors in a concatenation."""
    ngrams: NgramRule | None = None
    n_weighted: int = 0
    """The places of a weighted sum."""

    @property
    def is_ordered(self) -> bool:
        """Whether a word's place in the window matters, so that the window cannot shrink."""
        return self.combination in ("concat", "weighted")

    @property
    def is_padded(self) -> bool:
        """Whether there is an input row for the places beyond a document's ends."""
        return self.combination == "concat"


@dataclass(frozen=True)
class Settings:
    window: int
    negative: int
    ns_exponent: float
    sample: float | str
    epochs: range
    learning_rate: float
    shuffle: bool
    deterministic: bool
    seed: int
    fixed_window: bool = False
    sample_rule: str = "word2vec"
    document_sample: float = 0
    """The share of a document's words that adds to the mean of the context."""
    rate_exponent: float = 0
    weight_decay: float = 0
    is_partial: bool = False
    """Whether the documents are only some of those that the model learns from."""
    final_rate: float | None = None

    @property
    def fall(self) -> float:
        """Of the learning rate, over the whole run."""
        if self.final_rate is None:
            return self.learning_rate * (1 - _FINAL_RATE_SHARE)
        return self.learning_rate - self.final_rate


def require_falling_rate(start: float, final: float | None) -> None:
    if (final or 0) > start:
        raise InputError(f"final_learning_rate must not be above learning_rate, {start:g}")


def kernel_loss(shape: Shape, settings: Settings) -> str:
    """Some of the documents may share a subject, whose words in-batch negatives would drive apart.

    So negatives like those of the whole corpus are drawn instead.
    """
    return "negative" if shape.loss == "in_batch" and settings.is_partial else shape.loss


def negatives_of(shape: Shape, settings: Settings) -> int:
    counts = {"negative": settings.negative, "in_batch": _IN_BATCH_NEGATIVES}
    return counts.get(kernel_loss(shape, settings), 0)
