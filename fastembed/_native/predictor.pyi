from collections.abc import Callable
from typing import Any

from ..basics.arrays import Array, Floats, Ids, Longs

LINKS: dict[str, int]

def lengths_of(texts: list[Any]) -> Longs | None:
    """None unless all are of the type `str` itself."""

class Batch:
    """One or more documents. See csrc/kernels/predictor.h."""

    n_known: int
    """The tokens that the last predictor knew."""

    def __len__(self) -> int: ...
    @staticmethod
    def of_texts(texts: list[str], prepare: Callable[[bytes], Any]) -> Batch:
        """`prepare` is a splitter's `ready`."""

    @staticmethod
    def of_one_text(source: object, prepare: Callable[[bytes], Any]) -> Batch | None:
        """If it is a list of one string, which cannot be a written list of tokens."""

    @staticmethod
    def of_tokens(tokens: Ids, offsets: Longs, spellings: bytes, bounds: Longs) -> Batch: ...

class Predictor:
    """Any number of threads may use it at once."""

    def __init__(
        self,
        isa: str,
        weights: Any,
        *,
        n_rows: int,
        spellings: bytes,
        bounds: Longs,
        hashes: Array,
        word_sizes: Ids | None,
        table: Longs | None,
        rule: Any,
        end_word: int,
        link: str,
        slope: float,
        children: Ids | None,
    ) -> None:
        """The words that have `hashes` have rows. Those that are spelt after them are left out."""

    def scores(self, batch: Batch) -> Floats: ...
    def probabilities(self, batch: Batch) -> Floats: ...
    def likeliest(self, batch: Batch, classes: Array) -> Array: ...
    def best(
        self, batch: Batch, k: int, threshold: float, names: list[Any]
    ) -> list[list[tuple[Any, float]]]: ...
