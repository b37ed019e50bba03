"""Seed words: counts that stay in a topic for ever, which is the same as a larger prior there."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...basics.arrays import Longs, TopicIds, slices
from ...basics.errors import InputError, warn
from ...basics.options import Rule, is_word_list
from ...corpus import Key, Vocabulary
from ...corpus.vocabulary import counts_of

SeedWords = Mapping[int, Collection[Key]] | Sequence[Collection[Key]] | None


def _by_topic(seed_words: Any) -> dict[Any, Any]:
    return (
        dict(seed_words) if isinstance(seed_words, Mapping) else dict(enumerate(seed_words or ()))
    )


SEED_WORDS = Rule(
    "a list of word lists, or a dict from topic numbers to word lists",
    (Mapping, list, tuple),
    lambda value: all(
        isinstance(topic, int | np.integer) and topic >= 0 and is_word_list(words)
        for topic, words in _by_topic(value).items()
    ),
    lambda text: [words.replace(",", " ").split() for words in text.split(";")],
).or_none()


def check_seed_topics(seed_words: SeedWords, n_topics: int) -> None:
    if (last := max(_by_topic(seed_words), default=0)) >= n_topics:
        raise InputError(f"seed_words names topic {last}, but n_topics is {n_topics}")


@dataclass(frozen=True)
class Seeds:
    """Distinct pairs of a word and a topic, each with its lasting count."""

    words: Longs
    topics: Longs
    amounts: Longs

    @classmethod
    def of(cls, seed_words: SeedWords, weight: float, vocabulary: Vocabulary) -> "Seeds":
        """Each pair counts `weight` times as much as all the word's tokens."""
        pairs = {(word, topic) for topic, words in _by_topic(seed_words).items() for word in words}
        if unknown := sorted({repr(word) for word, _ in pairs if word not in vocabulary}):
            warn(
                f"these seed_words are not in the vocabulary, and do nothing: {', '.join(unknown)}"
            )
        known = sorted(
            (vocabulary.index(word), topic) for word, topic in pairs if word in vocabulary
        )
        words, topics = np.array(known, np.int64).reshape(-1, 2).T
        amounts = np.ceil(weight * counts_of(vocabulary)[words].clip(min=1)).astype(np.int64)
        return cls(words, topics, amounts)

    def by_word(self, n_words: int) -> Longs:
        return np.bincount(self.words, self.amounts, n_words).astype(np.int64)

    def by_topic(self, n_topics: int) -> Longs:
        return np.bincount(self.topics, self.amounts, n_topics).astype(np.int64)

    def to_csr(self, n_words: int, n_topics: int) -> Any:
        from scipy import sparse

        entries = self.amounts.astype(np.int32), (self.words, self.topics)
        return sparse.csr_matrix(entries, (n_words, n_topics))

    def assign(self, tokens: Any, assignments: TopicIds) -> None:
        """Moves the tokens of seed words from their random topics to one of their own."""
        for span in slices(len(tokens) if len(self.words) else 0, 2**18):
            first = np.searchsorted(self.words, tokens[span])
            choices = np.searchsorted(self.words, tokens[span], side="right") - first
            seeded, topics = choices > 0, assignments[span]
            topics[seeded] = self.topics[first[seeded] + topics[seeded] % choices[seeded]]
