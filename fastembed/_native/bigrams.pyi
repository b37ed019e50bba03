"""See csrc/corpus/bigrams.h."""

from collections.abc import Sequence
from typing import Any

from ..basics.arrays import Ids, Longs

class BigramTable:
    def __init__(self, keys: Longs, phrases: Ids) -> None: ...
    def join(self, tokens: Ids, offsets: Longs) -> tuple[Ids, Longs]:
        """The tokens and offsets after joining."""

    def join_words(
        self, words: list[Any], offsets: Longs, ids: Longs, vocabulary: Sequence[Any]
    ) -> tuple[list[Any], Longs, Longs]:
        """The same for spelt tokens. `ids` has the position of each in the vocabulary, or -1.

        It also gives the new ids, which it writes over the old.
        """
