"""The tokenizers that have names. Each is a spelling and a table of roles for the C splitter."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from .._native.token_lists import split_text
from ..basics.arrays import Array, Longs
from ..basics.errors import InputError, require_extra
from ..basics.options import integer
from ..files.reading import to_utf8
from . import icu, words
from .roles import ascii_roles, whitespace_roles

REVISION = 2
"""Rises when the same options come to give other tokens. What was saved keeps to its own."""

END_OF_STRING = b"\xff"  # never occurs in UTF-8, so strings may hold any character


@dataclass(frozen=True)
class Splitter:
    prepare: Callable[[str], str] | None
    """What is done to a text before it is split."""
    ready: Callable[[bytes], tuple[bytes | Array, bytes | Array]]
    """Does that to UTF-8, mostly without the GIL. Also gives roles that cover the result."""

    def tokens_of(self, texts: Iterable[str]) -> tuple[list[Any], Longs]:
        """The tokens of a few short texts, end to end, and the offsets that cut them."""
        utf8 = END_OF_STRING.join([*map(to_utf8, texts), b""])
        return split_text(*self.ready(utf8), ord(END_OF_STRING))

    def split(self, texts: Iterable[str]) -> list[list[str]]:
        """The same as a list for each text."""
        tokens, offsets = self.tokens_of(texts)
        return [tokens[start:stop] for start, stop in pairwise(offsets)]


_FASTTEXT_ROLES = ascii_roles(b" \n\r\t\v\f\0")

SPLITTERS = {
    "whitespace": Splitter(None, lambda utf8: (utf8, whitespace_roles())),
    "words": Splitter(words.normalise, words.ready),
    "icu": Splitter(icu.normalise, icu.ready),
    "fasttext": Splitter(None, lambda utf8: (utf8, _FASTTEXT_ROLES)),
}
_EARLIER = {("words", 1): Splitter(words.normalise_in_revision_1, words.ready_in_revision_1)}


def require_package(tokenizer: object) -> None:
    if tokenizer == "icu":
        require_extra("icu", "icu4py")


def splitter_named(name: str, revision: int) -> Splitter:
    require_package(name)
    return _EARLIER.get((name, revision), SPLITTERS[name])


def checked_revision(values: dict[str, Any]) -> int:
    """The revision among the values of a file. The first files have none."""
    revision = values.get("revision", 1)
    integer(1).check("revision", revision)
    if revision > REVISION:
        raise InputError("its tokenizer needs a newer fastembed; upgrade")
    return int(revision)
