"""Pieces of a corpus, each small enough to be encoded by one thread in a few milliseconds.

A block gives the ids of its tokens, and where documents end among them. Tokens after the last end
belong to a document that a later block completes.
"""

import array
import operator
import re
import reprlib
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np

from .._native.lexicon import Lexicon
from .._native.lines import with_marks
from ..basics.arrays import Array, Ids, Longs, slices
from ..basics.errors import InputError, InputTypeError
from ..files.reading import to_utf8
from .splitters import END_OF_STRING, Splitter

TEXT_BLOCK_SIZE = 2**20
TOKEN_BLOCK_SIZE = 2**16

_FEW_WORDS = 256
_SPACE = re.compile(b" ")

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
class JoinedWordBlock:
    """Unlike a list of words, it is encoded in batches and without the GIL."""

    key_type: ClassVar[type] = str
    text: str
    """The words with NUL between them."""
    ends: Longs

    @property
    def words(self) -> list[str]:
        return self.text.split("\0")

    def encode(self, lexicon: Lexicon) -> tuple[Ids, Longs]:
        utf8 = np.frombuffer(to_utf8(self.text), np.uint8)
        gaps = np.flatnonzero(utf8 == 0)
        bounds = np.concatenate([[0], gaps - np.arange(len(gaps)), [len(utf8) - len(gaps)]])
        return lexicon.add_packed(utf8.compress(utf8 != 0), bounds), self.ends


@dataclass
class PackedWordBlock:
    key_type: ClassVar[type] = str
    utf8: Array
    bounds: Longs
    """Word i is `utf8[bounds[i]:bounds[i + 1]]`."""
    ends: Longs

    def encode(self, lexicon: Lexicon) -> tuple[Ids, Longs]:
        return lexicon.add_packed(self.utf8, self.bounds), self.ends


@dataclass
class IntegerBlock:
    key_type: ClassVar[type] = int
    values: Longs
    ends: Longs

    def encode(self, lexicon: Lexicon) -> tuple[Ids, Longs]:
        return lexicon.add_integers(self.values), self.ends


ListBlock = WordBlock | JoinedWordBlock | IntegerBlock
Block = TextBlock | PackedWordBlock | ListBlock


def blocks_of_lines(parts: Callable[[int], Iterable[Text]], splitter: Splitter) -> Iterator[Block]:
    """`parts` cuts the text to a given size, between words. A line feed ends a document."""
    return (TextBlock(text, b"\n", splitter) for text in parts(TEXT_BLOCK_SIZE))


def blocks_of_strings(documents: Iterable[str], splitter: Splitter) -> Iterator[Block]:
    def block(texts: list[bytes]) -> TextBlock:
        return TextBlock(END_OF_STRING.join(texts), END_OF_STRING, splitter)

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


def blocks_of_packed_strings(utf8: Array, offsets: Longs, splitter: Splitter) -> Iterator[Block]:
    """Document i is `utf8[offsets[i]:offsets[i + 1]]`."""
    start, done, count = int(offsets[0]), 0, len(offsets) - 1
    while done < count:
        limit = start + TEXT_BLOCK_SIZE
        complete = min(int(np.searchsorted(offsets, limit)), count)
        stop = int(offsets[complete])
        if stop > limit + TEXT_BLOCK_SIZE and (space := _SPACE.search(utf8.data, limit, stop)):
            complete, stop = complete - 1, space.start()  # a long one is shared out
        ends = offsets[done + 1 : complete + 1] - start
        text = partial(with_marks, utf8[start:stop], ends, ord(END_OF_STRING))
        yield TextBlock(text, END_OF_STRING, splitter)
        start, done = stop, complete


