"""Joining words that often stand together, such as "new_york", into one token."""

import logging
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, pairwise
from typing import Any, TypeVar

from .... import Corpus
from .... import Phrases as NativePhrases
from ....basics.errors import InputError, InputTypeError
from .._saving import Function, Record
from .._unsupported import gensim_name
from ..utils import prune_vocab
from ._phrase_joining import PhraseJoiner, Scored
from ._scorers import imported_scorer, missing_parameters

__all__ = [
    "ENGLISH_CONNECTOR_WORDS",
    "NEGATIVE_INFINITY",
    "FrozenPhrases",
    "Phraser",
    "Phrases",
    "npmi_scorer",
    "original_scorer",
]

logger = logging.getLogger("gensim.models.phrases")

NEGATIVE_INFINITY = -math.inf
ENGLISH_CONNECTOR_WORDS = frozenset(
    "a an and at by for from in of on or the to with without".split()  # noqa: SIM905
)

_FEW_TOKENS = 2_000  # which are counted sooner than the engine's threads start

_Self = TypeVar("_Self", bound="_ScoredPhrases")
_Sentences = Iterable[Iterable[str]]
_PhrasesTransformation = PhraseJoiner  # the name by which programs subclass it


def original_scorer(
    worda_count: int,
    wordb_count: int,
    bigram_count: int,
    len_vocab: int,
    min_count: int,
    corpus_word_count: int,
) -> float:
    """That of Mikolov et al. (2013), times the number of distinct words and pairs."""
    product = worda_count * wordb_count
    return (bigram_count - min_count) / product * len_vocab if product else NEGATIVE_INFINITY


def npmi_scorer(
    worda_count: int,
    wordb_count: int,
    bigram_count: int,
    len_vocab: int,
    min_count: int,
    corpus_word_count: int,
) -> float:
    """Normalised pointwise mutual information (Bouma 2009), from -1 to 1."""
    if bigram_count < min_count or bigram_count <= 0:
        return NEGATIVE_INFINITY
    together = bigram_count / corpus_word_count
    by_chance = worda_count / corpus_word_count * (wordb_count / corpus_word_count)
    return -math.log(together / by_chance) / math.log(together)


_SCORERS = {"default": original_scorer, "npmi": npmi_scorer}


class _ScoredPhrases(PhraseJoiner):
    scoring: Callable[..., float]
    threshold: float
    min_count: int

    def score_candidate(self, word_a: str, word_b: str, in_between: list[str]) -> Scored:
        phrase = self.delimiter.join([word_a, *in_between, word_b])
        score = self._score(word_a, word_b, phrase)
        return (None, None) if score is None else (phrase, score)

    def to_native(self) -> NativePhrases:
        """A fitted `fastembed.Phrases` that joins the same phrases."""
        native = self._native_of(self._spellings())
        return native.set_params(progress=None)

    def _spellings(self) -> Iterable[str]:
        """All that could be phrases."""
        raise NotImplementedError

    def _unfitted(self) -> NativePhrases:
        """With this model's score if the engine has it, for a later `fit`."""
        native, threshold = super()._unfitted(), self.threshold
        native.set_params(min_count=max(1, math.ceil(self.min_count)))
        if self.scoring is original_scorer and math.isfinite(threshold):
            native.set_params(scoring="gensim", threshold=threshold)
        elif self.scoring is npmi_scorer and -1 <= threshold <= 1:
            native.set_params(scoring="npmi", threshold=threshold)
        return native

    def _to_saved(self) -> tuple[Any, dict[str, Any]]:
        state, scorer = dict(vars(self)), self.scoring
        if getattr(scorer, "__qualname__", "").isidentifier():  # so that `load` can find it
            state["scoring"] = Function(gensim_name(f"{scorer.__module__}.{scorer.__name__}"))
        return self.to_native(), state

    @classmethod
    def _from_saved(cls: type[_Self], native: Any, state: dict[str, Any]) -> _Self:
        scorer = Function.among(state["scoring"], *_SCORERS.values())
        scorer = imported_scorer(scorer) if isinstance(scorer, Function) else scorer
        return super()._from_saved(native, state | {"scoring": scorer})

    @classmethod
    def _from_gensim(cls: type[_Self], record: Record) -> _Self:
        return cls._from_saved(None, dict(record))


