"""Tokens that gensim takes and the engine does not: None, NaN, bytes, tuples, or a mixture."""

from collections.abc import Collection, Iterable, Sized
from typing import Any

import numpy as np

from .... import Corpus


class NumberedCorpus(Corpus):
    """Each of its tokens is a position in `originals`."""

    def __init__(self, sentences: Iterable[Collection[Any]], threads: int) -> None:
        numbers: dict[Any, int] = {}
        numbered = []
        for sentence in sentences:
            if not isinstance(sentence, Sized):  # a first reading may have used it up
                raise TypeError("a sentence must be a collection")
            numbered.append([numbers.setdefault(token, len(numbers)) for token in sentence])
        super().__init__(numbered, threads=threads, progress=False)
        self.originals = list(numbers)


def as_given(corpus: Corpus, tokens: list[Any]) -> list[Any]:
    """Some of the corpus's tokens, as its source had them."""
    if isinstance(corpus, NumberedCorpus):
        return [corpus.originals[number] for number in tokens]
    return tokens


def engine_keys(words: list[Any]) -> list[Any]:
    """That same list if the engine takes it, and otherwise a distinct string for each word."""
    kinds = set(map(type, words))
    if all(issubclass(kind, str) for kind in kinds):
        return words
    are_integers = all(issubclass(kind, int | np.integer) and kind is not bool for kind in kinds)
    if are_integers and min(words) >= -(2**63) and max(words) < 2**63:
        return words
    names = list(map(str, words))
    if len(set(names)) == len(names):
        return names
    return [f"{name}#{row}" for row, name in enumerate(names)]


def in_engine_keys(corpus: Corpus, words: list[Any], threads: int) -> Corpus:
    """The corpus for a native model of `engine_keys(words)`. Unknown words may be left out."""
    keys = engine_keys(words)
    if keys is words and not isinstance(corpus, NumberedCorpus):
        return corpus
    key_of = dict(zip(words, keys, strict=True))
    known = ([key_of[t] for t in as_given(corpus, tokens) if t in key_of] for tokens in corpus)
    return Corpus(known, threads=threads, progress=False)
