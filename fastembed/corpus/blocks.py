"""Pieces of a corpus, each small enough to be encoded by one thread in a few milliseconds.

A block gives the ids of its tokens, and where documents end among them. Tokens after the last end
belong to a document that a later block completes.
"""

import array
import operator
import reprlib
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from .._native.lexicon import Lexicon
from ..basics.arrays import Array, Ids, Longs, slices
from ..basics.errors import InputError, InputTypeError
from ..files.reading import to_utf8
from .tokenizers import Splitter

TEXT_BLOCK_SIZE = 2**20
TOKEN_BLOCK_SIZE = 2**16

_END_OF_STRING = b"\xff"  # never occurs in UTF-8, so strings may hold any character

Text = bytes | Callable[[], bytes]
"""UTF-8, or a function with which the encoding thread reads it."""


@dataclass
class TextBlock:
    key_type: ClassVar[type] = str
    utf8: Text
    terminator: bytes
    splitter: Splitter

    def encode(self, lexicon: Lexicon) -> tuple[Ids, Longs]:
        text, roles = self.splitter.ready(self.utf8() if callable(self.utf8) else self.utf8)
        return lexicon.add_text(text, roles, ord(self.terminator))


@dataclass
class WordBlock:
    key_type: ClassVar[type] = str
    words: list[str]
    ends: Longs

    def encode(self, lexicon: Lexicon) -> tuple[Ids, Longs]:
        return lexicon.add_words(self.words), self.ends


@dataclass
class IntegerBlock:
    key_type: ClassVar[type] = int
    values: Longs
    ends: Longs

    def encode(self, lexicon: Lexicon) -> tuple[Ids, Longs]:
        return lexicon.add_integers(self.values), self.ends


Block = TextBlock | WordBlock | IntegerBlock


def blocks_of_lines(parts: Callable[[int], Iterable[Text]], splitter: Splitter) -> Iterator[Block]:
    """`parts` cuts the text to a given size, between words. A line feed ends a document."""
    return (TextBlock(text, b"\n", splitter) for text in parts(TEXT_BLOCK_SIZE))


def blocks_of_strings(documents: Iterable[str], splitter: Splitter) -> Iterator[Block]:
    def block(texts: list[bytes]) -> TextBlock:
        return TextBlock(_END_OF_STRING.join(texts), _END_OF_STRING, splitter)

    texts: list[bytes] = []
    size = 0
    for document in documents:
        start = 0
        while (cut := document.find(" ", start + TEXT_BLOCK_SIZE)) > 0:  # a long one is shared out
            yield block([*texts, to_utf8(document[start:cut])])
            texts, size, start = [], 0, cut
        texts.append(to_utf8(document[start:]))
        size += len(texts[-1]) + 1
        if size >= TEXT_BLOCK_SIZE:
            yield block([*texts, b""])
            texts, size = [], 0
    if texts:
        yield block([*texts, b""])


def blocks_of_token_lists(documents: Iterable[Any]) -> Iterator[Block]:
    key_type: type | None = None
    for first, tokens, ends in _flattened(documents):
        if tokens and key_type is None:
            key_type = str if isinstance(tokens[0], str) else int
        try:
            if key_type is int:
                block: Block = IntegerBlock(np.asarray(array.array("q", tokens)), np.array(ends))
            else:
                "".join(tokens)  # the quickest test that all are strings
                block = WordBlock(tokens, np.array(ends))
        except (TypeError, OverflowError):
            index = next(i for i, token in enumerate(tokens) if not _is_key(token, key_type))
            raise InputTypeError(
                f"document {first + bisect_right(ends, index)} holds the token "
                f"{reprlib.repr(tokens[index])}, but tokens must be all str or all 64-bit int"
            ) from None
        yield block


def _flattened(documents: Iterable[Any]) -> Iterator[tuple[int, list[Any], list[int]]]:
    """Copies the tokens at once, since a generator may reuse its list."""
    first = 0
    tokens: list[Any] = []
    ends: list[int] = []
    for position, document in enumerate(documents):
        if isinstance(document, np.ndarray):
            document = document.tolist()
        if type(document) is not list and (
            isinstance(document, str | bytes | Mapping) or not isinstance(document, Iterable)
        ):
            raise not_a_document(position, document, "a list of tokens")
        tokens.extend(document)
        ends.append(len(tokens))
        if len(tokens) + len(ends) >= TOKEN_BLOCK_SIZE:
            yield first, tokens, ends
            first, tokens, ends = position + 1, [], []
    if ends:
        yield first, tokens, ends


def _is_key(token: Any, key_type: type | None) -> bool:
    if key_type is str:
        return isinstance(token, str)
    try:
        return -(2**63) <= operator.index(token) < 2**63
    except TypeError:
        return False


def not_a_document(position: int, value: object, expected: str) -> InputTypeError:
    found = f"document {position} is {reprlib.repr(value)} ({type(value).__name__})"
    if isinstance(value, bytes):
        return InputTypeError(f"{found}; decode it to a str first, as with .decode()")
    if isinstance(value, Iterable):
        return InputTypeError(f"{found}, but {expected} was expected")
    return InputTypeError(f"{found}, but {expected} was expected; fill in or drop missing values")


def blocks_of_arrays(values: Array, offsets: Array) -> Iterator[Block]:
    done = 0
    for span in slices(len(values), TOKEN_BLOCK_SIZE):
        complete = int(np.searchsorted(offsets, span.stop, side="right")) - 1
        yield IntegerBlock(_as_int64(values[span]), offsets[done + 1 : complete + 1] - span.start)
        done = complete
    yield IntegerBlock(np.zeros(0, np.int64), np.zeros(len(offsets) - 1 - done, np.int64))


def blocks_of_rows(rows: Array, padding: int | None) -> Iterator[Block]:
    for span in slices(len(rows), TOKEN_BLOCK_SIZE // max(1, rows.shape[1])):
        part = np.asarray(rows[span])
        real = np.ones(part.shape, bool) if padding is None else part != padding
        yield IntegerBlock(_as_int64(part[real]), np.cumsum(real.sum(axis=1)))


def _as_int64(values: Array) -> Longs:
    if values.dtype == np.uint64 and values.size and values.max() >= 2**63:
        raise InputError(
            f"the token {values.max()} is too large; integer tokens must be below 2**63"
        )
    return np.ascontiguousarray(values, np.int64)