class Phrases(_ScoredPhrases):
    """Counts words and their pairs, and joins the pairs whose score is above `threshold`.

    `scoring` is "default", "npmi" or a function with the parameters of `original_scorer`.
    `connector_words` may stand inside a phrase, but not at its ends.

    >>> phrases = Phrases([["cup", "of", "tea"]] * 9, threshold=0.1, connector_words={"of"})
    >>> phrases[["one", "cup", "of", "tea"]]
    ['one', 'cup_of_tea']
    """

    def __init__(
        self,
        sentences: _Sentences | None = None,
        min_count: int = 5,
        threshold: float = 10.0,
        max_vocab_size: int = 40_000_000,
        delimiter: str = "_",
        progress_per: int = 10_000,
        scoring: str | Callable[..., float] = "default",
        connector_words: Iterable[str] = frozenset(),
    ) -> None:
        if min_count <= 0:
            raise InputError(f"min_count must be 1 or more, not {min_count}")
        if not isinstance(delimiter, str):
            raise InputTypeError(f"delimiter must be a str, not {delimiter!r}")
        super().__init__(connector_words)
        self.scoring = _checked_scorer(scoring, threshold)
        self.min_count, self.threshold, self.delimiter = min_count, threshold, delimiter
        self.max_vocab_size, self.progress_per = max_vocab_size, progress_per
        self.vocab: dict[str, int] = {}
        self.min_reduce, self.corpus_word_count = 1, 0
        if sentences is not None:
            self.add_vocab(sentences)
            self.add_lifecycle_event("created", msg=str(self))

    def __str__(self) -> str:
        return (
            f"{type(self).__name__}<{len(self.vocab)} vocab, min_count={self.min_count}, "
            f"threshold={self.threshold}, max_vocab_size={self.max_vocab_size}>"
        )

    def add_vocab(self, sentences: _Sentences) -> None:
        """Adds their counts to `vocab`. Beyond `max_vocab_size`, its rarest entries go."""
        counts, n_tokens = self._count(sentences)
        if self.vocab:
            for token, count in counts.items():
                self.vocab[token] = self.vocab.get(token, 0) + count
        else:
            self.vocab = counts
        self.corpus_word_count += n_tokens
        if len(self.vocab) > self.max_vocab_size:
            most = int(self.max_vocab_size)
            self.min_reduce = sorted(self.vocab.values(), reverse=True)[most] + 1
            prune_vocab(self.vocab, self.min_reduce)
        logger.info("counted %i more tokens into %s", n_tokens, self)

    def freeze(self) -> "FrozenPhrases":
        """Only the phrases, which take less memory and cannot learn more."""
        return FrozenPhrases(self)

    def export_phrases(self) -> dict[str, float]:
        """Every phrase with its score. Its ends are the parts beyond its outermost delimiters."""
        if not self.delimiter:
            raise InputError("with delimiter='', a phrase's words are not known; use find_phrases")
        cut = (spelling.split(self.delimiter) for spelling in self._spellings())
        scored = (self.score_candidate(parts[0], parts[-1], parts[1:-1]) for parts in cut)
        return dict(found for found in scored if found[1] is not None)

    def _count(self, sentences: _Sentences) -> tuple[dict[str, int], int]:
        """The counts of their words and pairs, and the number of their tokens."""
        lists: Iterator[list[str]] = (s if type(s) is list else list(s) for s in sentences)
        first, n_tokens = [], 0
        for words in lists:
            first.append(words.copy())  # a generator may fill the same list again
            if (n_tokens := n_tokens + len(words)) > _FEW_TOKENS:
                corpus = Corpus(chain(first, lists), progress=False)
                limit = int(self.max_vocab_size) if self.max_vocab_size < 2**63 else None
                return self._unfitted().count(corpus, limit=limit), corpus.n_tokens
        counts: dict[str, int] = {}
        for words in first:
            ends = [place for place, word in enumerate(words) if word not in self.connector_words]
            pairs = (self.delimiter.join(words[a : b + 1]) for a, b in pairwise(ends))
            for token in chain(map(words.__getitem__, ends), pairs):
                counts[token] = counts.get(token, 0) + 1
        return counts, n_tokens

    def _screen(self) -> tuple[Mapping[str, float], float] | None:
        if type(self).score_candidate is not Phrases.score_candidate:
            return None
        if self.scoring is npmi_scorer or (self.scoring is original_scorer and self.threshold >= 0):
            return self.vocab, self.min_count - 1
        return self.vocab, 0

    def _score(self, word_a: str, word_b: str, phrase: str) -> float | None:
        vocab, scorer, n_tokens = self.vocab, self.scoring, self.corpus_word_count
        n_a, n_b, n_phrase = vocab.get(word_a, 0), vocab.get(word_b, 0), vocab.get(phrase, 0)
        if n_a <= 0 or n_b <= 0 or n_phrase <= 0:
            return None
        if scorer is original_scorer or scorer is npmi_scorer:
            score = scorer(n_a, n_b, n_phrase, len(vocab), self.min_count, n_tokens)
        else:  # whose parameters may be in any order
            score = scorer(
                worda_count=n_a,
                wordb_count=n_b,
                bigram_count=n_phrase,
                len_vocab=len(vocab),
                min_count=self.min_count,
                corpus_word_count=n_tokens,
            )
        return score if score > self.threshold else None

    def _spellings(self) -> Iterable[str]:
        floor, delimiter = (self._screen() or (None, 0))[1], self.delimiter
        return [token for token, n in self.vocab.items() if n > floor and delimiter in token]


