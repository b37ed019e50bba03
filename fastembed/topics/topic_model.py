"""What every topic model shares: the words that it keeps, and judging its top words."""

import reprlib
from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal, Protocol, TypeVar, overload

import numpy as np

from ..basics.arrays import Array, Doubles, Floats, Longs
from ..basics.errors import InputError, InputTypeError, NotLearnedError, warn
from ..basics.options import SWITCH, integer, option
from ..basics.sparse import is_sparse
from ..corpus import Corpus, Key, Source, Vocabulary
from ..corpus.corpus import encoded_of
from ..corpus.document_bounds import DOCUMENT_BOUND, as_documents
from ..corpus.symptoms import FOR_TOPICS
from ..corpus.tokenizers import TextRules
from ..corpus.vocabulary import counts_of, find_keys, keys_at
from ..files.table import Table
from ..models.fitted import FittedState, Learned
from ..models.model import Model
from .analysis.coherence import are_absent, check_measure, checked_window, coherence
from .training_words import WordFilter, unnamed_columns

MAX_TOPICS = 65_535
ITERATIONS = integer(1, 10**9)


class LearnedTopics(Learned, Protocol):
    @property
    def corpus(self) -> Corpus:
        """The training documents, with only the words that the model kept."""

    @property
    def n_columns(self) -> int | None:
        """The width of the unnamed matrix that they came as, if they did."""

    def top_word_ids(self, topic: int, topn: int) -> Longs: ...


_Learned = TypeVar("_Learned", bound=LearnedTopics)


