"""The phrases that were found, and joining them in documents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..basics.arrays import Array, Doubles, Longs
from ..basics.errors import InputError
from ..corpus import Corpus, Key, Vocabulary
from ..corpus.corpus import encoded_of
from ..corpus.encoding import Encoded
from ..corpus.requests import Request
from ..corpus.selection import select_documents, select_words, without_words
from ..corpus.vocabulary import find_keys, keys_at, restore_vocabulary, store_vocabulary
from ..storage import Contents
from ..training.history import Epoch, history_from
from .bigrams import Joins, Text


@dataclass(frozen=True, eq=False)
class FittedPhrases:
    vocabulary: Vocabulary
    """The words that could be part of a phrase, and then the phrases."""
    joins: list[Joins]
    """For each pass."""
    scores: list[Doubles]
    """Of each pass's bigrams."""
    skips_stop_words: bool = True
    """Whether the words on either side of one are neighbours, as they are to older models."""

    @property
    def n_features(self) -> int:
        return 1

    def with_pass(
        self, phrases: Sequence[Sequence[int]], scores: Doubles, separator: str
    ) -> "FittedPhrases":
        """Each phrase is the ids of its words. One that is spelt like a token is that token."""
        words = [str(word) for word in self.vocabulary]
        known = {word: position for position, word in enumerate(words)}
        spellings = (separator.join([words[id] for id in phrase]) for phrase in phrases)
        tokens = [known.setdefault(spelling, len(known)) for spelling in spellings]
        joins, order = Joins.of(phrases, np.array(tokens, np.int32))
        return replace(
            self,
            vocabulary=Vocabulary(list(known)),
            joins=[*self.joins, joins],
            scores=[*self.scores, scores[order]],
        )

    def ranked(self) -> dict[Key, float]:
        scores = np.concatenate(self.scores)
        order = np.argsort(-scores, kind="stable")
        ids = np.concatenate([joins.phrases for joins in self.joins])[order]
        ranked: dict[Key, float] = {}
        for phrase, score in zip(
            keys_at(self.vocabulary, ids), scores[order].tolist(), strict=True
        ):
            ranked.setdefault(phrase, score)
        return ranked

    def join(
        self, corpus: Corpus, stop_words: frozenset[Key], threads: int | None
    ) -> tuple[Text, Longs]:
        """The joined text, and the corpus's ids of its unknown words, which follow the known."""
        ids = find_keys(self.vocabulary, corpus.vocabulary)
        unknown = np.flatnonzero(ids < 0)
        ids[unknown] = len(self.vocabulary) + np.arange(len(unknown))
        if self.skips_stop_words:  # otherwise they part their neighbours, as unknown words do
            stopped = find_keys(corpus.vocabulary, stop_words)
            ids[stopped[stopped >= 0]] = -1
        encoded = select_words(encoded_of(corpus), ids, self.vocabulary)
        text = Text(encoded.tokens, encoded.offsets)
        for joins in self.joins:
            text = joins.apply(text, threads)
        return text, unknown

    def transform(self, corpus: Corpus, stop_words: frozenset[Key], threads: int | None) -> Encoded:
        text, unknown = self.join(corpus, stop_words, threads)
        n_known = len(self.vocabulary)
        used: Array
        tokens: Array
        if len(text.tokens) < n_known:  # so that a short text never pays for all the words
            used, tokens = np.unique(text.tokens, return_inverse=True)
        else:
            used, tokens = np.arange(n_known + len(unknown)), text.tokens
        words = keys_at(self.vocabulary, used[used < n_known])
        words += keys_at(corpus.vocabulary, unknown[used[used >= n_known] - n_known])
        joined = Encoded(tokens.astype(np.int32, copy=False), text.offsets, Vocabulary(words))
        joined = select_documents(joined, np.arange(len(corpus)), keep_columns=False)
        return joined if self.skips_stop_words else without_words(joined, stop_words)

    def transform_request(self, request: Request, stop_words: frozenset[Key]) -> Encoded:
        """As `transform`, down to the order of equally frequent words."""
        vocabulary = self.vocabulary
        request = request.without(stop_words) if self.skips_stop_words else request
        tokens, offsets = request.tokens, request.offsets
        ids = find_keys(vocabulary, tokens)
        for joins in self.joins:
            tokens, offsets, ids = joins.table.join_words(tokens, offsets, ids, vocabulary)
        joined = Request(tokens, offsets, "tokens")
        if stop_words and not self.skips_stop_words:
            joined = joined.without(stop_words)
            ids = find_keys(vocabulary, joined.tokens)
        return joined.encoded(ids)

    def store(self, contents: Contents) -> None:
        store_vocabulary(self.vocabulary, contents)
        contents.values["skips_stop_words"] = self.skips_stop_words
        for number, (joins, scores) in enumerate(zip(self.joins, self.scores, strict=True)):
            contents.tensors[f"pass{number}.bigrams"] = joins.keys
            contents.tensors[f"pass{number}.phrases"] = joins.phrases
            contents.tensors[f"pass{number}.scores"] = scores
            if joins.prefixes is not None:
                contents.tensors[f"pass{number}.prefixes"] = joins.prefixes

    @classmethod
    def from_contents(cls, contents: Contents) -> "FittedPhrases":
        skips_stop_words = bool(contents.values.get("skips_stop_words", True))
        fitted = cls(restore_vocabulary(contents), [], [], skips_stop_words)
        n_passes = len(history_from(contents.tensor("history", np.float64, None), Epoch))
        for name in (f"pass{number}" for number in range(max(1, n_passes))):
            keys = contents.tensor(f"{name}.bigrams", np.int64, None)
            phrases = contents.ids(f"{name}.phrases", np.int32, len(fitted.vocabulary), len(keys))
            if (np.diff(keys, prepend=-1) <= 0).any():
                raise InputError(f"the tensor '{name}.bigrams' must be sorted")
            prefixes = None
            if f"{name}.prefixes" in contents.tensors:
                prefixes = contents.ids(f"{name}.prefixes", np.int64, 2**63)
            fitted.joins.append(Joins(keys, phrases, prefixes))
            fitted.scores.append(contents.tensor(f"{name}.scores", np.float64, len(keys)))
        return fitted
