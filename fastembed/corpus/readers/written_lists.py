"""Lists of tokens that became text, as they do in a CSV file: ['tea', 'and', 'cake']."""

import ast
import json
import re
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ...basics.errors import InputError
from ..vocabulary import Key

_STRING = r"""'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*\""""
_ITEM = re.compile(rf"{_STRING}|-?[0-9]+")
# NumPy puts no commas between the items.
_OPEN, _CLOSE = r"(?:\[|[({](?=['\")]))", r"[])}]"  # tuples and sets only of strings
_LIST = re.compile(rf"\s*{_OPEN}\s*(?:(?:{_ITEM.pattern})(?:,\s*|\s+|(?={_CLOSE})))*{_CLOSE}\s*")


def are_written_lists(head: Sequence[Any]) -> bool:
    if head and isinstance(head[0], str) and head[0][:1].isalnum():  # as most texts start
        return False
    filled = [text for text in head if isinstance(text, str) and text.strip()]
    return all(map(_LIST.fullmatch, filled)) and any(len(_ITEM.findall(t)) > 1 for t in filled)


def read_lists(texts: Iterable[str]) -> Iterator[list[Key]]:
    for position, text in enumerate(texts):
        try:
            tokens = _tokens(text)
        except (ValueError, SyntaxError):
            raise InputError(
                f"the first documents are lists of tokens written as text, but document {position} "
                f"is {reprlib.repr(text)}; fix it, or pass tokenizer=str.split to read all as text"
            ) from None
        yield tokens


def as_prose(text: str) -> str:
    """A list's tokens with spaces between them. Any other text stays as it is."""
    try:
        return " ".join(map(str, _tokens(text)))
    except (ValueError, SyntaxError):
        return text


def _tokens(text: str) -> list[Key]:
    if text.strip() and not _LIST.fullmatch(text):
        raise ValueError("not a list")
    return list(map(_token, _ITEM.findall(text)))


def _token(item: str) -> Key:
    if item[0] not in "'\"":
        return int(item)
    if "\\" not in item:
        return item[1:-1]
    is_json = item[0] == '"' and "\\x" not in item and "\\U" not in item
    return str(json.loads(item) if is_json else ast.literal_eval(item))
