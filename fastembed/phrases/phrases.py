"""Finds collocations by their counts (Mikolov et al. 2013; Bouma 2009)."""

import time
from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Array, Doubles, Longs, slices
from ..basics.errors import InputError, InputTypeError
from ..basics.options import TEXT, integer, one_of, option, real
from ..corpus import Corpus, Key, Source, Vocabulary
from ..corpus.corpus import corpus_of, encoded_of, require_word_order
from ..corpus.encoding import Encoded
from ..corpus.origin import Origin
from ..corpus.selection import frequent_words, select_documents, select_words
from ..corpus.tokenizers import TextRules
from ..corpus.vocabulary import (
    find_keys,
    key_type_of,
    keys_at,
    restore_vocabulary,
    store_vocabulary,
)
from ..models.model import Model
from ..runtime.progress import Bar, progress_bar
from ..runtime.training import Epoch
from ..storage import Contents
from .bigrams import Joins, Text, count_bigrams, words_of

_DEFAULT_THRESHOLDS = {"paper": 100.0, "npmi": 0.5}


@dataclass(kw_only=True, eq=False, repr=False)
class Phrases(Model[Corpus]):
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

    @property
    def phrases_(self) -> dict[Key, float]:
        """Each phrase with its score, the highest first."""
        self._require_fitted()
        scores = np.concatenate(self._scores)
        order = np.argsort(-scores, kind="stable")
        ids = np.concatenate([joins.phrases for joins in self._joins])[order]
        ranked: dict[Key, float] = {}
        for phrase, score in zip(
            keys_at(self.vocabulary_, ids), scores[order].tolist(), strict=True
        ):
            ranked.setdefault(phrase, score)
        return ranked

    def transform(self, X: Source) -> Corpus:
        """The documents with their phrases joined, ready for any other model."""
        corpus = self._read_new(X)
        _require_spelled_sequences(corpus, self)
        text, words = _renumbered(corpus, self.vocabulary_, self._text_rules)
        for joins in self._joins:
            text = joins.apply(text, self._n_threads())
        joined = Encoded(text.tokens, text.offsets, words)
        ranked = select_documents(joined, np.arange(len(corpus)), keep_columns=False)
        return corpus_of(ranked, Origin("tokens", self._text_rules, corpus.ids))

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """`transform` gives one feature, the document."""
        self._require_fitted()
        return np.array(["document"], dtype=object)

    def _n_features(self) -> int:
        return 1

    def _check_before_reading(self) -> None:
        super()._check_before_reading()
        if self.scoring == "npmi":
            real(-1, 1).or_none().check("with scoring='npmi', threshold", self.threshold)

    def _fit(self, corpus: Corpus, rules: TextRules) -> None:
        _require_spelled_sequences(corpus, self)
        ids = frequent_words(corpus.vocabulary, self.min_count, rules.stop_words)
        known = dict(zip(keys_at(corpus.vocabulary, ids), range(len(ids)), strict=True))
        all_joins: list[Joins] = []
        all_scores, history = [], []
        with progress_bar(self.progress, self._KIND, self.passes * corpus.n_tokens) as bar:
            for _ in range(self.passes):
                start = time.perf_counter()
                text, words = _renumbered(corpus, Vocabulary(list(known)), rules)
                for joins in all_joins:
                    text = joins.apply(text, self._n_threads())
                keys, counts, scores = self._find(text, len(known), len(words), bar)
                pairs = zip(*(keys_at(words, ids) for ids in words_of(keys)), strict=True)
                spellings = (f"{first}{self.separator}{second}" for first, second in pairs)
                phrases = [known.setdefault(spelling, len(known)) for spelling in spellings]
                all_joins.append(Joins(keys, np.array(phrases, np.int32)))
                all_scores.append(scores)
                bar.advance(corpus.n_tokens - len(text.tokens))  # those joined in earlier passes
                loss = 1 - counts.sum() / len(text.tokens)
                history.append(Epoch(float(loss), corpus.n_tokens, time.perf_counter() - start))
        self.vocabulary_, self.history_ = Vocabulary(list(known)), history
        self._joins, self._scores = all_joins, all_scores

    def _find(
        self, text: Text, n_known: int, n_words: int, bar: Bar
    ) -> tuple[Longs, Longs, Doubles]:
        """The keys, counts and scores of the bigrams of known words that pass."""
        n_tokens, word_counts = len(text.tokens), np.zeros(n_words)
        for span in slices(n_tokens, 2**22):
            word_counts += np.bincount(text.tokens[span], minlength=n_words)
        eligible = (word_counts >= self.min_count) & (np.arange(n_words) < n_known)
        keys, counts = count_bigrams(text, eligible, self._n_threads(), bar.advance)
        keys, counts = keys[counts >= self.min_count], counts[counts >= self.min_count]
        first, second = words_of(keys)
        by_chance = word_counts[first] * word_counts[second] / n_tokens
        if self.scoring == "npmi":
            scores = np.log(counts / by_chance) / np.log(n_tokens / counts)
        else:
            scores = (counts - self.min_count) / by_chance
        threshold = _DEFAULT_THRESHOLDS[self.scoring] if self.threshold is None else self.threshold
        return keys[scores > threshold], counts[scores > threshold], scores[scores > threshold]

    def _store(self, contents: Contents) -> None:
        store_vocabulary(self.vocabulary_, contents)
        for number, (joins, scores) in enumerate(zip(self._joins, self._scores, strict=True)):
            parts: dict[str, Array] = {
                "bigrams": joins.keys,
                "phrases": joins.phrases,
                "scores": scores,
            }
            contents.tensors.update({f"pass{number}.{name}": part for name, part in parts.items()})

    def _restore(self, contents: Contents) -> None:
        self.vocabulary_ = restore_vocabulary(contents)
        self._joins, self._scores = [], []
        for name in (f"pass{number}" for number in range(self.passes)):
            keys = contents.tensor(f"{name}.bigrams", np.int64, None)
            phrases = contents.ids(f"{name}.phrases", np.int32, len(self.vocabulary_), len(keys))
            if (np.diff(keys, prepend=-1) <= 0).any():
                raise InputError("its bigrams are out of order")
            self._joins.append(Joins(keys, phrases))
            self._scores.append(contents.tensor(f"{name}.scores", np.float64, len(keys)))


def _require_spelled_sequences(corpus: Corpus, model: Phrases) -> None:
    require_word_order(corpus, model)
    if corpus.n_tokens and key_type_of(corpus.vocabulary) is int:
        raise InputTypeError("Phrases joins spellings, so its tokens must be str, not int")


def _renumbered(corpus: Corpus, known: Vocabulary, rules: TextRules) -> tuple[Text, Vocabulary]:
    """The documents without stop words, in a vocabulary that has the `known` words first."""
    ids = find_keys(known, corpus.vocabulary)
    unknown = np.flatnonzero(ids < 0)
    ids[unknown] = len(known) + np.arange(len(unknown))
    stopped = find_keys(corpus.vocabulary, rules.stop_words)
    ids[stopped[stopped >= 0]] = -1
    words = Vocabulary([*known, *keys_at(corpus.vocabulary, unknown)])
    encoded = select_words(encoded_of(corpus), ids, words)
    return Text(encoded.tokens, encoded.offsets), words
