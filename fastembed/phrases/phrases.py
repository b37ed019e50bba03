"""Finds collocations by their counts (Mikolov et al. 2013; Bouma 2009)."""

from dataclasses import dataclass, replace

import numpy as np

from ..basics.arrays import Array
from ..basics.errors import InputTypeError, warn
from ..basics.options import TEXT, integer, one_of, option, real
from ..corpus import Corpus, Key, Source
from ..corpus.corpus import corpus_of, corpus_of_request, origin_of, require_word_order
from ..corpus.requests import read_request
from ..corpus.selection import frequent_words
from ..corpus.symptoms import FOR_NEIGHBOURS
from ..corpus.tokenizers import TextRules
from ..corpus.vocabulary import (
    key_type_of,
    take_keys,
)
from ..models.model import Model
from ..storage import Contents
from ..training.documents import Documents, LocalDocuments
from .fitted import FittedPhrases
from .plan import PhrasesPlan

_DEFAULT_THRESHOLDS = {"paper": 100.0, "npmi": 0.5}


@dataclass(kw_only=True, eq=False, repr=False)
class Phrases(Model[FittedPhrases, Corpus]):
    """Joins words that stand together far more often than by chance (docs/phrases.md).

    Attributes:
        vocabulary_: the words that could be part of a phrase, and then the phrases.
        history_: a record for each pass, whose `loss` is the share of tokens that start no phrase.

    >>> phrases = Phrases(min_count=2, scoring="npmi").fit(["in new york", "new york is big"])
    >>> phrases.transform(["to new york"])[0]
    ['to', 'new_york']
    """

    scoring: str = option("paper", one_of(*_DEFAULT_THRESHOLDS), "paper (word2vec's) or npmi")
    threshold: float | None = option(
        None, real().or_none(), "the score to exceed; by default 100, or 0.5 for npmi"
    )
    min_count: int = option(5, integer(1), "leave rarer pairs apart")
    passes: int = option(1, integer(1, 100), "2 joins phrases of up to four words, and so on")
    separator: str = option("_", TEXT, "stands between a phrase's words")

    _KIND = "phrases"
    _SYMPTOMS = FOR_NEIGHBOURS

    @property
    def phrases_(self) -> dict[Key, float]:
        """Each phrase with its score, the highest first."""
        return self._fitted().learned.ranked()

    def transform(self, X: Source) -> Corpus:
        """The documents with their phrases joined, ready for any other model."""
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

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """`transform` gives one feature, the document."""
        self._fitted()
        return np.array(["document"], dtype=object)

    def _check_options(self) -> None:
        super()._check_options()
        if self.scoring == "npmi":
            real(-1, 1).or_none().check("with scoring='npmi', threshold", self.threshold)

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
        ids = frequent_words(documents.vocabulary, self.min_count, documents.rules.stop_words)
        threshold = _DEFAULT_THRESHOLDS[self.scoring] if self.threshold is None else self.threshold
        return PhrasesPlan(
            documents=documents,
            epochs=range(self.passes),
            words=take_keys(documents.vocabulary, ids),
            scoring=self.scoring,
            threshold=threshold,
            min_count=self.min_count,
            separator=self.separator,
        )

    def _restore(self, contents: Contents) -> FittedPhrases:
        return FittedPhrases.from_contents(contents)


def keeping_stop_words(rules: TextRules) -> TextRules:
    """Stop words stay until the phrases are joined, to keep their neighbours apart."""
    return replace(rules, stop_words=frozenset(), own_stop_words=frozenset())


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