def blocks_of_token_lists(documents: Iterable[Any]) -> Iterator[ListBlock]:
    key_type: type | None = None
    for first, tokens, ends in _flattened(documents):
        if tokens and key_type is None:
            key_type = str if isinstance(tokens[0], str) else int
        block: ListBlock
        try:
            if key_type is int:
                block = IntegerBlock(np.asarray(array.array("q", tokens)), np.array(ends))
            else:
                block = _block_of_words(tokens, np.array(ends))
        except (TypeError, OverflowError):
            index = next(i for i, token in enumerate(tokens) if not _is_key(token, key_type))
            raise _not_a_token(first + bisect_right(ends, index), tokens[index]) from None
        yield block


def _block_of_words(words: list[str], ends: Longs) -> ListBlock:
    text = "\0".join(words)  # which is also the quickest test that all are strings
    if len(words) < _FEW_WORDS or text.count("\0") >= len(words):
        return WordBlock(words, ends)
    return JoinedWordBlock(text, ends)


def _flattened(documents: Iterable[Any]) -> Iterator[tuple[int, list[Any], list[int]]]:
    """Copies the tokens at once, since a generator may reuse its list."""
    first = 0
    tokens: list[Any] = []
    ends: list[int] = []
    for position, document in enumerate(documents):
        if isinstance(document, np.ndarray):
            document = (
                np.ma.compressed(document) if np.ma.is_masked(document) else document
            ).tolist()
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


def _not_a_token(position: int, token: object) -> InputTypeError:
    remedy = "if each document is a row of a table, give the position of the text as column="
    if isinstance(token, tuple):
        remedy = "read bags of words with Corpus.from_counts; from (word, tag) pairs, drop the tags"
    return InputTypeError(
        f"document {position} holds the token {reprlib.repr(token)}, but tokens must be all str or "
        f"all 64-bit int; {remedy}"
    )


def not_a_document(position: int, value: object, expected: str) -> InputTypeError:
    found = f"document {position} is {reprlib.repr(value)} ({type(value).__name__})"
    if isinstance(value, bytes):
        return InputTypeError(f"{found}; decode it to a str first, as with .decode()")
    if isinstance(value, Mapping):
        return InputTypeError(
            f"{found}; name the key of its text, as in Corpus(rows, column='text')"
        )
    if isinstance(value, Iterable) and value is not np.ma.masked:
        return InputTypeError(f"{found}, but {expected} was expected")
    return InputTypeError(f"{found}, but {expected} was expected; fill in or drop missing values")


def blocks_of_arrays(values: Array, offsets: Array) -> Iterator[Block]:
    return (IntegerBlock(_as_int64(values[span]), ends) for span, ends in _token_runs(offsets))


def blocks_of_packed_words(utf8: Array, bounds: Longs, offsets: Longs) -> Iterator[Block]:
    """`bounds` cut the bytes into words, and `offsets` the words into documents."""
    for span, ends in _token_runs(offsets):
        yield PackedWordBlock(utf8, bounds[span.start : span.stop + 1], ends)


def _token_runs(offsets: Array) -> Iterator[tuple[slice, Longs]]:
    """Each block's tokens, and where documents end among them."""
    done = 0
    for span in list(slices(int(offsets[-1]), TOKEN_BLOCK_SIZE)) or [slice(0, 0)]:
        complete = int(np.searchsorted(offsets, span.stop, side="right")) - 1
        yield span, offsets[done + 1 : complete + 1] - span.start
        done = complete


def blocks_of_rows(rows: Array, padding: int | None) -> Iterator[Block]:
    """Masked entries are left out, as padding is."""
    for span in slices(len(rows), TOKEN_BLOCK_SIZE // max(1, rows.shape[1])):
        part, real = np.asarray(rows[span]), ~np.ma.getmaskarray(rows[span])
        if padding is not None:
            real &= part != padding
        yield IntegerBlock(_as_int64(part[real]), np.cumsum(real.sum(axis=1)))


def _as_int64(values: Array) -> Longs:
    if values.dtype == np.uint64 and values.size and values.max() >= 2**63:
        raise InputError(
            f"the token {values.max()} is too large; integer tokens must be below 2**63"
        )
    return np.ascontiguousarray(values, np.int64)