class FrozenPhrases(_ScoredPhrases):
    """Joins the phrases that a `Phrases` found, without its counts. `phrasegrams` holds them."""

    def __init__(self, phrases_model: Phrases) -> None:
        super().__init__(phrases_model.connector_words)
        self.scoring, self.delimiter = phrases_model.scoring, phrases_model.delimiter
        self.min_count, self.threshold = phrases_model.min_count, phrases_model.threshold
        self.phrasegrams = phrases_model.export_phrases()
        self.add_lifecycle_event("created", msg=f"{self}, of {phrases_model}")

    def __str__(self) -> str:
        return (
            f"{type(self).__name__}<{len(self.phrasegrams)} phrases, min_count={self.min_count}, "
            f"threshold={self.threshold}>"
        )

    def _screen(self) -> tuple[Mapping[str, float], float] | None:
        is_own = type(self).score_candidate is FrozenPhrases.score_candidate
        return (self.phrasegrams, self.threshold) if is_own else None

    def _score(self, word_a: str, word_b: str, phrase: str) -> float | None:
        score = self.phrasegrams.get(phrase, NEGATIVE_INFINITY)
        return score if score > self.threshold else None

    def _spellings(self) -> Iterable[str]:
        return self.phrasegrams


Phraser = FrozenPhrases


def _checked_scorer(scoring: str | Callable[..., float], threshold: float) -> Callable[..., float]:
    if scoring == "default" and threshold <= 0:
        raise InputError(f"with scoring='default', threshold must be above 0, not {threshold}")
    if scoring == "npmi" and not -1 <= threshold <= 1:
        raise InputError(f"with scoring='npmi', threshold must be from -1 to 1, not {threshold}")
    scorer = _SCORERS.get(scoring) if isinstance(scoring, str) else scoring
    if not callable(scorer):
        raise InputError(f"scoring must be 'default', 'npmi' or a function, not {scoring!r}")
    if missing := missing_parameters(scorer):
        raise InputError(f"the scoring function needs the parameters {', '.join(missing)}")
    return scorer
