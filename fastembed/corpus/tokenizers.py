"""How text becomes tokens. The built-in tokenizers are tables of roles for the C splitter."""

import re
import sys
import unicodedata
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cache, partial
from inspect import iscode
from typing import Any

import numpy as np

from .._native.lexicon import JOINER, LETTER, SEPARATOR
from ..basics.arrays import Array
from ..basics.errors import InputError, warn
from ..basics.options import Rule, is_word_list
from ..storage import Contents
from .stop_words import ENGLISH_STOP_WORDS
from .vocabulary import Key

Tokenizer = str | Callable[[str], Iterable[Key]]
StopWords = str | Collection[Key] | None

_PLAIN_TYPES = (str, int, re.Pattern)  # which equal their copies
_LAST_SPACE = 0x3000
_EMOJI_MARKS = (0xFE0E, 0xFE0F, 0x20E3)  # invisible, and part of the symbol before them


@dataclass(frozen=True)
class Splitter:
    prepare: Callable[[str], str] | None
    """Must give the same for a text as for its parts, when it is cut at a space."""
    roles: Callable[[], Array]


@cache
def _whitespace_roles() -> Array:
    spaces = [chr(code).isspace() for code in range(_LAST_SPACE + 1)]
    return np.where(spaces, SEPARATOR, LETTER).astype(np.uint8)


@cache
def _word_roles() -> Array:
    categories = map(unicodedata.category, map(chr, range(sys.maxunicode + 1)))
    roles = bytearray(LETTER if c[0] in "LM" or c == "Nd" else SEPARATOR for c in categories)
    roles[ord("'")] = JOINER
    for code in _EMOJI_MARKS:
        roles[code] = SEPARATOR
    return np.frombuffer(roles, np.uint8)


def _normalise(text: str) -> str:
    return (
        unicodedata.normalize("NFC", text).lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    )


SPLITTERS = {
    "whitespace": Splitter(None, _whitespace_roles),
    "words": Splitter(_normalise, _word_roles),
}


def _are_stop_words(value: Any) -> bool:
    return value == "english" if isinstance(value, str) else is_word_list(value)


TOKENIZER = Rule(
    "'whitespace', 'words' or a function from a text to its tokens",
    (str, Callable),  # type: ignore[arg-type]
    lambda value: callable(value) or value in SPLITTERS,
    str,
)
STOP_WORDS = Rule(
    "'english' or a collection of words", (Collection,), _are_stop_words, str
).or_none()


def _unsaved_tokenizer(text: str) -> Iterable[Key]:
    raise InputError(
        "this model was fitted with a tokenizer function, and functions are never saved; "
        "pass it again with fastembed.load(path, tokenizer=...), or give token lists"
    )


def _source_of(function: Any) -> object:
    """What a function has in common with its copies, which `clone` and pickles make."""
    if isinstance(function, partial):
        arguments = [*function.args, *function.keywords.values()]
        return _source_of(function.func), [a for a in arguments if isinstance(a, _PLAIN_TYPES)]
    if code := getattr(function, "__code__", None):
        return code.co_code, code.co_names, [c for c in code.co_consts if not iscode(c)]
    owner = getattr(function, "__self__", None)
    name = getattr(function, "__qualname__", type(function).__qualname__)
    return name, owner if isinstance(owner, _PLAIN_TYPES) else None


@dataclass(frozen=True)
class TextRules:
    """What a corpus or a fitted model does to text."""

    tokenizer: Tokenizer
    stop_words: frozenset[Key]

    @classmethod
    def of(cls, tokenizer: Tokenizer, stop_words: StopWords) -> "TextRules":
        TOKENIZER.check("tokenizer", tokenizer)
        STOP_WORDS.check("stop_words", stop_words)
        if stop_words is None:
            return cls(tokenizer, frozenset())
        words = ENGLISH_STOP_WORDS if isinstance(stop_words, str) else stop_words
        return cls(tokenizer, frozenset(str(w) if isinstance(w, str) else int(w) for w in words))

    def require_same_tokenizer(self, of_corpus: Tokenizer) -> None:
        mismatch = (
            f"the corpus was split with tokenizer={of_corpus!r}, but the model has "
            f"tokenizer={self.tokenizer!r}; give both the same"
        )
        if of_corpus != self.tokenizer and not (callable(of_corpus) and callable(self.tokenizer)):
            raise InputError(mismatch)
        if self.has_other_function(of_corpus):  # which may yet do the same
            warn(mismatch)

    def has_other_function(self, tokenizer: Tokenizer | None) -> bool:
        """Whether both are functions, and neither is a copy of the other."""
        both = self.tokenizer, tokenizer
        if not all(callable(f) and f is not _unsaved_tokenizer for f in both):
            return False
        return bool(_source_of(self.tokenizer) != _source_of(tokenizer))

    def store_function(self, contents: Contents) -> None:
        if callable(self.tokenizer) and self.tokenizer is not _unsaved_tokenizer:
            contents.objects["tokenizer"] = self.tokenizer

    def to_values(self) -> dict[str, Any]:
        name = None if callable(self.tokenizer) else self.tokenizer
        return {"tokenizer": name, "stop_words": self.stop_words}

    @classmethod
    def from_values(cls, values: dict[str, Any], tokenizer: Tokenizer | None) -> "TextRules":
        saved = values["tokenizer"]
        if saved and tokenizer not in (None, saved):
            raise InputError(f"it was made with tokenizer={saved!r}, so it takes no other")
        return cls.of(saved or tokenizer or _unsaved_tokenizer, values["stop_words"])


PLAIN = TextRules("whitespace", frozenset())
