"""Skip-gram and CBOW (Mikolov et al. 2013), with or without subwords."""

import copy
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Integral

import numpy as np

from ...basics.arrays import Floats, read_only
from ...basics.errors import InputError, InputTypeError, NotLearnedError
from ...basics.options import SWITCH, Rule, integer, one_of, option
from ...corpus import Corpus, Key, Source, Vocabulary
from ...corpus.tokenizers import TextRules
from ...corpus.vocabulary import key_type_of
from ...runtime.training import AfterEpoch, Epoch
from ...storage import Contents
from ...vectors import Vectors
from ...vectors.subwords import MAX_BUCKETS, MAX_NGRAM, NgramRule
from ...vectors.vectors import listed, vectors_of
from ..embedding_model import MAX_WINDOW, WordModel
from ..pooling import Frequencies
from .model import Predictor
from .network import Network
from .prediction import item_scores, ranking, word_probabilities
from .settings import Settings, Shape
from .start import (
    FREEZE,
    INITIAL_VECTORS,
    Freeze,
    InitialVectors,
    frozen_rows,
    open_initial_vectors,
    start_from,
)
from .weights import Weights
from .workload import longest_document

_WINDOW = replace(
    integer(1, MAX_WINDOW).or_none(), parse=lambda text: None if text == "none" else int(text)
)
_SUBWORDS = Rule(
    f"two lengths from 1 to {MAX_NGRAM}, such as (3, 6), and perhaps a number of buckets",
    (tuple, list),
    lambda sizes: (
        len(sizes) in (2, 3)
        and all(isinstance(size, Integral) and 0 < int(size) <= MAX_BUCKETS for size in sizes)
        and sizes[0] <= sizes[1] <= MAX_NGRAM
    ),
    lambda text: tuple(map(int, text.split(","))),
).or_none()
_CALLBACK = Rule("a function of the model", (Callable,)).or_none()  # type: ignore[arg-type]


