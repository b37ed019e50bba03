"""`Corpus.filter`: chooses words by their counts, their spread and their spelling."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ..basics.arrays import Longs
from ..basics.errors import InputError
from ..basics.options import SWITCH, TEXT, WORDS, Rule, check_options, integer, option
from .counts import document_frequencies
from .document_bounds import DOCUMENT_BOUND, in_enough_documents
from .encoding import Encoded
from .origin import SOURCE_COLUMN, Origin
from .selection import keep_words, not_among, select_documents, with_only_columns
from .stop_lists import StopWords
from .symptoms import warn_of_idle_stop_words
from .tokenizers import TextRules
from .vocabulary import Key, counts_of, key_type_of, keys_at


def _compiles(pattern: "str | re.Pattern[str]") -> bool:
    try:
        return isinstance(re.compile(pattern).pattern, str)
    except re.error:
        return False


_PATTERN = Rule("a regular expression", (str, re.Pattern), _compiles, str).or_none()
_LIMIT = integer(1).or_none()


@dataclass(frozen=True, kw_only=True)
class Filter:
    """A word stays if it passes every test. All counts are of the corpus before filtering."""

    min_count: int = option(1, integer(0), "Leave out words that occur fewer times than this.")
    max_count: int | None = option(None, _LIMIT, "Leave out words that occur more times than this.")
    min_df: float = option(
        1,
        DOCUMENT_BOUND,
        "Leave out words that are in fewer documents than this: 5 is five documents, and 0.01 is "
        "1% of them.",
    )
    max_df: float = option(
        1.0,
        DOCUMENT_BOUND,
        "Leave out words that are in more documents than this: 500 is five hundred documents, and "
        "0.5 is half of them.",
    )
    min_sources: int = option(
        1,
        integer(1),
        "Leave out words that are in fewer sources than this. A source is a whole document, before "
        "it was split into passages, so this removes a name that fills only one book.",
    )
    source_column: str | None = option(
        None,
        TEXT.or_none(),
        "A column of the metadata, such as the author. Each distinct value in it then counts as "
        "one source for `min_sources`.",
    )
    min_length: int = option(
        0,
        integer(0),
        "Leave out words with fewer characters than this. Keep it low for Chinese and Japanese, "
        "where most words have one or two.",
    )
    max_length: int | None = option(None, _LIMIT, "Leave out words with more characters than this.")
    numbers: bool = option(
        True, SWITCH, "Keep words that have digits but no letter. `numbers=False` leaves them out."
    )
    pattern: "str | re.Pattern[str] | None" = option(
        None, _PATTERN, "Keep only the words that this pattern matches from start to end."
    )
    vocabulary: Collection[Key] | None = option(None, WORDS.or_none(), "Keep only these words.")
    max_words: int | None = option(
        None, _LIMIT, "Of the words that pass the other tests, keep only this many: the commonest."
    )

    def __post_init__(self) -> None:
        check_options(self)

    def apply(self, encoded: Encoded, origin: Origin) -> Encoded:
        """Without the origin's stop words, too."""
        counts, n_documents = counts_of(encoded.vocabulary), encoded.n_documents
        low = self.min_count if self.min_count > 1 else 0  # a matrix may have empty columns
        words = np.flatnonzero((counts >= low) & (counts <= (self.max_count or np.inf)))
        frequencies = partial(document_frequencies, encoded)
        words = in_enough_documents(words, self.min_df, self.max_df, n_documents, frequencies)
        if self.min_sources > 1 or self.source_column:
            by_source = _by_source(encoded, origin, self.source_column)
            words = words[document_frequencies(by_source)[words] >= self.min_sources]
        words = not_among(origin.rules.stop_words, encoded.vocabulary, words)
        words = self._by_spelling(encoded, origin.rules, words)
        if self.max_words:
            words = np.sort(words[np.argsort(-counts[words], kind="stable")[: self.max_words]])
        if counts.any() and not counts[words].any():
            raise InputError(
                f"the filter leaves none of the {len(counts):,} words of {n_documents:,} "
                "documents; loosen it, and see corpus.summary() for what the corpus holds"
            )
        is_unnamed = origin.form == "counts" and key_type_of(encoded.vocabulary) is int
        return (with_only_columns if is_unnamed else keep_words)(encoded, words)

    def _by_spelling(self, encoded: Encoded, rules: TextRules, words: Longs) -> Longs:
        tests: list[Callable[[Any], object]] = []
        if self.min_length or self.max_length:
            lengths = range(self.min_length, (self.max_length or 2**62) + 1)
            tests.append(lambda word: len(word) in lengths)
        if not self.numbers:
            tests.append(lambda word: any(map(str.isalpha, word)) or not _has_digit(word))
        if self.pattern is not None:
            tests.append(re.compile(self.pattern).fullmatch)
        if tests and len(words) and key_type_of(encoded.vocabulary) is int:
            raise InputError(
                "min_length, max_length, numbers and pattern look at spellings, but these tokens "
                "are integers; name a matrix's columns with Corpus.from_counts(matrix, vocabulary)"
            )
        if self.vocabulary is not None:
            tests.append(rules.spellings(self.vocabulary).__contains__)
        for test in tests:
            words = words[[bool(test(word)) for word in keys_at(encoded.vocabulary, words)]]
        return words


def filter_words(
    encoded: Encoded, origin: Origin, tests: Filter, stop_words: StopWords
) -> tuple[Encoded, Origin]:
    """The stop words join the corpus's own, so that models leave them out of later text too."""
    more = TextRules.of("whitespace", stop_words)
    origin = replace(origin, rules=origin.rules.with_stop_words(more.stop_words))
    warn_of_idle_stop_words(encoded.vocabulary, origin, more)
    return tests.apply(encoded, origin), origin


def _has_digit(word: str) -> bool:
    return any(map(str.isnumeric, word))


def _by_source(encoded: Encoded, origin: Origin, name: str | None) -> Encoded:
    """With all the documents of a source as one. Unsplit documents are their own sources."""
    if name is None and not origin.passages:
        return encoded
    _, sources = origin.metadata.column(name or SOURCE_COLUMN, "source_column").distinct()
    if (np.diff(sources) < 0).any():
        order = np.argsort(sources, kind="stable")
        encoded, sources = select_documents(encoded, order, keep_columns=True), sources[order]
    firsts = np.flatnonzero(np.diff(sources, prepend=-1))
    return replace(encoded, offsets=np.append(encoded.offsets[firsts], len(encoded.tokens)))
