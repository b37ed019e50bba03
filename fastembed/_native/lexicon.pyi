from ..basics.arrays import Array, Ids, Longs

SEPARATOR: int
LETTER: int
JOINER: int

class Lexicon:
    """Numbers words in order of first appearance, and counts them. For one thread at a time."""

    def __len__(self) -> int: ...
    def add_text(self, text: bytes, roles: Array, terminator: int) -> tuple[Ids, Longs]:
        """The ids of the tokens, and how many of them stand before each terminator."""

    def add_words(self, words: list[str]) -> Ids: ...
    def add_integers(self, values: Longs) -> Ids: ...
    def merge(self, other: Lexicon, begin: int, end: int) -> Ids:
        """Takes over a range of the other's words, with their counts."""

    def contents(self) -> tuple[bytes, Longs, Longs]:
        """The spellings end to end, their offsets and their counts."""
