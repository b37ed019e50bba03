"""What `Phrases` and `FrozenPhrases` share: joining a sentence by the scores that they give.

Programs edit `vocab`, `phrasegrams` and `threshold` in place, so nothing is kept between calls.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from .... import Phrases as NativePhrases
from ..interfaces import TransformationABC

Scored = tuple[str, float] | tuple[None, None]


class PhraseJoiner(TransformationABC):
    """The base class of models that join the phrases in a sentence."""

    delimiter = "_"

    def __init__(self, connector_words: Iterable[str]) -> None:
        self.connector_words = frozenset(connector_words)

    def score_candidate(self, word_a: str, word_b: str, in_between: list[str]) -> Scored:
        """The phrase and its score if the words make one, and otherwise (None, None)."""
        raise NotImplementedError(f"{type(self).__name__} must define score_candidate")

    def analyze_sentence(self, sentence: Iterable[str]) -> Iterator[tuple[str, float | None]]:
        """Each token of the joined sentence, with its score if it is a phrase."""
        tokens, scores = self._join(sentence)
        return zip(tokens, map(scores.get, range(len(tokens))), strict=True)

    def __getitem__(self, sentence: Any) -> Any:
        """A sentence with its phrases joined; or for many sentences, a stream of those."""
        if type(sentence) is list:
            head = sentence
        else:
            items = iter(sentence)
            head = list(islice(items, 1))
            sentence = chain(head, items) if items is sentence else sentence
        if head and not isinstance(head[0], str):
            return self._apply(sentence)
        return self._join(sentence)[0]

    def find_phrases(self, sentences: Iterable[Iterable[str]]) -> dict[str, float]:
        """The phrases that are joined in these sentences, with their scores."""
        joined = map(self._join, sentences)
        return {tokens[place]: scores[place] for tokens, scores in joined for place in scores}

    def _screen(self) -> tuple[Mapping[str, float], float] | None:
        """A table and a floor: what is no higher there is no phrase, and `_score` judges the rest.

        None if `score_candidate` must be asked about every pair.
        """
        return None

    def _score(self, word_a: str, word_b: str, phrase: str) -> float | None:
        raise NotImplementedError

    def _join(self, words: Iterable[str]) -> tuple[list[str], dict[int, float]]:
        """The tokens, and by place the scores of the phrases. Of two that overlap, the first wins.

        `prefix` spells the tokens from `start` on, while a phrase could begin with them.
        """
        table, floor = self._screen() or (None, 0)
        connectors, delimiter = self.connector_words, self.delimiter
        tokens: list[str] = []
        scores: dict[int, float] = {}
        prefix, start = "", 0
        for word in words:
            if word in connectors:
                tokens.append(word)
                prefix = prefix and prefix + word + delimiter
                continue
            score = None
            if prefix and table is None:
                spelling, score = self.score_candidate(tokens[start], word, tokens[start + 1 :])
                phrase = spelling or ""
            elif prefix and table and table.get(phrase := prefix + word, floor) > floor:
                score = self._score(tokens[start], word, phrase)
            if score is not None:
                tokens[start:], scores[start], prefix = [phrase], score, ""
            elif word:
                prefix, start = word + delimiter, len(tokens)
                tokens.append(word)
            else:
                prefix = ""  # gensim drops an empty token too
        return tokens, scores

    def _native_of(self, spellings: Iterable[str]) -> NativePhrases:
        """Which joins what this model joins, if no phrase is spelt otherwise."""
        phrases = {}
        for spelling in spellings:
            for words in _readings(spelling, self.connector_words, self.delimiter):
                _, score = self.score_candidate(words[0], words[-1], list(words[1:-1]))
                if score is not None:
                    phrases[words] = score
        return self._unfitted().set_phrases(phrases)

    def _unfitted(self) -> NativePhrases:
        return NativePhrases(
            separator=self.delimiter, connector_words=self.connector_words, progress=False
        )


def _readings(
    spelling: str, connectors: frozenset[str], delimiter: str
) -> Iterator[tuple[str, ...]]:
    """The ways to cut it into a phrase's words, which may hold the delimiter themselves."""
    pending: list[tuple[tuple[str, ...], str]] = [((), spelling)]
    while pending:
        words, rest = pending.pop()
        if words and rest not in connectors:
            yield *words, rest
        cut = 0
        while (cut := rest.find(delimiter, cut + 1)) > 0:
            if (rest[:cut] in connectors) == bool(words):
                pending.append(((*words, rest[:cut]), rest[cut + len(delimiter) :]))
