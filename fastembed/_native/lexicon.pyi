from ..basics.arrays import Array, Ids, Longs

SEPARATOR: int
LETTER: int
JOINER: int

def renumber(ids: Ids, new_ids: Ids) -> None:
    """In place. Every id must be a position in `new_ids`."""

class Lexicon:
    """Numbers words in order of first appearance, and counts them. For one thread at a time."""

    def __len__(self) -> int: ...
    def add_text(
        self, text: bytes | Array, roles: bytes | Array, terminator: int
    ) -> tuple[Ids, Longs]:
        """The ids of the tokens, and how many of them stand before each terminator."""

    def add_words(self, words: list[str]) -> Ids: ...
    def add_packed(self, text: Array, offsets: Longs) -> Ids:
        """Of words that stand end to end in UTF-8, cut by rising offsets."""

    def add_integers(self, values: Longs) -> Ids: ...
    def hashes(self, begin: int) -> Array:
        """A byte for each word from this id on."""

    def merge(self, words: WordList, places: Longs) -> tuple[Ids, Longs]:
        """Takes over the words at rising places, with their counts.

        Gives their ids here, and the first place of each new id.
        """

    def contents(self) -> tuple[bytes, Longs, Longs]:
        """The spellings end to end, their offsets and their counts."""

class WordList:
    """Words of lexicons that no longer change: those from one id up to another, run after run."""

    def __init__(self, runs: list[tuple[Lexicon, int, int]]) -> None: ...

class Fields:
    """The fields of a text that are not all ASCII. A space, a line feed or 0xFF ends a field."""

    def __init__(self, text: bytes, punctuated: bool = False) -> None:
        """`punctuated` adds fields such as "3.14", and `respell` then blanks other punctuation."""

    def distinct(self) -> bytes:
        """Each once, and with a space after it."""

    def respell(self, listed: bytes) -> Array:
        """The text with new spellings, listed in that way, and with the rest in lower case."""
