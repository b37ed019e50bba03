"""Finds collocations by their counts (Mikolov et al. 2013; Bouma 2009)."""

import reprlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np

from ..basics.arrays import Array
from ..basics.errors import InputError, InputTypeError, warn
from ..basics.options import TEXT, WORDS, Rule, integer, one_of, option, real
from ..corpus import Corpus, Key, Source, Vocabulary
from ..corpus.corpus import corpus_of, corpus_of_request, origin_of, require_word_order
from ..corpus.requests import read_request
from ..corpus.selection import frequent_words
from ..corpus.symptoms import FOR_NEIGHBOURS
from ..corpus.tokenizers import TextRules
from ..corpus.vocabulary import key_type_of, take_keys
from ..models.locks import training_lock
from ..models.model import Model
from ..storage import Contents
from ..training.documents import Documents, LocalDocuments
from .candidates import count_candidates, flags_of, roles_of
from .fitted import FittedPhrases
from .plan import PhrasesPlan

_DEFAULT_THRESHOLDS = {"paper": 100.0, "npmi": 0.5, "gensim": 10.0}
_CONNECTORS = replace(
    WORDS,
    expects="a collection of str",
    allows=lambda words: WORDS.allows(words) and all(isinstance(word, str) for word in words),
).or_none()
_PHRASES = Rule("a dict from tuples of words to scores", (Mapping,))


