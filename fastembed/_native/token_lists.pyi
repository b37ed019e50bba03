"""A few documents' tokens as one list, with offsets that cut it. All of these hold the GIL."""

from typing import Any

from ..basics.arrays import Array, Ids, Longs

def split_text(
    text: bytes | Array, roles: bytes | Array, terminator: int
) -> tuple[list[Any], Longs]:
    """The text must end with a terminator."""

def total_length(documents: list[Any]) -> int:
    """In characters or tokens; -1 unless they are all `str`, or all `list` or `tuple`."""

def flatten(documents: list[Any]) -> tuple[list[Any], Longs] | None:
    """None unless the tokens are all `str` or all 64-bit `int`, and not of subclasses."""

def leave_out(
    tokens: list[Any], offsets: Longs, words: frozenset[Any]
) -> tuple[list[Any], Longs]: ...
def rank_tokens(tokens: list[Any], precedence: Longs | None = None) -> tuple[Ids, list[Any], Longs]:
    """Each token's id, and the distinct words with their counts, the most frequent first.

    Of equally frequent words the one of lower `precedence` comes first, though -1 comes last; and
    then the one that stands first.
    """

def pack_words(words: list[Any]) -> tuple[bytes, Longs, Longs]:
    """The strings end to end in UTF-8, and where each starts and stops."""

def count_found(positions: Longs) -> int:
    """How many are not negative."""
