"""A sentence encoder and a classifier, trained together."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from torch import nn

from ..basics.arrays import Array, Doubles, Floats
from ..basics.columns import one_each
from ..basics.errors import InputError, InputTypeError
from ..basics.options import SWITCH, one_of, option
from ..basics.sparse import is_sparse
from ..corpus import Corpus, Key, Source, Vocabulary
from ..corpus.tokenizers import TextRules
from ..models.classes import classes_among
from ..models.fitted import FittedState
from ..models.initial_vectors import opened
from ..models.locks import training_lock
from ..models.scikit_learn import follows_set_output
from ..training.documents import Documents
from ..vectors import Vectors
from .embedding import WordEmbedding
from .encoders import CNN, DAN, DCNN, GRU, LSTM, RNN, Attention
from .fitted import FittedNetwork
from .model import vocabulary_of
from .plan import NeuralPlan
from .sentence_network import Inputs, LabelledSentences, SentenceNetwork
from .sentences import Sentences, sorted_batches
from .supervised import Classifier, accuracy, class_numbers, likeliest, listed_labels

_ENCODERS = {kind.__name__.lower(): kind for kind in (DAN, RNN, GRU, LSTM, CNN, DCNN, Attention)}
_WITH_DIRECTIONS = ("rnn", "gru", "lstm", "attention")

Targets = Iterable[Any] | None


@dataclass(kw_only=True, eq=False, repr=False)
class SentenceClassifier(Classifier):
    """A neural network that learns to label sentences, and gives a vector for each.

    An encoder turns the sentence into a vector, and a linear layer turns that into a label. See
    docs/how-to/neural.md for its use, and docs/methods/neural.md for the encoders.

    >>> texts, labels = ["good tea", "bad tea"] * 50, ["yes", "no"] * 50
    >>> SentenceClassifier(encoder="dan").fit(texts, labels).predict(["good cake"]).tolist()
    ['yes']
    """

    encoder: str = option(
        "cnn",
        one_of(*_ENCODERS),
        'The network that turns a sentence into a vector. `"dan"` averages the word vectors; '
        '`"cnn"` and `"dcnn"` are convolutional; `"rnn"`, `"gru"` and `"lstm"` are recurrent; and '
        '`"attention"` weighs the states of an LSTM.',
    )
    bidirectional: bool = option(
        True,
        SWITCH,
        "Make the recurrent and attention encoders read each sentence in both directions.",
    )

    _KIND = "sentence-classifier"

    def fit(  # type: ignore[override]
        self,
        X: Source,
        y: Iterable[Any],
        *,
        features: ArrayLike | None = None,
        targets: Targets = None,
        validation: ArrayLike | None = None,
    ) -> "SentenceClassifier":
        """Trains a new classifier on labelled sentences, and returns the model.

        A model that is fitted with `features` or `targets` needs them whenever it predicts.

        Args:
            X: The sentences, in any form that `Corpus` reads, except a matrix of counts.
            y: A label for each sentence. The labels are all text or all numbers.
            features: A matrix of further numbers with a row for each sentence, such as its topics.
            targets: For each sentence, a text that names what its stance is towards. This needs
                `encoder="attention"`.
            validation: The sentences that decide when to stop, as positions or a boolean mask.
                By default a random `validation_fraction` is used.
        """
        self._fit(X, y=y, features=features, targets=targets, validation=validation)
        return self

    @follows_set_output
    def fit_transform(  # type: ignore[override]
        self,
        X: Source,
        y: Iterable[Any],
        *,
        features: ArrayLike | None = None,
        targets: Targets = None,
        validation: ArrayLike | None = None,
    ) -> Floats:
        """Calls `fit` and then `transform` on the same sentences, reading them only once."""
        targets = list(targets) if isinstance(targets, Iterator) else targets  # to read them twice
        with training_lock(self):
            corpus = self._fit(X, y=y, features=features, targets=targets, validation=validation)
            return self.transform(corpus, targets=targets)

    @follows_set_output
    def transform(self, X: Source, *, targets: Targets = None) -> Floats:
        """Returns the encoder's vector for each sentence, as the rows of a matrix."""
        fitted = self._fitted()
        inputs = self._inputs(self._read_new(X, fitted), targets, fitted)
        network = fitted.learned.network
        return self._rows(
            network,
            inputs.sentences.lengths,
            fitted.learned.n_features,
            lambda batch, device: network.encoder(*inputs.for_encoder(batch, device)),
        )

    def predict_proba(
        self, X: Source, *, features: ArrayLike | None = None, targets: Targets = None
    ) -> Floats:
        """Returns probabilities, with a row for each sentence and a column for each label."""
        return self._probabilities(X, features, targets, self._fitted())

    def predict(
        self, X: Source, *, features: ArrayLike | None = None, targets: Targets = None
    ) -> Array:
        """Returns an array with each sentence's likeliest label. The arguments are as for `fit`."""
        fitted = self._fitted()
        return likeliest(fitted.learned, self._probabilities(X, features, targets, fitted))

    def score(
        self,
        X: Source,
        y: Iterable[Any],
        *,
        features: ArrayLike | None = None,
        targets: Targets = None,
    ) -> float:
        """Returns the accuracy on labelled sentences. The arguments are as for `fit`."""
        predicted = self.predict(X, features=features, targets=targets)
        return accuracy(predicted, listed_labels(y, len(predicted)))

    def attention_weights(
        self, X: Source, *, targets: Targets = None
    ) -> list[list[tuple[Key, float]]]:
        """Returns a list of `(word, weight)` for each sentence. This needs `encoder="attention"`.

        The weights are the shares of attention that the words get, and add up to one.
        """
        fitted = self._fitted()
        corpus, encoder = self._read_new(X, fitted), fitted.learned.network.encoder
        if not isinstance(encoder, Attention):
            raise InputError("only encoder='attention' weighs words")
        inputs, stop_words = self._inputs(corpus, targets, fitted), fitted.rules.stop_words
        weights: dict[int, list[float]] = {}
        with self._inference(fitted.learned.network) as device:
            for batch in sorted_batches(np.arange(len(corpus)), inputs.sentences.lengths):
                rows = encoder.weights(*inputs.for_encoder(batch, device)).tolist()
                weights.update(zip(batch.tolist(), rows, strict=True))
        return [
            list(zip((w for w in words if w not in stop_words), weights[position], strict=False))
            for position, words in enumerate(corpus)
        ]

    def _probabilities(
        self, X: Source, features: Any, targets: Targets, fitted: FittedState[FittedNetwork]
    ) -> Floats:
        corpus = self._read_new(X, fitted)
        network = fitted.learned.network
        layout = fitted.learned.layout
        numbers = _standardised(_checked_features(features, len(corpus)), layout)
        inputs = self._inputs(corpus, targets, fitted, numbers)
        return self._rows(
            network,
            inputs.sentences.lengths,
            len(layout["classes"]),
            lambda batch, _: network(inputs, batch).softmax(1),
        )

    def _prepare(
        self,
        documents: Documents,
        y: Iterable[Any],
        features: Any,
        targets: Targets,
        validation: Any,
    ) -> NeuralPlan:
        if targets is not None and self.encoder != "attention":
            raise InputError(f"targets need encoder='attention', not {self.encoder!r}")
        corpus, rules = documents.corpus, documents.rules
        labels = listed_labels(y, len(corpus))
        target_corpus = self._read_targets(targets, corpus, rules)
        numbers, classes = _checked_features(features, len(corpus)), classes_among(labels)
        class_ids = class_numbers(labels, classes)
        training, held_out = self._split(class_ids, validation)

        # The validation part must meet unknown words as new text will.
        given = opened(self.vectors)
        words = [self._choose_words(corpus[training], rules, given)]
        if given is not None:
            words.append([w for w in corpus.vocabulary if w in given.vocabulary])
        if target_corpus is not None:
            words.append(self._target_words(target_corpus, given))
        vocabulary = vocabulary_of(*([w for w in ws if w not in rules.stop_words] for ws in words))
        layout = self._layout_for(classes, numbers[training], target_corpus is not None)
        inputs = _inputs(corpus, target_corpus, _standardised(numbers, layout), vocabulary, rules)
        training_set = LabelledSentences(
            inputs, class_ids, training, self._batch_size_for(len(training))
        )
        validate = partial(training_set.validate, held_out) if len(held_out) else None
        return self._plan(
            documents,
            vocabulary,
            given,
            layout,
            training_set,
            validate=validate,
            patience=self.patience,
        )

    def _target_words(self, target_corpus: Corpus, given: Vectors | None) -> list[Key]:
        frozen = given if self.freeze_vectors else None
        words = [
            word for word in target_corpus.vocabulary if frozen is None or word in frozen.vocabulary
        ]
        if not words:
            raise InputError("targets have no word, or none that the frozen vectors have")
        return words

    def _layout_for(self, classes: list[Any], features: Doubles, targeted: bool) -> dict[str, Any]:
        options: dict[str, Any] = {"targeted": True} if targeted else {}
        if self.hidden_size:
            options["hidden_size"] = int(self.hidden_size)
        if self.encoder in _WITH_DIRECTIONS:
            options["bidirectional"] = bool(self.bidirectional)
        spreads = np.where(np.ptp(features, axis=0) > 0, features.std(axis=0), 1)
        scaling = {"means": features.mean(axis=0).tolist(), "spreads": spreads.tolist()}
        return {"classes": classes, "encoder": options, **scaling}

    def _build(self, embedding: WordEmbedding, layout: dict[str, Any]) -> nn.Module:
        encoder = _ENCODERS[self.encoder](embedding, **layout["encoder"], dropout=self.dropout)
        sizes = len(layout["means"]), len(layout["classes"])
        return SentenceNetwork(encoder, *sizes, self.dropout, self.word_dropout)

    def _read_targets(self, targets: Targets, corpus: Corpus, rules: TextRules) -> Corpus | None:
        if targets is None or isinstance(targets, Corpus):
            target_corpus = targets
        else:
            target_corpus = self._read(one_each("targets", targets, len(corpus)), rules)
        if target_corpus is not None and len(target_corpus) != len(corpus):
            raise InputError(
                f"targets has {len(target_corpus):,} entries for {len(corpus):,} documents"
            )
        return target_corpus

    def _inputs(
        self,
        corpus: Corpus,
        targets: Targets,
        fitted: FittedState[FittedNetwork],
        features: Floats | None = None,
    ) -> Inputs:
        if (targets is not None) != (targeted := "targeted" in fitted.learned.layout["encoder"]):
            raise InputError(
                f"the model was fitted {'with' if targeted else 'without'} targets; "
                + ("pass targets= here too" if targeted else "leave out targets=")
            )
        target_corpus = self._read_targets(targets, corpus, fitted.rules)
        features = np.zeros((len(corpus), 0), np.float32) if features is None else features
        return _inputs(corpus, target_corpus, features, fitted.learned.vocabulary, fitted.rules)


