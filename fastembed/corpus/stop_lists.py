"""What `stop_words` takes: the words themselves, a language's list, or a file."""

import os
import re
import reprlib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from ..basics.errors import InputError, warn
from ..basics.options import Rule, is_word_list
from ..files.reading import Decoding
from .english_stop_words import ENGLISH_STOP_WORDS
from .vocabulary import Key

StopWords = str | os.PathLike[str] | Collection[Key] | None

# The package stopwordsiso knows its lists only by their ISO 639-1 codes.
_LANGUAGES = """
    afrikaans:af arabic:ar armenian:hy basque:eu bengali:bn breton:br bulgarian:bg catalan:ca
    chinese:zh croatian:hr czech:cs danish:da dutch:nl english:en esperanto:eo estonian:et
    finnish:fi french:fr galician:gl german:de greek:el gujarati:gu hausa:ha hebrew:he hindi:hi
    hungarian:hu indonesian:id irish:ga italian:it japanese:ja korean:ko kurdish:ku latin:la
    latvian:lv lithuanian:lt malay:ms marathi:mr norwegian:no persian:fa polish:pl portuguese:pt
    romanian:ro russian:ru slovak:sk slovenian:sl somali:so sotho:st spanish:es swahili:sw
    swedish:sv tagalog:tl thai:th turkish:tr ukrainian:uk urdu:ur vietnamese:vi yoruba:yo zulu:zu
"""
LANGUAGE_CODES = dict(entry.split(":") for entry in _LANGUAGES.split())

# Snowball's comments follow a bar. A "#" needs a space after it, since "#tea" can be a token.
_COMMENT = re.compile(r"(^|\s)(\|.|#+\s).*|\s\|$")
_ROW_OF_WORDS = re.compile(r"\w\W*[,;]\W*\w+\W*[,;]")


def _code_of(language: str) -> str | None:
    name = language.lower()
    return name if name in LANGUAGE_CODES.values() else LANGUAGE_CODES.get(name)


def _are_stop_words(value: Any) -> bool:
    """An unknown language has an error of its own, so that the option's help need not list all."""
    if isinstance(value, str) and _code_of(value) is None:
        raise InputError(
            "stop_words must be a collection of words, the pathlib.Path of a file with a word on "
            f"each line, or a language ({', '.join(LANGUAGE_CODES)}), not {reprlib.repr(value)}"
        )
    return isinstance(value, str | os.PathLike) or is_word_list(value)


def _parse(argument: str) -> str | Path:
    is_bare_name = argument.isalpha() and not Path(argument).is_file()
    return argument if _code_of(argument) or is_bare_name else Path(argument)


STOP_WORDS = Rule(
    "a collection of words, the pathlib.Path of a file, or a language",
    (Collection, os.PathLike),
    _are_stop_words,
    _parse,
).or_none()


def stop_list(stop_words: StopWords) -> frozenset[Key]:
    STOP_WORDS.check("stop_words", stop_words)
    if isinstance(stop_words, str):
        return _of_language(stop_words)
    if isinstance(stop_words, os.PathLike):
        return _of_file(stop_words)
    words = () if stop_words is None else stop_words
    if len(words) and all(word in LANGUAGE_CODES for word in words):
        warn(
            f"stop_words={stop_words!r} leaves out only those words; name one language without a "
            "list, or join several lists from fastembed.Corpus([], stop_words=language).stop_words"
        )
    return frozenset(str(word) if isinstance(word, str) else int(word) for word in words)


def not_from_common_lists(words: list[str]) -> list[str]:
    """Lists that people borrow suit several tokenizers, with entries such as "'d" and "e.g."."""
    if not words:
        return []
    listed = frozenset().union(*map(_of_language, LANGUAGE_CODES))
    return [word for word in words if word not in listed and word[0] not in "'\u2018\u2019"]


def _of_language(language: str) -> frozenset[Key]:
    if (code := _code_of(language)) == "en":
        return ENGLISH_STOP_WORDS
    import stopwordsiso  # only now, since it reads all its lists

    return frozenset(stopwordsiso.stopwords(str(code)))


def _of_file(path: os.PathLike[str]) -> frozenset[Key]:
    if Path(path).exists() and not Path(path).is_file():  # a pipe would be empty the second time
        raise InputError(f"{path}: stop_words needs a plain file, with a word on each line")
    try:
        words = {_COMMENT.sub("", line).strip() for line in Decoding().lines(path)} - {""}
    except InputError as error:
        if not isinstance(error.__cause__, UnicodeError):
            raise
        raise InputError(  # the reader's remedy, encoding=, is only for the documents
            f"{path}: not valid utf-8; save the file of stop_words in that encoding"
        ) from error.__cause__
    if len(words) == 1 and any(map(_ROW_OF_WORDS.search, words)):
        raise InputError(f"{path}: the stop_words are all on one line; put one word on each line")
    return frozenset(words)
