"""Filters from text to text, and `preprocess_string`, which chains them."""

import re
import string
from collections.abc import Callable, Container, Iterable

from .._unsupported import lacking
from ..utils import to_unicode
from ._stop_words import STOPWORDS
from .porter import PorterStemmer

__all__ = [
    "DEFAULT_FILTERS",
    "STOPWORDS",
    "lower_to_unicode",
    "preprocess_documents",
    "preprocess_string",
    "remove_short_tokens",
    "remove_stopword_tokens",
    "remove_stopwords",
    "split_alphanum",
    "split_on_space",
    "stem",
    "stem_text",
    "strip_multiple_whitespaces",
    "strip_non_alphanum",
    "strip_numeric",
    "strip_punctuation",
    "strip_short",
    "strip_tags",
]

_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]+")
_BETWEEN_LETTER_AND_DIGIT = re.compile(r"(?<=[a-z])(?=[0-9])|(?<=[0-9])(?=[a-z])")


def remove_stopwords(s: str | bytes, stopwords: Container[str] | None = None) -> str:
    """Case matters, and a word next to a punctuation mark stays."""
    return " ".join(remove_stopword_tokens(to_unicode(s).split(), stopwords))


def remove_stopword_tokens(
    tokens: Iterable[str], stopwords: Container[str] | None = None
) -> list[str]:
    dropped = STOPWORDS if stopwords is None else stopwords
    return [word for word in tokens if word not in dropped]


def strip_short(s: str | bytes, minsize: int = 3) -> str:
    return " ".join(remove_short_tokens(to_unicode(s).split(), minsize))


def remove_short_tokens(tokens: Iterable[str], minsize: int = 3) -> list[str]:
    return [word for word in tokens if len(word) >= minsize]


def strip_punctuation(s: str | bytes) -> str:
    """Each run of ASCII punctuation becomes a space."""
    return _PUNCTUATION.sub(" ", to_unicode(s))


def strip_tags(s: str | bytes) -> str:
    return re.sub(r"<[^>]+>", "", to_unicode(s))


def strip_numeric(s: str | bytes) -> str:
    return re.sub(r"[0-9]+", "", to_unicode(s))


def strip_non_alphanum(s: str | bytes) -> str:
    """Each character but a letter, a digit or an underscore becomes a space."""
    return re.sub(r"\W", " ", to_unicode(s))


def strip_multiple_whitespaces(s: str | bytes) -> str:
    return re.sub(r"\s+", " ", to_unicode(s))


def split_alphanum(s: str | bytes) -> str:
    """Puts a space wherever a digit meets one of the letters a to z."""
    return _BETWEEN_LETTER_AND_DIGIT.sub(" ", to_unicode(s))


def stem_text(text: str | bytes) -> str:
    return PorterStemmer().stem_sentence(to_unicode(text))


stem = stem_text


def lower_to_unicode(text: str | bytes, encoding: str = "utf8", errors: str = "strict") -> str:
    return to_unicode(text.lower(), encoding, errors)


def split_on_space(s: str | bytes) -> list[str]:
    return list(filter(None, to_unicode(s).strip().split(" ")))


DEFAULT_FILTERS: list[Callable[[str], str]] = [
    str.lower,
    strip_tags,
    strip_punctuation,
    strip_multiple_whitespaces,
    strip_numeric,
    remove_stopwords,
    strip_short,
    stem_text,
]


def preprocess_string(
    s: str | bytes, filters: Iterable[Callable[[str], str]] = DEFAULT_FILTERS
) -> list[str]:
    """The words that are left after each filter in turn."""
    text = to_unicode(s)
    for apply in filters:
        text = apply(text)
    return text.split()


def preprocess_documents(docs: Iterable[str | bytes]) -> list[list[str]]:
    return list(map(preprocess_string, docs))


__getattr__ = lacking(__name__, dict.fromkeys(["read_file", "read_files"], "use utils.open"))
