"""A predictive model's options, as its weights and its kernel see them."""

from dataclasses import dataclass

from ...vectors.subwords import NgramRule


@dataclass(frozen=True)
class Shape:
    """What decides which weights there are, and so cannot change while they train on."""

    combination: str
    """How the inputs of a window predict: "each" on its own, their "mean", or "concat"."""
    vector_size: int
    loss: str = "negative"
    n_places: int = 1
    """The vectors in a concatenation."""
    ngrams: NgramRule | None = None

    @property
    def is_padded(self) -> bool:
        """Whether there is an input row for the places beyond a document's ends."""
        return self.combination == "concat"


@dataclass(frozen=True)
class Settings:
    window: int
    negative: int
    ns_exponent: float
    sample: float
    epochs: range
    learning_rate: float
    shuffle: bool
    deterministic: bool
    seed: int
    fixed_window: bool = False
    sample_rule: str = "word2vec"
    document_sample: float = 0
    """The share of a document's words that adds to the mean of the context."""
