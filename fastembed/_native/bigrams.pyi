"""See csrc/corpus/bigrams.h."""

from collections.abc import Sequence
from typing import Any

from ..basics.arrays import Array, Ids, Longs

FIRST_PREFIX: int
NO_PART: int
END: int
CONNECTOR: int

class BigramTable:
    def __init__(self, keys: Longs, phrases: Ids, prefixes: Longs, room: int = 0) -> None: ...
    def join(self, tokens: Ids, offsets: Longs) -> tuple[Ids, Longs]:
        """The tokens and offsets after joining."""

    def join_words(
        self, words: list[Any], offsets: Longs, ids: Longs, vocabulary: Sequence[Any]
    ) -> tuple[list[Any], Longs, Longs]:
        """The same for spelt tokens. `ids` has the position of each in the vocabulary, or -1.

        It also gives the new ids, which it writes over the old.
        """

class BigramLister:
    """Numbers the prefixes as it meets them, so one thread gives it all the text."""

    def __init__(self, roles: Array) -> None: ...
    @property
    def prefixes(self) -> Longs: ...
    def keys_in(self, tokens: Ids, offsets: Longs) -> Longs: ...
