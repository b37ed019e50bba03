"""Reads a short list of documents, such as one request to a server, in microseconds.

The tokens stay Python objects, so there is nothing to number or merge. Whatever is long or unusual
is left to `reading.py`, which gives the same documents, warnings and errors.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from .._native.token_lists import flatten, leave_out, pack_words, rank_tokens, total_length
from ..basics.arrays import Longs
from .blocks import IntegerBlock, blocks_of_token_lists
from .encoding import Encoded
from .readers.mistakes import check_strings, check_token_lists
from .readers.peeking import PEEK
from .readers.sources import tokenized
from .readers.written_lists import are_written_lists
from .reading import check_settings
from .tokenizers import TextRules
from .vocabulary import Key, PackedWords, packed_vocabulary

# Beyond these it is quicker to number the distinct words first, and to look up each only once.
MOST_TOKENS, MOST_CHARACTERS = 2**15, 2**18


@dataclass(eq=False, slots=True)
class Request:
    """Document i is `tokens[offsets[i]:offsets[i + 1]]`."""

    tokens: list[Key]
    offsets: Longs
    form: Literal["text", "tokens"]

    @property
    def key_type(self) -> type:
        return int if self.tokens and isinstance(self.tokens[0], int) else str

    def without(self, words: frozenset[Key]) -> "Request":
        return Request(*leave_out(self.tokens, self.offsets, words), self.form) if words else self

    def encoded(self, precedence: Longs | None = None) -> Encoded:
        """Equally frequent words are in order of their tokens' `precedence`, or of appearance."""
        ids, words, counts = rank_tokens(self.tokens, precedence)
        keys = (
            np.array(words, np.int64) if self.key_type is int else PackedWords(*pack_words(words))
        )
        return Encoded(ids, self.offsets, packed_vocabulary(keys, counts))


def read_request(
    source: Any, rules: TextRules, threads: int | None, progress: bool | None
) -> Request | None:
    """With the stop words still in it. None, and no warning, if the source is not a request."""
    if type(source) not in (list, tuple) or not 0 < len(source) <= MOST_TOKENS:
        return None
    check_settings(threads, progress)
    length = total_length(documents := list(source))
    if type(documents[0]) is str:
        return _of_texts(documents, rules) if 0 <= length <= MOST_CHARACTERS else None
    return _of_token_lists(documents) if 0 <= length <= MOST_TOKENS else None


def _of_texts(texts: list[str], rules: TextRules) -> Request | None:
    splitter, head = rules.splitter, texts[:PEEK]
    if splitter and are_written_lists(head):
        return None
    check_strings(head)
    tokens, offsets = splitter.tokens_of(texts) if splitter else _tokens_by(rules.tokenizer, texts)
    return Request(tokens, offsets, "text")


def _tokens_by(function: str | Callable[[str], Any], texts: list[str]) -> tuple[list[Any], Longs]:
    """Through blocks, which check what the function gives."""
    tokens: list[Any] = []
    offsets = [0]
    for block in blocks_of_token_lists(tokenized(texts, function)):
        offsets += (block.ends + len(tokens)).tolist()
        tokens += block.values.tolist() if isinstance(block, IntegerBlock) else block.words
    return tokens, np.array(offsets, np.int64)


def _of_token_lists(documents: list[Any]) -> Request | None:
    if (flat := flatten(documents)) is None:
        return None
    check_token_lists(documents[:PEEK])
    return Request(*flat, "tokens")
