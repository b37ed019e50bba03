"""Bags of words, which are lists of (id, value), and corpora of them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from numbers import Number
from typing import Any, TypeVar

Bow = Sequence[tuple[int, float]]

_Item = TypeVar("_Item")


def as_corpus(given: Any) -> tuple[bool, Any]:
    """Whether it is a corpus, and not one bag; and itself, whole even if it is an iterator."""
    if not isinstance(given, list):
        if "Corpus" in type(given).__name__:
            return True, given
        if isinstance(given, Iterator):
            head = list(islice(given, 1))
            rest = chain(head, given)
            return (True, rest) if as_corpus(head)[0] else (False, list(rest))
    for first in given:
        if isinstance(first, str) or not isinstance(first, Iterable):
            break
        return not isinstance(next(iter(first), None), Number | str), given
    return False, given


def in_chunks(items: Iterable[_Item], size: int) -> Iterator[list[_Item]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def words_by_id(id2word: Mapping[int, Any] | None, n_words: int) -> list[Any]:
    """Keys for a native vocabulary. They are the ids, unless each id has a word of its own."""
    words = [None if id2word is None else id2word.get(number) for number in range(n_words)]
    are_keys = all(isinstance(word, str) for word in words) and len(set(words)) == n_words
    return words if are_keys else list(range(n_words))