@dataclass(kw_only=True, eq=False, repr=False)
class TopicModel(Model[_Learned, Floats]):
    """The options and methods that every topic model has."""

    n_topics: int = option(20, integer(1, MAX_TOPICS), "The number of topics.")
    min_count: int = option(
        1, integer(0), "Leave out words that occur fewer times than this in the whole corpus."
    )
    min_df: float = option(
        1,
        DOCUMENT_BOUND,
        "Leave out words that occur in fewer documents than this: `5` is five documents, and "
        "`0.01` is 1% of them.",
    )
    max_df: float = option(
        1.0,
        DOCUMENT_BOUND,
        "Leave out words that occur in more documents than this: `500` is five hundred documents, "
        "and `0.5` is half of them. So `1.0` means all the documents, and `1` a single one.",
    )

    _TAKES_WEIGHTS: ClassVar[bool] = True
    """Whether a matrix may hold other numbers than whole counts."""
    _SYMPTOMS = FOR_TOPICS

    @property
    def metadata_(self) -> Table:
        """The training corpus's metadata, as a `Table` with a row for each document."""
        return with_documents(self._fitted().learned).corpus.metadata

    @abstractmethod
    def top_words(self, topic: int, topn: int = 10) -> list[tuple[Key, float]]:
        """Returns a topic's top words as (word, weight) pairs, the highest weight first."""

    def diversity(self, topn: int = 25) -> float:
        """Returns the share of distinct words among all the topics' top words.

        It is 1 if no two topics have a top word in common, and is low if the topics repeat each
        other.

        Args:
            topn: How many top words to take from each topic.
        """
        learned = self._fitted().learned
        words = _all_top_words(learned, topn)[self._are_in_use(learned)]
        return len(np.unique(words)) / words.size

    @overload
    def coherence(
        self,
        X: Source | None = ...,
        *,
        measure: str = ...,
        topn: int = ...,
        window: int | None = ...,
        per_topic: Literal[False] = ...,
    ) -> float: ...
    @overload
    def coherence(
        self,
        X: Source | None = ...,
        *,
        measure: str = ...,
        topn: int = ...,
        window: int | None = ...,
        per_topic: Literal[True],
    ) -> Doubles: ...
    def coherence(
        self,
        X: Source | None = None,
        *,
        measure: str = "npmi",
        topn: int = 10,
        window: int | None = None,
        per_topic: bool = False,
    ) -> float | Doubles:
        """Measures how often each topic's top words occur together. Higher is better.

        docs/methods/topic-scores.md defines the measures.

        Args:
            X: The documents to count in. By default these are the training documents, with only the
                words that the model kept.
            measure: `"npmi"` or `"uci"`, which count in windows of 10 tokens; `"c_v"`, in windows
                of 110; or `"u_mass"`, in whole documents. A matrix of counts has no word order, so
                it needs `"u_mass"`.
            topn: How many top words to take from each topic.
            window: The number of tokens in a window, in place of the measure's own.
            per_topic: Whether to return an array with each topic's score, instead of their mean.
        """
        check_measure(measure, window)
        SWITCH.check("per_topic", per_topic)
        fitted = self._fitted()
        learned = fitted.learned
        words = _all_top_words(learned, topn)
        corpus = with_documents(learned).corpus if X is None else self._read_new(X, fitted)
        if words.shape[1] < 2 or not corpus.n_tokens:
            raise InputError(
                "coherence needs two top words or more for each topic, and documents with "
                "tokens; check topn, the model's vocabulary and the documents"
            )
        window = checked_window(corpus, measure, window)
        keys = keys_at(learned.vocabulary, words.ravel())
        ids = find_keys(corpus.vocabulary, keys).reshape(words.shape)
        _warn_if_absent(learned, words, are_absent(corpus, ids))
        scores = coherence(encoded_of(corpus), ids, measure, window, self._n_threads())
        are_in_use = self._are_in_use(learned)
        return (
            np.where(are_in_use, scores, np.nan) if per_topic else float(scores[are_in_use].mean())
        )

    def _are_in_use(self, learned: _Learned) -> Array:
        """By topic. One that is not has no part in the scores."""
        return np.ones(learned.n_features, bool)

    def _read(self, X: Source, rules: TextRules) -> Corpus:
        if isinstance(X, np.ndarray) and X.ndim == 2 and X.dtype.kind in "biuf":
            raise InputTypeError(
                "a dense array could hold counts or sequences of ids; pass "
                "Corpus.from_counts(X) or scipy.sparse.csr_matrix(X) for counts, "
                "or Corpus(X) for ids"
            )
        if is_sparse(X) and self._TAKES_WEIGHTS:
            return Corpus.from_weights(X)
        corpus = super()._read(X, rules)
        if encoded_of(corpus).weights is not None and not self._TAKES_WEIGHTS:
            raise InputError(
                f"{type(self).__name__} needs whole counts, not weights; use Corpus.from_counts, "
                "or VariationalLDA"
            )
        return corpus

    def _read_any_words(self, X: Source, fitted: FittedState[_Learned]) -> Corpus:
        corpus = super()._read_any_words(X, fitted)
        given, known = unnamed_columns(corpus), fitted.learned.n_columns
        if given and known and given != known:
            raise InputError(
                f"the matrix has {given:,} columns, but the model was fitted on {known:,}"
            )
        return corpus

    def _word_filter(self, rules: TextRules) -> WordFilter:
        return WordFilter(self.min_count, self.min_df, self.max_df, rules.stop_words)

    def _next_word_filter(
        self, earlier: FittedState[_Learned], common_words: Vocabulary | None, n_documents: int
    ) -> WordFilter:
        """What `max_df` dropped from so many documents stays out, unless it has been raised."""
        most = as_documents(earlier.options["max_df"], n_documents)
        if as_documents(self.max_df, n_documents) > most or (
            common_words is None and most >= n_documents
        ):
            common_words = Vocabulary([])
        return replace(self._word_filter(earlier.rules), common_words=common_words)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags


def with_documents(learned: _Learned) -> _Learned:
    if not len(learned.corpus):
        raise NotLearnedError(
            "the model has no training documents, since they stayed on the cluster or its topics "
            "were given; pass documents if the call takes them, or fit with gather=True"
        )
    return learned


def check_query(learned: LearnedTopics, topic: int, topn: int) -> None:
    integer(0, learned.n_features - 1).check("topic", topic)
    integer(0).check("topn", topn)


def _warn_if_absent(learned: LearnedTopics, words: Longs, is_absent: Array) -> None:
    is_absent = is_absent & (counts_of(learned.vocabulary)[words] > 0)  # not an empty column
    if absent := keys_at(learned.vocabulary, np.unique(words[is_absent])):
        warn(
            f"top words that do not occur in the reference documents distort the coherence of "
            f"{is_absent.any(axis=1).sum():,} of {len(words):,} topics: {reprlib.repr(absent)}; "
            "pass more documents, prepared as the training text was, or lower topn"
        )


def _all_top_words(learned: LearnedTopics, topn: int) -> Longs:
    integer(1).check("topn", topn)
    return np.array([learned.top_word_ids(topic, topn) for topic in range(learned.n_features)])
