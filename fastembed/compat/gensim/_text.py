"""gensim's ways of splitting and cleaning text, which `utils` offers."""

import re
import string
import unicodedata
from collections.abc import Iterator

_WORD = re.compile(r"[^\W\d]+")
_ASCII_WORDS = (
    "".join(
        sign.lower() if sign in f"{string.ascii_letters}_" else " " for sign in map(chr, range(128))
    )
    .encode()
    .ljust(256)
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


def any2unicode(text: str | bytes, encoding: str = "utf8", errors: str = "strict") -> str:
    return text if isinstance(text, str) else str(text, encoding, errors)


def any2utf8(text: str | bytes, errors: str = "strict", encoding: str = "utf8") -> bytes:
    return any2unicode(text, encoding, errors).encode()


def deaccent(text: str | bytes) -> str:
    """The text without its combining marks: "déjà" becomes "deja"."""
    text = any2unicode(text)
    if text.isascii():
        return text
    return unicodedata.normalize(
        "NFC", _NOT_ASCII.sub(_unless_mark, unicodedata.normalize("NFD", text))
    )


def _unless_mark(match: re.Match[str]) -> str:
    return "" if unicodedata.category(match[0]) == "Mn" else match[0]


def simple_tokenize(text: str) -> Iterator[str]:
    """The runs of letters and underscores."""
    yield from _WORD.findall(text)


def tokenize(
    text: str | bytes,
    lowercase: bool = False,
    deacc: bool = False,
    encoding: str = "utf8",
    errors: str = "strict",
    to_lower: bool = False,
    lower: bool = False,
) -> Iterator[str]:
    """As `simple_tokenize`. `lowercase`, `to_lower` and `lower` all mean the same."""
    text = any2unicode(text, encoding, errors)
    text = text.lower() if lowercase or to_lower or lower else text
    return simple_tokenize(deaccent(text) if deacc else text)


def simple_preprocess(
    doc: str | bytes, deacc: bool = False, min_len: int = 2, max_len: int = 15
) -> list[str]:
    """The words in lower case, without those of other lengths or that start with an underscore."""
    text = any2unicode(doc, errors="ignore")
    if text.isascii():  # a table is several times as fast as the pattern
        words = text.encode().translate(_ASCII_WORDS).decode().split()
    else:
        words = _WORD.findall(deaccent(text.lower()) if deacc else text.lower())
    if "_" in text:
        words = [word for word in words if word[0] != "_"]
    return [word for word in words if min_len <= len(word) <= max_len]