def _inputs(
    corpus: Corpus,
    target_corpus: Corpus | None,
    features: Floats,
    vocabulary: Vocabulary,
    rules: TextRules,
) -> Inputs:
    targets = (
        None if target_corpus is None else Sentences.of(target_corpus, vocabulary, rules.stop_words)
    )
    return Inputs(Sentences.of(corpus, vocabulary, rules.stop_words), targets, features)


def _checked_features(features: Any, n_sentences: int) -> Doubles:
    if features is None:
        return np.zeros((n_sentences, 0))
    try:
        numbers = np.array(features.toarray() if is_sparse(features) else features, np.float64)
    except (TypeError, ValueError) as error:
        raise InputTypeError(f"features must be a matrix of numbers: {error}") from None
    numbers = numbers[:, None] if numbers.ndim == 1 else numbers
    if numbers.ndim != 2 or len(numbers) != n_sentences:
        raise InputError(f"features has shape {numbers.shape} for {n_sentences:,} sentences")
    for row, column in np.argwhere(~(np.abs(numbers) < 1e30))[:1]:
        raise InputError(f"features holds {numbers[row, column]} in row {row}, column {column}")
    return numbers


def _standardised(features: Doubles, layout: dict[str, Any]) -> Floats:
    if features.shape[1] != len(layout["means"]):
        raise InputError(
            f"the model was fitted with {len(layout['means'])} features for each sentence, "
            f"not {features.shape[1]}; pass the same as features="
        )
    return np.asarray((features - layout["means"]) / layout["spreads"], np.float32)