@dataclass(kw_only=True, eq=False, repr=False)
class Word2Vec(Predictor, WordModel):
    """Learns word vectors by predicting words from their neighbours (docs/word2vec.md).

    Attributes:
        vocabulary_: the words that have vectors, with their counts.
        learning_rate_: the rate that training started at.
        history_: a record for each epoch, with `loss`, `tokens` and `seconds`.

    >>> model = Word2Vec(vector_size=8, min_count=1, sample=0).fit(["tea and cake", "more tea"])
    >>> model.vectors_["tea"].shape, model.transform(["cake", "tea time"]).shape
    ((8,), (2, 8))
    """

    architecture: str = option("skipgram", one_of("skipgram", "cbow"), "skipgram or cbow")
    loss: str = option(
        "negative",
        one_of("negative", "hierarchical", "softmax"),
        "negative, hierarchical or softmax",
    )
    combine: str = option("mean", one_of("mean", "concat"), "CBOW's context: mean or concat")
    window: int | None = option(
        5, _WINDOW, "the furthest context word; none for the whole document"
    )
    fixed_window: bool = option(False, SWITCH, "never shrink the window")
    sample_rule: str = option(
        "word2vec", one_of("word2vec", "paper"), "word2vec (as its program) or paper (drops more)"
    )
    subwords: tuple[int, ...] | None = option(None, _SUBWORDS, "lengths of character n-grams: 3,6")
    initial_vectors: InitialVectors = option(
        None, INITIAL_VECTORS, "vectors that new words start from", saved=False
    )
    freeze: Freeze = option(
        None, FREEZE, "what stays as it is: inputs, outputs, or words: tea,cake"
    )
    callback: Callable[["Word2Vec"], object] | None = option(
        None, _CALLBACK, "gets a copy of the model after each epoch; True stops", saved=False
    )

    _KIND = "word2vec"

    @property
    def output_vectors_(self) -> Vectors:
        """The vector that each word is predicted with."""
        self._require_fitted()
        if self._network.tree:
            raise NotLearnedError("with loss='hierarchical' outputs belong to a tree, not to words")
        return vectors_of(self.vocabulary_, self._network.outputs)

    @property
    def output_biases_(self) -> Floats:
        self._require_fitted()
        if self._network.biases is None:
            raise NotLearnedError("only loss='softmax' has biases")
        return read_only(self._network.biases)

    def partial_fit(self, X: Source, y: object = None) -> "Word2Vec":
        """Trains `epochs` more on new documents. Their new words follow the known ones."""
        if not self.__sklearn_is_fitted__():
            return self.fit(X)
        self._check_before_training_on()
        if self._shape() != self._network.shape:
            raise InputError(
                "only fit can change architecture, loss, combine, vector_size, subwords, "
                "or the window of combine='concat'"
            )
        self._learn(self._read_new(X), self._text_rules, self._network, self.history_)
        return self

    def predict_word(
        self, context: Key | Iterable[Key | None], topn: int | None = 10
    ) -> list[tuple[Key, float]]:
        """The likeliest words amid the context, with their probabilities; all for `topn=None`.

        Those of `loss="negative"` are estimates. Unknown words in the context are left out.
        """
        self._require_fitted()
        integer(0).or_none().check("topn", topn)
        exponent = self._fitted_options["ns_exponent"]
        probabilities = word_probabilities(self._network, listed(context), exponent)
        return ranking(self.vocabulary_, probabilities, topn)

    def recommend(
        self, items: Key | Iterable[Key], topn: int = 10, *, exclude: Key | Iterable[Key] = ()
    ) -> list[tuple[Key, float]]:
        """The other items whose output vectors best fit the known `items`, with their scores."""
        self._require_fitted()
        integer(0).check("topn", topn)
        seen = listed(items)
        scores = item_scores(self._network, seen)
        return ranking(self.vocabulary_, scores, topn, [*seen, *listed(exclude)])

    def _check_before_reading(self) -> None:
        super()._check_before_reading()
        if self.combine == "concat" and (self.architecture != "cbow" or self.window is None):
            raise InputError("combine='concat' needs architecture='cbow' and a number for window")
        freezes_words = not isinstance(self.freeze, str | None)
        if self.subwords and (freezes_words or self.initial_vectors is not None):
            raise InputError(
                "with subwords, words share most of their rows, so single words can neither start "
                "from initial_vectors nor be named in freeze; go on with partial_fit instead"
            )

    def _shape(self) -> Shape:
        is_concat = self.combine == "concat"
        return Shape(
            combination="each" if self.architecture == "skipgram" else str(self.combine),
            vector_size=int(self.vector_size),
            loss=str(self.loss),
            n_places=2 * int(self.window or 0) if is_concat else 1,
            ngrams=NgramRule(*map(int, self.subwords)) if self.subwords else None,
        )

    def _default_rate(self) -> float:
        is_tree_skipgram = self.loss == "hierarchical" and self.architecture == "skipgram"
        return 0.025 if is_tree_skipgram or self.loss == "softmax" else 0.05

    def _fit(self, corpus: Corpus, rules: TextRules) -> None:
        self._learn(corpus, rules, None, [])

    def _learn(
        self, corpus: Corpus, rules: TextRules, earlier: Network | None, past: Sequence[Epoch]
    ) -> None:
        known = earlier.vectors.vocabulary if earlier else None
        given = open_initial_vectors(self.initial_vectors, self.vector_size)
        vocabulary, rows = self._choose_words(corpus, rules, known, given or ())
        settings = self._settings_for(vocabulary, lambda: longest_document(corpus), len(past))
        weights, n_known = self._start_weights(vocabulary, settings, earlier), len(known or ())
        inputs = {"initial_vectors": 0 if given is None else start_from(given, weights, n_known)}
        counted = self._pooler.frequencies if earlier else None
        frequencies = Frequencies.of(corpus, rows, len(vocabulary), counted)
        frozen = frozen_rows(self.freeze, weights, n_known, given)

        def run(after_epoch: AfterEpoch) -> list[Epoch]:
            return self._train(
                corpus,
                rows,
                weights,
                settings,
                frozen=frozen,
                past=past,
                inputs=inputs,
                after_epoch=after_epoch,
            )

        self._run_and_adopt(run, weights, settings, frequencies, rules, past)

    def _run_and_adopt(
        self,
        run: Callable[[AfterEpoch], list[Epoch]],
        weights: Weights,
        settings: Settings,
        frequencies: Frequencies,
        rules: TextRules,
        past: Sequence[Epoch],
    ) -> None:
        """`run` trains the weights, here or on a cluster."""

        def adopt(model: Word2Vec, history: list[Epoch]) -> Word2Vec:
            network = weights.network(release=model is self)
            model._adopt_network(network, settings.learning_rate)
            model._adopt_vectors(network.vectors, frequencies)
            model.history_ = [*past, *history]
            model._note_fit(rules)
            return model

        def after_epoch(history: list[Epoch]) -> bool:
            if self.callback is None:
                return False
            answer = self.callback(adopt(copy.copy(self), history))
            return answer is True or answer is np.True_

        adopt(self, run(after_epoch))

    def _settings_for(
        self, vocabulary: Vocabulary, longest_document: Callable[[], int], first_epoch: int
    ) -> Settings:
        if self.subwords and key_type_of(vocabulary) is int:
            raise InputTypeError("subwords are parts of a spelling, which integer tokens lack")
        settings = self._settings(first_epoch)
        window = settings.window
        if self.window is None and (window := longest_document() - 1) > MAX_WINDOW:
            raise InputError(
                f"window=None takes documents of up to {MAX_WINDOW + 1:,} tokens, but one has "
                f"{window + 1:,}; give window a number"
            )
        fixed = settings.fixed_window or bool(self.fixed_window)
        return replace(settings, window=window, fixed_window=fixed, sample_rule=self.sample_rule)

    def _store(self, contents: Contents) -> None:
        super()._store(contents)
        self._store_pooling(contents)

    def _restore(self, contents: Contents) -> None:
        if self.subwords:
            self.subwords = tuple(self.subwords)  # JSON has no tuples
        super()._restore(contents)
        self._restore_vectors(contents, self._network.vectors)
