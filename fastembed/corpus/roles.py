"""Tables that tell the C splitter which characters are letters, separators or joiners."""

import sys
import unicodedata
from functools import cache

import numpy as np

from .._native.lexicon import JOINER, LETTER, SEPARATOR
from ..basics.arrays import Array

_LAST_SPACE = 0x3000


def ascii_roles(separators: bytes) -> bytes:
    """Every other character is a letter."""
    return bytes(SEPARATOR if code in separators else LETTER for code in range(128))


@cache
def whitespace_roles() -> bytes:
    """The separators are those of `str.split`."""
    spaces = [chr(code).isspace() for code in range(_LAST_SPACE + 1)]
    return np.where(spaces, SEPARATOR, LETTER).astype(np.uint8).tobytes()


class UnicodeRoles:
    """Unicode's letters, marks and digits are letters, but for the given joiners and separators.

    It looks up a character when it is first met, since a corpus uses few of the million. Threads
    may share it: they would write the same, and a role is written before it is known.
    """

    def __init__(self, joiners: str, separators: str) -> None:
        self._roles = np.zeros(sys.maxunicode + 1, np.uint8)
        self._is_known = np.zeros(sys.maxunicode + 1, bool)
        self._look_up(list(range(128)))
        self._roles[list(map(ord, joiners))] = JOINER
        self._is_known[list(map(ord, joiners + separators))] = True

    def covering(self, text: str) -> Array:
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
        self._look_up(list(set(codes[~self._is_known.take(codes)].tolist())))
        return self._roles

    def _look_up(self, codes: list[int]) -> None:
        kinds = map(unicodedata.category, map(chr, codes))
        self._roles[codes] = [LETTER if c[0] in "LM" or c == "Nd" else SEPARATOR for c in kinds]
        self._is_known[codes] = True
