"""Predicting, evaluating and explaining with a fitted classifier."""

import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from .._native.predictor import Batch
from ..basics.arrays import Array, Floats, offsets_of
from ..basics.errors import InputError, InputTypeError, UnknownKeyError
from ..basics.options import integer, real
from ..corpus import Corpus, Key, Source
from ..corpus.corpus import corpus_of, require_word_order
from ..corpus.readers.options import FileOptions, Name
from ..corpus.reading import read_source
from ..corpus.tokenizers import TextRules
from ..models.classes import Label, as_classifier
from ..models.fitted import FittedState
from ..models.model import Model
from ..models.scikit_learn import follows_set_output
from ..runtime.machine import require_result_memory
from .batches import Batches
from .evaluation import Evaluation
from .explaining import word_effects
from .labelled import labels_of, options_for_labels, options_for_lines
from .labels import label_finder
from .metrics import evaluation_of
from .mistakes import check_scored_labels
from .network import Network

_K, _THRESHOLD = integer(1).or_none(), real(0, 1)
_ALL, _SAMPLE_TEXTS = 2**31, 1000
LIKELY = 0.5  # the probability from which a document gets a label, if it may have several

_Answer = TypeVar("_Answer")
_Fitted = FittedState[Network]


@dataclass(kw_only=True, eq=False, repr=False)
class ClassifierInference(Model[Network, Floats]):
    """The half of `TextClassifier` that uses a fitted model."""

    @property
    def classes_(self) -> Array:
        """The labels, as an array in the order of `predict_proba`'s columns."""
        return self._fitted().learned.classes.array.copy()

    def predict(self, X: Source, *, column: Name | None = None) -> Array:
        """Returns an array with each document's likeliest label.

        A multi-label model gives all labels with a probability of 0.5 or more, in the form that
        `y` had in `fit`: a list for each document, or a matrix of zeros and ones.

        Args:
            X: The documents, in any form that `Corpus` reads. A list of strings is the fastest.
                Put a single text in a list, since a bare string is taken for a file's name.
            column: The column that holds the text, if `X` is a table.
        """
        fitted = self._fitted()
        network, classes = fitted.learned, fitted.learned.classes
        if classes.form == "single":
            parts = self._ask(X, column, fitted, network.predictor.likeliest, classes.array)
            return parts[0] if len(parts) == 1 else _joined(parts, classes.array.dtype)
        if classes.form == "indicators":
            return np.asarray(self._predicted(X, column, fitted).sign().astype(np.int64).toarray())
        lists = self._ask(X, column, fitted, network.predictor.best, _ALL, LIKELY, classes.names)
        best = list(chain.from_iterable(lists))
        return np.fromiter(([label for label, _ in each] for each in best), object, len(best))

    def predict_proba(self, X: Source, *, column: Name | None = None) -> Floats:
        """Returns probabilities, with a row for each document and a column for each of `classes_`.

        A row adds up to one unless the model is multi-label, or is one of fastText's with the loss
        `ova` or `ns`. The arguments are as for `predict`.
        """
        fitted = self._fitted()
        return self._matrix(fitted.learned.predictor.probabilities, X, column, fitted)

    @follows_set_output
    def transform(self, X: Source, *, column: Name | None = None) -> Floats:
        """Returns the scores that `predict_proba` turns into probabilities, in the same shape.

        They can serve as features for another model. The arguments are as for `predict`.
        """
        fitted = self._fitted()
        return self._matrix(fitted.learned.predictor.scores, X, column, fitted)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Returns the labels as text, which name the columns of `transform`."""
        return np.array(list(map(str, self._fitted().learned.classes.names)), object)

    def top_labels(
        self, X: Source, k: int | None = 1, threshold: float = 0.0, *, column: Name | None = None
    ) -> list[list[tuple[Label, float]]]:
        """Returns each document's likeliest labels with their probabilities.

        `X` and `column` are as for `predict`.

        Args:
            k: The most labels to give for one document. None sets no limit.
            threshold: Leave out the labels whose probability is below this.

        Returns:
            For each document, a list of `(label, probability)` with the likeliest first. It is
            empty if no label reaches the threshold.
        """
        if not (
            type(k) is int and 0 < k < _ALL and type(threshold) is float and 0 <= threshold <= 1
        ):
            _K.check("k", k)  # which would take a good share of the time for one short text
            _THRESHOLD.check("threshold", threshold)
            k = min(k or _ALL, _ALL)
        network = (fitted := self._fitted()).learned
        names = network.classes.names
        parts = self._ask(X, column, fitted, network.predictor.best, k, threshold, names)
        return parts[0] if len(parts) == 1 else list(chain.from_iterable(parts))

    def score(self, X: Source, y: Any = None, *, column: Name | None = None) -> float:
        """Returns the accuracy on labelled documents. The arguments are as for `fit`.

        For a multi-label model, a document counts only if its whole set of labels is right.
        """
        return self.evaluate(X, y, column=column).accuracy

    def evaluate(self, X: Source, y: Any = None, *, column: Name | None = None) -> Evaluation:
        """Measures the model on labelled documents. The arguments are as for `fit`.

        Returns:
            An `Evaluation`, with each label's precision and recall, the confusions between
            labels, and the calibration. Print it to see a summary.
        """
        fitted = self._fitted()
        classes = fitted.learned.classes
        corpus = self._read_new(self._with_labels(X, y, column, fitted.rules), fitted)
        labels = labels_of(corpus, y).among(classes.names)
        check_scored_labels(labels, classes)
        truth, predicted = labels.matrix(), self._predicted(corpus, None, fitted)
        predicted.resize(truth.shape)
        counted = np.flatnonzero(np.diff(labels.offsets) + np.diff(corpus.offsets))
        if not len(counted):
            raise InputError("there is no labelled document to score")
        return evaluation_of(
            labels.names, truth[counted], predicted[counted], classes.is_multi_label
        )

    def explain(
        self, text: str | list[Key], label: Label | None = None, topn: int | None = 10
    ) -> list[tuple[Key, float]]:
        """Returns the words of one text that matter most for a label.

        Args:
            text: One text, or the list of its tokens.
            label: The label to explain. By default it is the likeliest.
            topn: How many words to return. None returns all.

        Returns:
            A list of `(word, effect)`, with the strongest effect first. The effect is how far
            the label's log-odds fall when the word is left out, along with its n-grams. A word
            with a negative effect speaks against the label.
        """
        are_tokens = isinstance(text, list) and all(str(word).count(" ") < 3 for word in text)
        if not (isinstance(text, str) or are_tokens):
            raise InputTypeError(f"text must be a string or its tokens, not {reprlib.repr(text)}")
        _K.check("topn", topn)
        fitted = self._fitted()
        network, corpus = fitted.learned, self._read_any_words([text], fitted)

        def scores_of(documents: Corpus) -> Floats:
            batches = Batches.of_corpus(network, documents)
            return np.concatenate(
                batches.answers(network.predictor.scores, (), self._given_threads())
            )

        names = network.classes.names
        place = scores_of(corpus).argmax() if label is None else label_finder(names)(label)
        if place is None:
            raise UnknownKeyError(f"{label!r} is not among the labels, {reprlib.repr(names)}")
        return word_effects(network, corpus, int(place), scores_of)[:topn]

    def __sklearn_tags__(self) -> Any:
        tags = as_classifier(super().__sklearn_tags__())
        tags.classifier_tags.multi_label = True
        return tags

    def _ask(
        self,
        X: Any,
        column: Name | None,
        fitted: _Fitted,
        answer: Callable[..., _Answer],
        *more: Any,
    ) -> list[_Answer]:
        """`answer(batch, *more)` for consecutive batches. Strings are taken as they are."""
        network = fitted.learned
        may_be_texts = network.has_text_words and column is None
        splitter = fitted.rules.cached_splitter if may_be_texts else None
        if splitter and (batch := Batch.of_one_text(X, splitter.ready)) is not None:
            return [answer(batch, *more)]
        if splitter and (batches := Batches.of_texts(network, X, splitter)):
            answers = batches.answers(answer, more, self._given_threads())
            if batches.had_few_known_words and not network.features.rule.longest:
                self._read_new(list(islice(X, _SAMPLE_TEXTS)), fitted)  # for its warning
            return answers
        if options := options_for_lines(X) if column is None else FileOptions(column=column):
            X = self._read_with(options, X, fitted.rules)
        corpus = self._read_new(X, fitted)
        if network.features.rule.word_ngrams > 1:
            require_word_order(corpus, self)
        return Batches.of_corpus(network, corpus).answers(answer, more, self._given_threads())

    def _matrix(
        self, answer: Callable[[Batch], Floats], X: Any, column: Name | None, fitted: _Fitted
    ) -> Floats:
        n_labels = fitted.learned.n_labels
        if hasattr(X, "__len__") and len(X) * n_labels > 2**26:
            require_result_memory(2 * len(X), n_labels)
        parts = self._ask(X, column, fitted, answer)
        return parts[0] if len(parts) == 1 else _joined(parts, np.float32).reshape(-1, n_labels)

    def _predicted(self, X: Any, column: Name | None, fitted: _Fitted) -> Any:
        """The probabilities of the labels that `predict` gives, as a CSR matrix."""
        from scipy import sparse

        network, n_labels = fitted.learned, fitted.learned.n_labels
        limits = (_ALL, LIKELY) if network.classes.is_multi_label else (1, 0)
        parts = self._ask(X, column, fitted, network.predictor.best, *limits, list(range(n_labels)))
        best = list(chain.from_iterable(parts))
        ids, probabilities = np.reshape(list(chain.from_iterable(best)), (-1, 2)).T
        offsets = offsets_of(np.fromiter(map(len, best), np.int64))
        return sparse.csr_matrix((probabilities, ids.astype(int), offsets), (len(best), n_labels))

    def _with_labels(self, X: Source, y: Any, column: Name | None, rules: TextRules) -> Source:
        options = options_for_labels(X, y, column)
        return X if options is None else self._read_with(options, X, rules)

    def _read_with(self, options: FileOptions, X: Source, rules: TextRules) -> Corpus:
        if isinstance(X, Corpus):
            raise InputError(
                "column= is for tables, and this Corpus has its text already; leave it out"
            )
        return corpus_of(*read_source(X, rules, options, None, self.threads, self.progress))


def _joined(parts: list[Any], dtype: DTypeLike) -> Array:
    return np.concatenate(parts) if parts else np.empty(0, dtype)
