"""New documents, with each word's place in a vocabulary that was learned earlier."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .._native.token_lists import count_found
from ..basics.arrays import Doubles, Ids, Longs, read_only
from .corpus import Corpus, corpus_of_request, encoded_of
from .encoding import Encoded
from .readers.sources import Source
from .requests import Request, read_request
from .selection import select_words
from .tokenizers import TextRules
from .unknown_words import are_enough_known
from .vocabulary import Key, Vocabulary, find_keys

_FEW = 2**10
_FIRST_POSITIONS = read_only(np.arange(_FEW, dtype=np.int32))  # a view is quicker than a new array


@dataclass(eq=False, slots=True)
class Matched:
    tokens: Ids
    """Positions in `words`."""
    offsets: Longs
    weights: Doubles | None
    words: list[Key]
    """They need not be distinct."""
    rows: Longs
    """The position of each in the vocabulary, or -1."""
    vocabulary: Vocabulary
    corpus: Callable[[], Corpus]
    """Gives the same documents as a corpus, for the few callers that need more of them."""

    @classmethod
    def of_corpus(cls, corpus: Corpus, vocabulary: Vocabulary) -> "Matched":
        own, words = encoded_of(corpus), list(corpus.vocabulary)
        rows = find_keys(vocabulary, words)
        return cls(own.tokens, own.offsets, own.weights, words, rows, vocabulary, lambda: corpus)

    @classmethod
    def of_request(cls, request: Request, rules: TextRules, vocabulary: Vocabulary) -> "Matched":
        words = request.tokens
        tokens, rows = _positions(len(words)), find_keys(vocabulary, words)

        def corpus() -> Corpus:
            return corpus_of_request(request, rules)

        return cls(tokens, request.offsets, None, words, rows, vocabulary, corpus)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def known(self) -> Encoded:
        """The documents in the vocabulary itself, without the other words."""
        return select_words(self, self.rows, self.vocabulary)


def _positions(count: int) -> Ids:
    return _FIRST_POSITIONS[:count] if count <= _FEW else np.arange(count, dtype=np.int32)


def read_matched(
    source: Source,
    rules: TextRules,
    vocabulary: Vocabulary,
    threads: int | None,
    progress: bool | None,
    read_and_check: Callable[[Source], Corpus],
) -> Matched:
    """`read_and_check` reads any source, and tells if its words do not suit the vocabulary.

    A request goes through it only if it has so few known words that there may be something to tell.
    """
    request = read_request(source, rules, threads, progress)
    if request is None:
        return Matched.of_corpus(read_and_check(source), vocabulary)
    matched = Matched.of_request(request.without(rules.stop_words), rules, vocabulary)
    if not are_enough_known(count_found(matched.rows), len(matched.rows)):
        read_and_check(matched.corpus())
    return matched