@dataclass(kw_only=True, eq=False, repr=False)
class Phrases(Model[FittedPhrases, Corpus]):
    """Joins words that occur together far more often than by chance, as in `new_york`.

    Its `vocabulary_` holds the words that could be part of a phrase, and then the phrases. Its
    `history_` has a record for each pass, whose `loss` is the share of tokens that start no phrase.
    See docs/how-to/phrases.md for tasks, and docs/methods/phrases.md for the scores.

    >>> phrases = Phrases(min_count=2, scoring="npmi").fit(["in new york", "new york is big"])
    >>> phrases.transform(["to new york"])[0]
    ['to', 'new_york']
    """

    scoring: str = option(
        "paper",
        one_of(*_DEFAULT_THRESHOLDS),
        "How a pair of words is scored: `paper` as by word2vec's `word2phrase`, `npmi` by "
        "normalised pointwise mutual information, from -1 to 1, and `gensim` as by gensim's "
        "default scorer.",
    )
    threshold: float | None = option(
        None,
        real().or_none(),
        "The score that a pair must exceed to become a phrase, so a higher one gives fewer "
        "phrases. By default, it is 100 for `paper`, 0.5 for `npmi` and 10 for `gensim`.",
    )
    min_count: int = option(
        5, integer(1), "Pairs that occur fewer times than this are never joined."
    )
    passes: int = option(
        1,
        integer(1, 100),
        "The number of passes over the corpus. Each further pass can join phrases to their "
        "neighbours, so two passes find phrases of up to four words.",
    )
    separator: str = option("_", TEXT, "The text between the words of a phrase.")
    connector_words: Collection[str] | None = option(
        None,
        _CONNECTORS,
        "Words such as `of` and `the`, which may stand inside a phrase but not at its ends.",
    )

    _KIND = "phrases"
    _SYMPTOMS = FOR_NEIGHBOURS

    @property
    def phrases_(self) -> dict[Key, float]:
        """A dict from each phrase to its score, with the highest score first."""
        return self._fitted().learned.ranked()

    def transform(self, X: Source) -> Corpus:
        """Returns the documents with their phrases joined, as a `Corpus` for any other model."""
        fitted = self._fitted()
        learned, rules = fitted.learned, fitted.rules
        request = read_request(X, rules, self.threads, self.progress)
        if request and request.key_type is str:
            joined = learned.transform_request(request, rules.stop_words)
            return corpus_of(joined, fitted.origin_of_tokens)
        reader = replace(fitted, rules=keeping_stop_words(rules))
        source = corpus_of_request(request, reader.rules) if request else X
        corpus = self._read_any_words(source, reader)
        _require_spelled_sequences(corpus, self)
        if not learned.skips_stop_words:
            _warn_if_stop_words_are_gone(corpus)
        joined = learned.transform(corpus, rules.stop_words, self._given_threads())
        return corpus_of(joined, replace(origin_of(corpus), form="tokens", rules=rules))

    def count(self, X: Source, *, limit: int | None = None) -> dict[str, int]:
        """Counts each word and each possible phrase, so that you can score them yourself.

        The model need not be fitted. Stop words and connector words are not counted as words.

        Args:
            X: The documents.
            limit: Keep at most this many entries, the most frequent.

        Returns:
            A dict from each word, and each pair joined by `separator`, to its count.

        >>> Phrases(connector_words=["of"]).count(["cup of tea", "tea"])
        {'tea': 2, 'cup': 1, 'cup_of_tea': 1}
        """
        integer(0).or_none().check("limit", limit)
        self._check_options()
        rules = self._own_rules()
        corpus = X if isinstance(X, Corpus) else self._read(X, keeping_stop_words(rules))
        _require_spelled_sequences(corpus, self)
        _warn_if_stop_words_are_gone(corpus)
        words = corpus.vocabulary
        roles = roles_of(flags_of(words, rules.stop_words), flags_of(words, self._connectors()))
        return count_candidates(corpus, roles, self.separator, limit, self._n_threads())

    def set_phrases(self, phrases: Mapping[tuple[str, ...], float]) -> "Phrases":
        """Makes this a fitted model with the given phrases, and returns it.

        Args:
            phrases: The score of each phrase. A phrase is a tuple of two words, with any number of
                `connector_words` between them. All are joined, whatever their scores.

        >>> model = Phrases(connector_words=["of"]).set_phrases({("cup", "of", "tea"): 1})
        >>> model.transform(["a cup of tea"])[0]
        ['a', 'cup_of_tea']
        """
        _PHRASES.check("phrases", phrases)
        with training_lock(self):
            self._check_options()
            connectors, ids = self._connectors(), dict[str, int]()
            for phrase, score in phrases.items():
                _check_phrase(phrase, score, connectors)
            spelt = [[ids.setdefault(word, len(ids)) for word in phrase] for phrase in phrases]
            scores = np.fromiter(phrases.values(), np.float64)
            empty = FittedPhrases(Vocabulary(list(ids)), [], [], skips_stop_words=False)
            self._set_learned(empty.with_pass(spelt, scores, self.separator))
        return self

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Returns `["document"]`, since `transform` gives documents and not columns."""
        self._fitted()
        return np.array(["document"], dtype=object)

    def _check_options(self) -> None:
        super()._check_options()
        if self.scoring == "npmi":
            real(-1, 1).or_none().check("with scoring='npmi', threshold", self.threshold)

    def _connectors(self) -> frozenset[Key]:
        return frozenset(() if self.connector_words is None else self.connector_words)

    def _reading_rules(self, rules: TextRules) -> TextRules:
        """A run that began under revision 1 goes on with the tokens that it had."""
        return rules if rules.revision == 1 else keeping_stop_words(rules)

    def _read_training(self, X: Source) -> LocalDocuments:
        documents = super()._read_training(X)
        if isinstance(X, Corpus):
            _warn_if_stop_words_are_gone(X)
        return documents

    def _prepare(self, documents: Documents) -> PhrasesPlan:
        _require_spelled_sequences(documents.corpus, self)
        connectors = self._connectors()
        stop_words = documents.rules.stop_words - connectors
        ids = frequent_words(documents.vocabulary, self.min_count, stop_words)
        threshold = _DEFAULT_THRESHOLDS[self.scoring] if self.threshold is None else self.threshold
        return PhrasesPlan(
            documents=documents,
            epochs=range(self.passes),
            words=take_keys(documents.vocabulary, ids),
            scoring=self.scoring,
            threshold=threshold,
            min_count=self.min_count,
            separator=self.separator,
            connector_words=connectors,
        )

    def _restore(self, contents: Contents) -> FittedPhrases:
        return FittedPhrases.from_contents(contents)


def keeping_stop_words(rules: TextRules) -> TextRules:
    """Stop words stay until the phrases are joined, to keep their neighbours apart."""
    return replace(rules, stop_words=frozenset(), own_stop_words=frozenset())


def _check_phrase(phrase: object, score: object, connectors: frozenset[Key]) -> None:
    if not (isinstance(phrase, tuple) and all(isinstance(word, str) for word in phrase)):
        raise InputTypeError(f"a phrase must be a tuple of str, not {reprlib.repr(phrase)}")
    if [word in connectors for word in phrase] != [False, *[True] * (len(phrase) - 2), False]:
        raise InputError(
            f"{reprlib.repr(phrase)} cannot be a phrase: its first and last words must not be "
            "connector_words, and all words between them must be"
        )
    if not isinstance(score, Real):
        raise InputTypeError(f"the score of {phrase} must be a number, not {reprlib.repr(score)}")


def _warn_if_stop_words_are_gone(corpus: Corpus) -> None:
    if corpus.stop_words:
        warn(
            "the corpus has lost its stop words, so words that stood on either side of one may be "
            "joined, as in 'cup_tea'; read it without stop_words, and give those to Phrases"
        )


def _require_spelled_sequences(corpus: Corpus, model: Phrases) -> None:
    require_word_order(corpus, model)
    if corpus.n_tokens and key_type_of(corpus.vocabulary) is int:
        raise InputTypeError("Phrases joins spellings, so its tokens must be str, not int")
