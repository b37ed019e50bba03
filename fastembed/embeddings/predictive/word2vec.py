"""Skip-gram and CBOW (Mikolov et al. 2013), with or without subwords."""

import os
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from ...basics.arrays import Floats, Longs, read_only
from ...basics.errors import InputError, InputTypeError, NotLearnedError, warn
from ...basics.options import LOCATION, SWITCH, check_options, integer, one_of, option, real
from ...corpus import Source, Vocabulary
from ...corpus.vocabulary import key_type_of
from ...files.reading import Location
from ...models.fitted import FittedState
from ...models.initial_vectors import INITIAL_VECTORS, InitialVectors
from ...storage import Contents
from ...training.documents import Documents, LocalDocuments
from ...vectors import Vectors
from ...vectors.subwords import NgramRule
from ...vectors.vectors import vectors_of
from ..options import MAX_WINDOW, POOLING, SUBWORDS
from ..pooling import Frequencies
from ..pooling_model import PoolingModel
from ..word_choice import choose_words, known_words, require_pairs
from .adjustable import Adjustable
from .companions import Companions
from .fasttext import FastTextModel, ordered_for_threads, write_model
from .fitted import FittedWords
from .network import Network
from .plan import PredictivePlan
from .recommended import allows_in_batch, obstacle_to_sum, recommended_options
from .recommender import Recommender
from .settings import Settings, Shape
from .start import (
    FREEZE,
    Freeze,
    frozen_rows,
    open_initial_vectors,
    start_from,
)

_Self = TypeVar("_Self", bound="Word2Vec")

_WINDOW = replace(
    integer(1, MAX_WINDOW).or_none(), parse=lambda text: None if text == "none" else int(text)
)


