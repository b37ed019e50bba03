"""Skip-gram and CBOW (Mikolov et al. 2013), with or without subwords."""

import os
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from ...basics.arrays import Floats, Longs, read_only
from ...basics.errors import InputError, InputTypeError, NotLearnedError, warn
from ...basics.options import (
    LOCATION,
    SWITCH,
    check_options,
    integer,
    one_of,
    option,
    real,
    with_default,
)
from ...corpus import Source, Vocabulary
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
from ..word_choice import choose_words, keep_vocabulary, require_pairs
from .companions import Companions
from .fasttext import FastTextModel, write_model
from .fitted import FittedWords
from .freezing import FREEZE, Freeze, frozen_rows
from .initial_vectors import open_initial_vectors, set_initial_vectors
from .model import FIXED_WINDOW, PredictiveModel
from .network import Network
from .ngrams import ordered_for_threads, require_spellings
from .plan import PredictivePlan
from .recommended import allows_in_batch, obstacle_to_sum, recommended_options
from .recommender import Recommender
from .settings import Settings, Shape
from .weight_access import WeightAccess

_Self = TypeVar("_Self", bound="Word2Vec")

_WINDOW = replace(
    integer(1, MAX_WINDOW).or_none(), parse=lambda text: None if text == "none" else int(text)
)


