"""The text classifier's options, and how it is trained, read and made smaller."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from .._native.features import MAX_WORD_NGRAM
from ..basics.arrays import Floats, checksum
from ..basics.columns import one_each
from ..basics.errors import InputError
from ..basics.options import LOCATION, Rule, integer, option, real
from ..corpus import Corpus, Key, Source
from ..corpus.corpus import origin_of, require_word_order
from ..corpus.options import TOKENIZER_HELP
from ..corpus.readers.options import Name
from ..corpus.splitters import REVISION
from ..corpus.symptoms import FOR_ALL_MODELS, Check, unspaced_script
from ..corpus.tokenizers import TOKENIZER, TextRules, Tokenizer
from ..files.reading import Location
from ..models.fitted import FittedState
from ..models.initial_vectors import INITIAL_VECTORS, InitialVectors, opened
from ..models.locks import training_lock
from ..models.model import set_fitted
from ..models.scikit_learn import follows_set_output
from ..storage import Contents
from ..training.documents import Documents, LocalDocuments
from ..vectors import Vectors
from ..vectors.keys import type_advice
from ..vectors.subwords import MAX_NGRAM
from .class_weights import CLASS_WEIGHT, ClassWeight, log_weights
from .classes import Classes
from .examples import FeatureChoice
from .fasttext import read_network
from .features import FeatureRule
from .inference import ClassifierInference
from .job import Schedule
from .labelled import labels_of
from .mistakes import check_training_labels
from .network import Network
from .plan import ClassifierPlan
from .quantizing import quantized
from .start import MOST_DENSE_LABELS, ngram_limits

_SUBWORDS = Rule(
    f"two lengths from 1 to {MAX_NGRAM}, such as (3, 5)",
    (tuple, list),
    lambda sizes: (
        len(sizes) == 2
        and all(isinstance(size, Integral) for size in sizes)
        and 0 < sizes[0] <= sizes[1] <= MAX_NGRAM
    ),
    lambda text: tuple(map(int, text.split(","))),
).or_none()


@dataclass(kw_only=True, eq=False, repr=False)
class TextClassifier(ClassifierInference):
    """A fast linear classifier of texts, which learns from their words and n-grams.

    It handles one label or several for each text, gives calibrated probabilities, and also runs
    fastText's models. By default it lower-cases text and drops punctuation and emoji;
    `tokenizer="whitespace"` keeps them. See docs/how-to/classifying.md for its use, and
    docs/methods/classifier.md for how it works.

    >>> texts, labels = ["Good tea!", "Bad tea."] * 20, ["yes", "no"] * 20
    >>> TextClassifier().fit(texts, labels).predict(["a good cake"]).tolist()
    ['yes']
    """

    tokenizer: Tokenizer | None = option(
        None,
        TOKENIZER.or_none(),
        f'{TOKENIZER_HELP} By default it is that of the corpus, or else `"words"`.',
    )
    word_ngrams: int = option(
        2,
        integer(1, MAX_WORD_NGRAM),
        "The most words in an n-gram, which is a run of neighbouring words. 1 uses single words "
        "alone, which can be better when there are only a few texts for each label.",
    )
    subwords: tuple[int, int] | None = option(
        None,
        _SUBWORDS,
        "Also use character n-grams between these two lengths, which makes training several times "
        "as slow. Try `3,5` for tweets, misspellings and inflected languages. Try `1,4` to tell "
        'languages apart, or with `tokenizer="whitespace"` for scripts that have no spaces.',
    )
    min_count: int = option(
        1, integer(0), "Leave out the words and n-grams that occur in fewer documents than this."
    )
    max_ngrams: int | None = option(
        None,
        integer(0).or_none(),
        "Keep at most this many n-grams, those that occur in the most documents. By default the "
        "limit is as many as fit in 256 MB, up to 2 million, and those that occur in only one "
        "document are dropped unless all n-grams fit in 32 MB.",
    )
    epochs: int = option(6, integer(1, 1_000_000), "The number of passes over the documents.")
    learning_rate: float = option(
        0.8,
        real(0, 1e6, above=True),
        "The learning rate at the start of training. It falls linearly to zero.",
    )
    class_weight: ClassWeight = option(
        None,
        CLASS_WEIGHT,
        'Weights that multiply the odds of some labels, written `{"spam": 5}` in Python and '
        '`spam=5` in the shell. `"balanced"` makes up for labels of unequal frequency; a '
        "multi-label model then predicts every label that is likelier than usual, which can be "
        "many. By default all labels weigh the same.",
    )
    initial_vectors: InitialVectors = option(
        None,
        INITIAL_VECTORS,
        "Word vectors, or the path of a file with them, which tell the classifier which words are "
        "alike. They help most with short texts and few examples. By default none are used.",
        saved=False,
    )

    _KIND = "text-classifier"
    _DEFAULT_TOKENIZER = "words"

    def fit(self, X: Source, y: Any = None, *, column: Name | None = None) -> "TextClassifier":
        """Trains a new classifier on labelled documents, and returns the model.

        If training fails, an earlier fit stays as it was.

        Args:
            X: The documents, in any form that `Corpus` reads. Without `y`, it must be a file
                whose lines have fastText's `__label__` marks, or have a column named `label`.
            y: A label or a list of labels for each document; a matrix of zeros and ones, with a
                column for each label; or the name of a column of `X` or of its metadata. Lists
                and matrices make the model multi-label.
            column: The column that holds the text, if `X` is a table.
        """
        self._fit(self._training_source(X, y, column), y=y)
        return self

    @follows_set_output
    def fit_transform(self, X: Source, y: Any = None, *, column: Name | None = None) -> Floats:
        """Calls `fit` and then `transform` on the same documents, reading them only once."""
        with training_lock(self):
            return self.transform(self._fit(self._training_source(X, y, column), y=y))

    def partial_fit(
        self,
        X: Source,
        y: Any = None,
        classes: Iterable[Any] | None = None,
        *,
        column: Name | None = None,
    ) -> "TextClassifier":
        """Trains for `epochs` more on further documents, and returns the model.

        The documents may bring new words and new labels. A new word or n-gram must reach
        `min_count` within them. `X`, `y` and `column` are as for `fit`.

        Args:
            classes: Labels that the model should know although this batch lacks them. A first
                batch that has only one label needs this.
        """
        declared = [] if classes is None else one_each("classes", classes, None)
        with training_lock(self):
            source = self._training_source(X, y, column, self._fitted_state)
            self._partial_fit(source, y=y, declared=np.array(declared, object).tolist())
        return self

    def quantize(self, max_features: int | None = None) -> "TextClassifier":
        """Returns a much smaller copy of the model, which cannot be trained further.

        The copy keeps only the words and n-grams that matter most, and stores each weight in one
        byte.

        Args:
            max_features: How many words and n-grams to keep. By default it is 100,000, or 100
                for each label if that is more.
        """
        integer(1).or_none().check("max_features", max_features)
        fitted, smaller = self._fitted(), self._working_copy()
        set_fitted(smaller, replace(fitted, learned=quantized(fitted.learned, max_features)))
        return smaller

    @classmethod
    def read(cls, path: Location) -> "TextClassifier":
        """Opens a supervised model of fastText's, `.bin` or `.ftz`, to predict as fastText does.

        The labels lose their prefix, `__label__`. To open a file that `save` wrote, use `load`.
        """
        LOCATION.check("path", path)
        network = read_network(path)
        rule, rules = network.features.rule, TextRules("fasttext", network.stop_words, REVISION)
        subwords = (rule.shortest, rule.longest) if rule.longest else None
        model = cls(tokenizer="fasttext", word_ngrams=rule.word_ngrams, subwords=subwords)
        set_fitted(model, FittedState(cls._KIND, network, rules, model._saved_options(), []))
        return model

    @property
    def _SYMPTOMS(self) -> tuple[Check, ...]:  # type: ignore[override]
        """Character n-grams need no spaces between words."""
        return tuple(c for c in FOR_ALL_MODELS if not (self.subwords and c is unspaced_script))

    def _training_source(
        self, X: Source, y: Any, column: Name | None, earlier: FittedState[Network] | None = None
    ) -> Source:
        self._check_options()
        return self._with_labels(X, y, column, earlier.rules if earlier else self._own_rules())

    def _read_training(self, X: Source) -> LocalDocuments:
        """Token lists may hold any spelling, so later texts are only split at spaces."""
        documents = super()._read_training(X)
        if self.tokenizer is None and origin_of(documents.corpus).form != "text":
            documents.rules = replace(documents.rules, tokenizer="whitespace")
        return documents

    def _prepare(
        self,
        documents: Documents,
        y: Any = None,
        declared: Iterable[Any] = (),
        earlier: Network | None = None,
    ) -> ClassifierPlan:
        corpus = documents.corpus
        if self.word_ngrams > 1:
            require_word_order(corpus, self)
        labels = labels_of(corpus, y)
        classes = Classes.of(labels, declared, earlier.classes if earlier else None)
        check_training_labels(labels, are_marks=y is None, is_batch=earlier is not None)
        labels = labels.among(classes.names)
        if documents.rules.stop_words - corpus.stop_words:
            corpus = Corpus(corpus, stop_words=documents.rules.stop_words)
        if not (corpus.n_tokens or earlier):
            raise InputError("the documents have no words; check the tokenizer and stop_words")

        given = None if earlier else opened(self.initial_vectors)
        inputs = {"labels": labels.checksum()}
        if given is not None:
            inputs["initial_vectors"] = checksum([given.matrix])
        n_labels = len(classes.names)
        n_documents = len(corpus) + (earlier.features.n_documents if earlier else 0)
        # Word vectors need a weight for every word and label.
        is_sparse = (
            earlier.weights.is_sparse if earlier else n_labels > MOST_DENSE_LABELS and given is None
        )
        most, most_with_singles = ngram_limits(self.max_ngrams, n_labels, is_sparse)
        shortest, longest = map(int, self.subwords or (0, 0))
        return ClassifierPlan(
            documents=LocalDocuments(corpus, documents.rules),
            epochs=range(self.epochs),
            inputs=inputs,
            labels=labels,
            classes=classes,
            log_weights=log_weights(self.class_weight, classes, n_documents),
            choice=FeatureChoice(
                rule=FeatureRule(int(self.word_ngrams), shortest, longest),
                min_count=int(self.min_count),
                max_ngrams=most,
                max_with_singles=most_with_singles,
                earlier=earlier.features if earlier else None,
                kept_words=_words_of(given, corpus, documents.rules),
            ),
            is_sparse=is_sparse,
            given=given,
            earlier=earlier,
            schedule=Schedule(int(self.epochs), float(self.learning_rate), int(self.seed)),
        )

    def _prepare_more(
        self, X: Source, earlier: FittedState[Network], y: Any, declared: Iterable[Any]
    ) -> ClassifierPlan | None:
        if earlier.learned.features.frequencies is None:
            raise InputError(
                "a model that was quantized, or read from fastText, cannot go on learning; use "
                "the model from before quantize, or fit afresh"
            )
        for name in ("word_ngrams", "subwords"):
            if self._has_changed(name, earlier):
                raise InputError(f"only fit can change {name}, since the weights depend on it")
        documents = LocalDocuments(self._read_any_words(X, earlier), earlier.rules)
        plan = self._prepare(documents, y, declared, earlier.learned)
        return plan if plan.documents.corpus.n_tokens else None

    def _restore(self, contents: Contents) -> Network:
        if self.subwords:
            self.subwords = self.subwords[0], self.subwords[1]  # JSON has no tuples
        return Network.from_contents(contents)


def _words_of(given: Vectors | None, corpus: Corpus, rules: TextRules) -> list[Key]:
    """Those of the vectors that a text could have."""
    if given is None:
        return []
    if not any(word in given.vocabulary for word in corpus.vocabulary):
        advice = type_advice(given.vocabulary, corpus.vocabulary) or "; check their case and type"
        raise InputError(f"initial_vectors has none of the documents' words{advice}")
    return [word for word in given.vocabulary if word not in rules.stop_words]