@dataclass(kw_only=True, eq=False, repr=False)
class Word2Vec(PoolingModel[FittedWords], Recommender, Adjustable):
    """Learns word vectors by predicting words from their neighbours (docs/how-to/word2vec.md).

    Attributes:
        vocabulary_: the words that have vectors, with their counts.
        learning_rate_: the rate that training started at.
        history_: a record for each epoch, with `loss`, `tokens` and `seconds`.

    >>> model = Word2Vec(vector_size=8, min_count=1, sample=0).fit(["tea and cake", "more tea"])
    >>> model.vectors_["tea"].shape, model.transform(["cake", "tea time"]).shape
    ((8,), (2, 8))
    """

    pooling: str = option("mean", *POOLING, trains=False)
    architecture: str = option("skipgram", one_of("skipgram", "cbow"), "skipgram or cbow")
    loss: str = option(
        "negative",
        one_of("negative", "in_batch", "hierarchical", "softmax"),
        "negative, in_batch, hierarchical or softmax",
    )
    combine: str = option(
        "mean",
        one_of("mean", "sum", "weighted", "concat"),
        "CBOW's context: mean, sum, weighted or concat",
    )
    window: int | None = option(
        5, _WINDOW, "the furthest context word; none for the whole document"
    )
    fixed_window: bool = option(False, SWITCH, "never shrink the window")
    sample_rule: str = option(
        "word2vec", one_of("word2vec", "paper"), "word2vec (as its program) or paper (drops more)"
    )
    rate_exponent: float = option(
        0.0, real(0, 1), "rare words learn faster, by their count to minus this power"
    )
    weight_decay: float = option(
        0.0, real(0, 1), "shrinks a word's vectors each time it is trained"
    )
    word_vectors: str = option(
        "input", one_of("input", "sum"), "the input vectors, or their sum with the output vectors"
    )
    subwords: tuple[int, ...] | None = option(None, SUBWORDS, "lengths of character n-grams: 3,6")
    companions: int = option(
        0, integer(0), "for recommend, count this many of the items that each is most often with"
    )
    initial_vectors: InitialVectors = option(
        None, INITIAL_VECTORS, "vectors that new words start from", saved=False
    )
    freeze: Freeze = option(
        None, FREEZE, "what stays as it is: inputs, outputs, or words: tea,cake"
    )

    _KIND = "word2vec"

    @classmethod
    def recommended(cls: type[_Self], **overrides: Any) -> _Self:
        """A model with the best options known, which may change in later releases.

        Any option can be overridden. One that would not suit an override returns to its default.

        >>> Word2Vec.recommended(vector_size=50).combine
        'weighted'
        """
        return cls(**recommended_options(overrides))

    @classmethod
    def read(cls: type[_Self], path: Location, *, encoding: str = "utf-8") -> _Self:
        """Opens fastText's model of word vectors, with its options, for `partial_fit` to go on."""
        LOCATION.check("path", path)
        file = FastTextModel.read(path, encoding)
        model = cls(**file.options())
        try:
            check_options(model)
            network = file.network(model._shape())
        except (InputError, InputTypeError) as error:
            raise InputError(
                f"{path}: this fastText model cannot be trained on, since {error}; Vectors.read "
                "opens its vectors"
            ) from error
        model._start_from(network)
        return model

    @property
    def vectors_(self) -> Vectors:
        """The word vectors, the most frequent word first."""
        return self._fitted().learned.network.vectors

    @property
    def output_vectors_(self) -> Vectors:
        """The vector that each word is predicted with."""
        network = self._fitted().learned.network
        if network.tree:
            raise NotLearnedError("with loss='hierarchical' outputs belong to a tree, not to words")
        return vectors_of(network.vectors.vocabulary, network.outputs)

    @property
    def output_biases_(self) -> Floats:
        if (biases := self._fitted().learned.network.biases) is None:
            raise NotLearnedError("only loss='softmax' has biases")
        return read_only(biases)

    def partial_fit(
        self, X: Source, y: object = None, *, update_vocabulary: bool = True
    ) -> "Word2Vec":
        """Trains `epochs` more on new documents. Their new words follow the known ones.

        With `update_vocabulary=False` the words and their counts stay as they are.
        """
        SWITCH.check("update_vocabulary", update_vocabulary)
        if update_vocabulary:
            self._partial_fit(X)
        else:
            self._fitted()
            self._partial_fit(X, update_vocabulary=False)
        return self

    def export(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """As `vectors_.export`, but adds what only the model knows (docs/how-to/formats.md).

        "model2vec" gets its tokenizer, and "fasttext" its options and output matrix.
        """
        LOCATION.check("path", path)
        fitted = self._fitted()
        network = fitted.learned.network
        if format == "fasttext":
            write_model(path, network, fitted.options)
        elif format == "model2vec":
            if self.pooling != "mean":
                warn(f"a model2vec folder takes the plain mean, not pooling={self.pooling!r}")
            tokenizer: Any = fitted.rules.tokenizer  # a function is refused there
            network.vectors.export(path, format, tokenizer=tokenizer)
        else:
            network.vectors.export(path, format)

    def _check_options(self) -> None:
        super()._check_options()
        if self.combine != "mean" and (self.architecture != "cbow" or self.window is None):
            raise InputError(
                f"combine={self.combine!r} needs architecture='cbow' and a number for window"
            )
        if self.loss == "in_batch" and not allows_in_batch(self.get_params()):
            raise InputError(
                "loss='in_batch' needs architecture='cbow', and not combine='concat' or 'sum'"
            )
        if self.word_vectors == "sum" and (obstacle := obstacle_to_sum(self.get_params())):
            raise InputError(f"{obstacle}; set word_vectors='input'")
        if self.subwords and not isinstance(self.freeze, str | None):
            raise InputError(
                "with subwords, words share most of their rows, so single words cannot be named "
                "in freeze; lower learning_rate to disturb them less"
            )

    def _shape(self) -> Shape:
        n_places = 2 * int(self.window or 0)
        return Shape(
            combination="each" if self.architecture == "skipgram" else str(self.combine),
            vector_size=int(self.vector_size),
            loss=str(self.loss),
            n_places=n_places if self.combine == "concat" else 1,
            n_weighted=n_places if self.combine == "weighted" else 0,
            ngrams=NgramRule(*map(int, self.subwords)) if self.subwords else None,
        )

    def _default_rate(self) -> float:
        if self.loss == "in_batch":
            return 0.06
        is_tree_skipgram = self.loss == "hierarchical" and self.architecture == "skipgram"
        return 0.025 if is_tree_skipgram or self.loss == "softmax" else 0.05

    def _prepare(
        self,
        documents: Documents,
        earlier: FittedWords | None = None,
        first_epoch: int = 0,
        update_vocabulary: bool = True,
    ) -> PredictivePlan[FittedWords]:
        known = earlier.vocabulary if earlier else None
        given = open_initial_vectors(self.initial_vectors, self._shape())
        if known is None or update_vocabulary:
            vocabulary, rows = choose_words(self, documents, known, given or ())
            require_pairs(documents, rows)
        else:
            vocabulary, rows = known_words(self, documents, known)
        settings = self._settings_for(documents, vocabulary, first_epoch)
        start = ordered_for_threads(earlier.network) if earlier else None
        weights = self._start_weights(vocabulary, settings, start)
        n_known, counted = len(known or ()), earlier.frequencies if earlier else None
        frequencies = Frequencies.of(documents, rows, len(vocabulary), counted)
        companions = self._count_companions(documents, rows, len(vocabulary), earlier)

        def fitted(network: Network) -> FittedWords:
            network = network.summed() if self.word_vectors == "sum" else network
            return FittedWords(network, frequencies, settings.learning_rate, companions)

        return PredictivePlan(
            documents=documents,
            epochs=settings.epochs,
            inputs={"initial_vectors": 0 if given is None else start_from(given, weights, n_known)},
            rows=rows,
            weights=weights,
            settings=settings,
            frozen=frozen_rows(self.freeze, weights, n_known, given),
            from_network=fitted,
        )

    def _prepare_more(
        self, X: Source, earlier: FittedState[FittedWords], update_vocabulary: bool = True
    ) -> PredictivePlan[FittedWords]:
        if self._shape() != earlier.learned.network.shape:
            raise InputError(
                "only fit can change architecture, loss, combine, vector_size, subwords, "
                "or the window of combine='concat' or 'weighted'"
            )
        documents = LocalDocuments(self._read_any_words(X, earlier), earlier.rules)
        return self._prepare(documents, earlier.learned, len(earlier.history), update_vocabulary)

    def _count_companions(
        self, documents: Documents, rows: Longs, n_items: int, earlier: FittedWords | None
    ) -> Companions | None:
        if not self.companions:
            return None
        if not isinstance(documents, LocalDocuments):
            raise InputError("companions are not counted on a cluster; set companions=0")
        if earlier and not earlier.companions:
            raise InputError(
                "the earlier documents' companions were not counted, so only fit can raise "
                "companions from 0"
            )
        counted = earlier.companions if earlier else None
        return Companions.count(documents.corpus, rows, n_items, int(self.companions), counted)

    def _settings_for(
        self, documents: Documents, vocabulary: Vocabulary, first_epoch: int
    ) -> Settings:
        if self.subwords and key_type_of(vocabulary) is int:
            raise InputTypeError("subwords are parts of a spelling, which integer tokens lack")
        settings = self._settings(first_epoch)
        window = settings.window
        if self.window is None and (window := documents.longest() - 1) > MAX_WINDOW:
            raise InputError(
                f"window=None takes documents of up to {MAX_WINDOW + 1:,} tokens, but one has "
                f"{window + 1:,}; give window a number"
            )
        return replace(
            settings,
            window=window,
            fixed_window=settings.fixed_window or bool(self.fixed_window),
            sample_rule=self.sample_rule,
            rate_exponent=float(self.rate_exponent),
            weight_decay=float(self.weight_decay),
            is_partial=first_epoch > 0,
        )

    def _restore(self, contents: Contents) -> FittedWords:
        if self.subwords:
            self.subwords = tuple(self.subwords)  # JSON has no tuples
        return FittedWords.from_contents(contents, self._shape(), self.word_vectors == "sum")