@dataclass(kw_only=True, eq=False, repr=False)
class Word2Vec(PoolingModel[FittedWords], Recommender, WeightAccess):
    """Learns a vector for each word by predicting words from their neighbours.

    The defaults are the skip-gram of Mikolov et al. (2013), as in gensim. `Word2Vec.recommended()`
    gives better vectors in less time, and `Word2Vec.for_baskets()` suits recommending. See
    docs/how-to/word2vec.md for tasks, and docs/methods/word2vec.md for the method.

    >>> model = Word2Vec(vector_size=8, min_count=1, sample=0).fit(["tea and cake", "more tea"])
    >>> model.vectors_["tea"].shape
    (8,)
    >>> model.transform(["cake", "tea time"]).shape
    (2, 8)
    """

    pooling: str = option("mean", *POOLING, trains=False)
    learning_rate: float | None = with_default(
        PredictiveModel,
        "learning_rate",
        None,
        "The learning rate at the start of training. By default, it is 0.05; but 0.06 for the "
        "`in_batch` loss, and 0.025 for `softmax` and for `hierarchical` skip-gram.",
    )
    architecture: str = option(
        "skipgram",
        one_of("skipgram", "cbow"),
        "With `skipgram`, each context word predicts the centre word on its own. With `cbow`, the "
        "context words predict it together, which is faster and, with the other defaults, "
        "somewhat less accurate.",
    )
    loss: str = option(
        "negative",
        one_of("negative", "in_batch", "hierarchical", "softmax"),
        "What the true word is scored against. `negative` draws noise words; `in_batch` uses the "
        "centre words of other windows, and needs CBOW with the `mean` or `weighted` context. "
        "`hierarchical` uses a Huffman tree of the words, and `softmax` scores every word, which "
        "is slow above 5,000 words.",
    )
    combine: str = option(
        "mean",
        one_of("mean", "sum", "weighted", "concat"),
        "How CBOW combines the context's vectors. `mean` and `sum` ignore word order; `weighted` "
        "learns a weight vector for each position in the window, and `concat` puts the vectors "
        "end to end. All but `mean` need a number for `window`.",
    )
    window: int | None = option(
        5,
        _WINDOW,
        "How many words on each side of a word count as its context. `None` (`none` in the shell) "
        "takes the whole document, such as a basket, of up to 10,001 tokens.",
    )
    fixed_window: bool = option(False, *FIXED_WINDOW)
    sample_rule: str = option(
        "word2vec",
        one_of("word2vec", "paper"),
        "The formula for subsampling: that of the `word2vec` program and gensim, or that of the "
        "`paper`, which skips more.",
    )
    rate_exponent: float = option(
        0.0,
        real(0, 1),
        "Above 0, rare words learn faster and frequent words more slowly. A word's rate is then "
        "in inverse proportion to its count raised to this power.",
    )
    weight_decay: float = option(
        0.0,
        real(0, 1),
        "Above 0, a word's vectors shrink a little each time it is trained, which limits "
        "overfitting.",
    )
    word_vectors: str = option(
        "input",
        one_of("input", "sum"),
        "What `vectors_` holds: each word's `input` vector, or the `sum` of its input and output "
        "vectors. `sum` does not work with the `hierarchical` loss, the `concat` context or "
        "frozen word vectors.",
    )
    subwords: tuple[int, ...] | None = option(
        None,
        SUBWORDS,
        "The shortest and longest character n-grams that words are built from, as in fastText, so "
        "that unseen words get vectors too. They are hashed into 2,000,000 buckets, unless you "
        "give a third number. By default, there are none.",
    )
    companions: int = option(
        0,
        integer(0),
        "For each item, remember this many of the items that most often share a document with it, "
        "and how often they do. `recommend` uses these counts to improve its probabilities.",
    )
    initial_vectors: InitialVectors = option(
        None,
        INITIAL_VECTORS,
        "Vectors that words start from, in place of random ones. The path may be that of a saved "
        "model or of another tool's file. With `subwords`, they must have the same n-grams as the "
        "model.",
        saved=False,
    )
    freeze: Freeze = option(None, *FREEZE)

    _KIND = "word2vec"

    @classmethod
    def recommended(cls: type[_Self], **overrides: Any) -> _Self:
        """Makes an unfitted model with the best options known for text.

        It is CBOW with position weights and in-batch negatives; docs/methods/word2vec.md explains
        each choice. A later release may recommend other options.

        Args:
            **overrides: Any options of `Word2Vec`. A recommended option that does not work with
                yours returns to its ordinary default.

        >>> Word2Vec.recommended(vector_size=50).combine
        'weighted'
        >>> Word2Vec.recommended(architecture="skipgram").combine
        'mean'
        """
        return cls(**recommended_options(overrides))

    @classmethod
    def read(cls: type[_Self], path: Location, *, encoding: str = "utf-8") -> _Self:
        """Opens a fastText model of word vectors as a fitted model that can be trained further.

        The model gets the file's words, weights and options. See docs/how-to/training-on.md.

        Args:
            path: A `.bin` file that fastText, gensim or `export` wrote.
            encoding: The encoding of the file's words.
        """
        LOCATION.check("path", path)
        file = FastTextModel.read(path, encoding)
        model = cls(**file.options())
        try:
            check_options(model)
            network = file.network(model._shape())
        except (InputError, InputTypeError) as error:
            raise InputError(
                f"{path}: this fastText model cannot be trained further, since {error}; "
                "Vectors.read opens its vectors"
            ) from error
        model._adopt_network(network)
        return model

    @property
    def vectors_(self) -> Vectors:
        """The word vectors, as `Vectors`. After `fit`, the most frequent word comes first."""
        return self._fitted().learned.network.vectors

    @property
    def output_vectors_(self) -> Vectors:
        """The vectors that a context is scored against to predict each word, as `Vectors`.
        A model with the `hierarchical` loss has none.
        """
        network = self._fitted().learned.network
        if network.tree:
            raise NotLearnedError("with loss='hierarchical' outputs belong to a tree, not to words")
        return vectors_of(network.vectors.vocabulary, network.outputs)

    @property
    def output_biases_(self) -> Floats:
        """Each word's bias, as a float32 array. Only the `softmax` loss has biases."""
        if (biases := self._fitted().learned.network.biases) is None:
            raise NotLearnedError("only loss='softmax' has biases")
        return read_only(biases)

    def partial_fit(
        self, X: Source, y: object = None, *, update_vocabulary: bool = True
    ) -> "Word2Vec":
        """Trains the model for `epochs` more passes, over these documents alone.

        The learning rate starts again from `learning_rate`. On an unfitted model this is `fit`.
        See docs/how-to/training-on.md.

        Args:
            X: The documents, in any form that `fit` takes.
            y: Ignored. It is there for scikit-learn.
            update_vocabulary: Whether to add new words after the known ones, and to add up the
                counts. Pass `False` for further passes over text that the model has seen.
        """
        SWITCH.check("update_vocabulary", update_vocabulary)
        if update_vocabulary:
            self._partial_fit(X)
        else:
            self._fitted()
            self._partial_fit(X, update_vocabulary=False)
        return self

    def export(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Writes the model in another tool's format (docs/how-to/formats.md).

        It is like `vectors_.export`, but adds what only the model knows: `"model2vec"` gets its
        tokenizer, and `"fasttext"` its options and output matrix.

        Args:
            path: The file or folder to write.
            format: Any format of `Vectors.export`. By default, the path's suffix decides.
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
                "loss='in_batch' needs architecture='cbow', and does not work with "
                "combine='concat' or 'sum'"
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
            vocabulary, rows = keep_vocabulary(self, documents, known)
        settings = self._settings_for(documents, vocabulary, first_epoch)
        start = ordered_for_threads(earlier.network) if earlier else None
        weights = self._start_weights(vocabulary, settings, start)
        n_known, counted = len(known or ()), earlier.frequencies if earlier else None
        checksum = 0 if given is None else set_initial_vectors(given, weights, n_known)
        frequencies = Frequencies.of(documents, rows, len(vocabulary), counted)
        companions = self._count_companions(documents, rows, len(vocabulary), earlier)

        def fitted(network: Network) -> FittedWords:
            network = network.summed() if self.word_vectors == "sum" else network
            return FittedWords(network, frequencies, settings.learning_rate, companions)

        return PredictivePlan(
            documents=documents,
            epochs=settings.epochs,
            inputs={"initial_vectors": checksum},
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
        if self.subwords:
            require_spellings(vocabulary)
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
