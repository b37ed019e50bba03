"""Which words get vectors."""

import reprlib
from collections.abc import Collection, Container
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..basics.arrays import Array, Longs
from ..basics.errors import InputError, warn
from ..corpus import Key, Vocabulary
from ..corpus.corpus import require_word_order
from ..corpus.selection import frequent_words, not_among
from ..corpus.vocabulary import counts_of, find_keys, keys_at, take_keys
from ..training.documents import Documents


class WordOptions(Protocol):
    min_count: int
    max_vocab_size: int | None
    keep_words: Collection[Key] | None


def choose_words(
    model: WordOptions,
    documents: Documents,
    known: Vocabulary | None = None,
    given: Container[Key] = (),
) -> tuple[Vocabulary, Longs]:
    """The model's vocabulary, and the row there of each of the documents' words, or -1.

    `known` words come first. A kept word that is not found gets a row if its vector is `given`.
    """
    require_word_order(documents.corpus, model)
    keep_words = () if model.keep_words is None else list(model.keep_words)
    stop_words = documents.rules.stop_words - documents.corpus.stop_words
    choice = _WordChoice(model.min_count, model.max_vocab_size, keep_words, stop_words)
    return choice.choose(documents.vocabulary, known, given)


def keep_vocabulary(
    model: WordOptions, documents: Documents, known: Vocabulary
) -> tuple[Vocabulary, Longs]:
    """As `choose_words`, for a vocabulary that must stay as it is."""
    require_word_order(documents.corpus, model)
    if not counts_of(documents.vocabulary).any():
        raise InputError("the documents have no tokens to learn from")
    return known, find_keys(known, documents.vocabulary)


def require_pairs(documents: Documents, rows: Longs) -> None:
    if not documents.have_pairs(rows):
        raise InputError(
            "no document has two words to learn from; check that the text is split into tokens, "
            "that a line holds more than one word, and that min_count leaves enough of them"
        )


@dataclass(frozen=True)
class _WordChoice:
    min_count: int
    max_size: int | None
    keep_words: Collection[Key]
    stop_words: frozenset[Key]

    def choose(
        self, found: Vocabulary, known: Vocabulary | None, given: Container[Key]
    ) -> tuple[Vocabulary, Longs]:
        counts = counts_of(found)
        rows = np.full(len(found), -1) if known is None else find_keys(known, found)
        wanted = np.zeros(len(found), bool)
        wanted[[found.index(word) for word in self.keep_words if word in found]] = True
        if known is None and not wanted.any():
            fresh = frequent_words(found, self.min_count, self.stop_words)
        else:
            fresh = np.flatnonzero((rows < 0) & (wanted | (counts >= self.min_count)))
            fresh = not_among(self.stop_words, found, fresh)
        absent = self._absent_words(found, known or (), given)
        n_known = len(known or ())
        fresh = self._within_limit(fresh, wanted[fresh], n_known, len(absent))
        rows[fresh] = n_known + np.arange(len(fresh))
        if known is None and not absent:
            return take_keys(found, fresh), rows

        totals = np.zeros(n_known + len(fresh) + len(absent), np.int64)
        totals[:n_known] = counts_of(known) if known else 0
        totals[rows[rows >= 0]] += counts[rows >= 0]
        return Vocabulary([*(known or ()), *keys_at(found, fresh), *absent], totals), rows

    def _absent_words(
        self, found: Vocabulary, known: Container[Key], given: Container[Key]
    ) -> list[Key]:
        missing = {word for word in self.keep_words if word not in found and word not in known}
        absent = sorted(missing, key=repr)
        if unknown := [word for word in absent if word not in given]:
            warn(f"keep_words that are not in the corpus get no vector: {reprlib.repr(unknown)}")
        return [word for word in absent if word in given]

    def _within_limit(self, fresh: Longs, wanted: Array, n_known: int, n_absent: int) -> Longs:
        if self.max_size is None:
            return fresh
        room = max(0, self.max_size - n_known) - n_absent
        if wanted.sum() > room:
            raise InputError(f"max_vocab_size={self.max_size} leaves no room for all keep_words")
        return np.sort(fresh[np.argsort(~wanted, kind="stable")[:room]])
