"""What `Phrases` and `FrozenPhrases` share: joining a sentence by the scores that they give.

Programs edit `vocab`, `phrasegrams` and `threshold` in place, so nothing is kept between calls.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, pairwise
from typing import Any

from .... import Phrases as NativePhrases
from ..interfaces import TransformationABC

Scored = tuple[str, float] | tuple[None, None]


class PhraseJoiner(TransformationABC):
    delimiter = "_"

    def __init__(self, connector_words: Iterable[str]) -> None:
        self.connector_words = frozenset(connector_words)

    def score_candidate(self, word_a: str, word_b: str, in_between: list[str]) -> Scored:
        """The phrase and its score if the words make one, and otherwise (None, None)."""
        raise NotImplementedError(f"{type(self).__name__} must define score_candidate")

    def analyze_sentence(self, sentence: Iterable[str]) -> Iterator[tuple[str, float | None]]:
        """Each token of the joined sentence, with its score if it is a phrase."""
        words, done = list(sentence), 0
        for start, stop, phrase, score in self._phrases_in(words):
            yield from ((word, None) for word in words[done:start] if word)
            yield phrase, score
            done = stop
        yield from ((word, None) for word in words[done:] if word)

    def __getitem__(self, sentence: Any) -> Any:
        """A sentence with its phrases joined; or for many sentences, a stream of those."""
        items = iter(sentence)
        head = list(islice(items, 1))
        if head and not isinstance(head[0], str):
            return self._apply(chain(head, items) if items is sentence else sentence)
        words = [*head, *items]
        joined, done = [], 0
        for start, stop, phrase, _ in self._phrases_in(words):
            joined += words[done:start]
            joined.append(phrase)
            done = stop
        joined += words[done:]
        return joined if all(joined) else list(filter(None, joined))

    def find_phrases(self, sentences: Iterable[Iterable[str]]) -> dict[str, float]:
        """The phrases that are joined in these sentences, with their scores."""
        found = chain.from_iterable(map(self._phrases_in, map(list, sentences)))
        return {phrase: score for *_, phrase, score in found}

    def _screen(self) -> tuple[Mapping[str, float], float] | None:
        """A table and a floor: what is no higher there cannot be a phrase. None if anything can."""
        return None

    def _phrases_in(self, words: list[str]) -> Iterator[tuple[int, int, str, float]]:
        """The bounds, spelling and score of each. Of two that overlap, the first wins."""
        ends, spellings = candidates_in(words, self.connector_words, self.delimiter)
        numbers: Iterable[int] = range(len(ends) - 1)
        if screen := self._screen():
            look_up, floor = screen[0].get, screen[1]
            numbers = [n for n, text in enumerate(spellings) if look_up(text, floor) > floor]
        done = 0
        for number in numbers:
            first, last = ends[number], ends[number + 1]
            if first >= done and words[first]:
                found = self.score_candidate(words[first], words[last], words[first + 1 : last])
                if found[1] is not None:
                    done = last + 1
                    yield first, done, *found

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


def candidates_in(
    words: list[str], connectors: frozenset[str], delimiter: str
) -> tuple[Sequence[int], Iterable[str]]:
    """The places of the words that are no connectors, and the text from each to the next."""
    if not connectors:
        return range(len(words)), map(delimiter.join, pairwise(words))
    ends = [place for place, word in enumerate(words) if word not in connectors]
    return ends, [delimiter.join(words[first : last + 1]) for first, last in pairwise(ends)]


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
