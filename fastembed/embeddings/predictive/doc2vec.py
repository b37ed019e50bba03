"""Paragraph Vector (Le and Mikolov 2014)."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...basics.arrays import Floats, Longs
from ...basics.errors import InputError, InputTypeError, NotLearnedError
from ...basics.lazy import lazy
from ...basics.options import SWITCH, one_of, option, with_default
from ...corpus import Corpus, Key, Source, Vocabulary
from ...corpus.tokenizers import TextRules
from ...corpus.vocabulary import packed_vocabulary, restore_vocabulary, store_vocabulary
from ...storage import Contents
from ...vectors import Vectors
from ...vectors.vectors import vectors_of
from .inference import Inference
from .kernels import Frozen
from .model import Predictor
from .network import Network
from .settings import Settings, Shape

_MAX_DOCUMENTS = 2**31 - 1


@dataclass(frozen=True, eq=False)
class _Documents:
    """The training documents' vectors, and how to get more of them."""

    vectors: Vectors
    network: Network
    settings: Settings

    @lazy
    def inference(self) -> Inference:
        return Inference(self.network, self.settings)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Documents, (self.vectors, self.network, self.settings)


@dataclass(kw_only=True, eq=False, repr=False)
class Doc2Vec(Predictor):
    """Learns a vector for each document, which predicts its words (docs/documents.md).

    >>> model = Doc2Vec(vector_size=8, min_count=1, sample=0)
    >>> model.fit(["tea and cake", "more tea"], tags=["lunch", "supper"]).doc_vectors_
    <Vectors of 2 keys, 8 dimensions>
    """

    architecture: str = option("dbow", one_of("dm", "dbow"), "dm or dbow")
    combine: str = option("mean", one_of("mean", "concat"), "dm's context: mean or concat")
    train_words: bool = option(False, SWITCH, "dbow learns word vectors too, by skip-gram")
    sample: float = with_default(Predictor, "sample", 1e-3)
    epochs: int = with_default(Predictor, "epochs", 20)

    _KIND = "doc2vec"

    @property
    def doc_vectors_(self) -> Vectors:
        """The training documents' vectors, keyed by their tags or else by their positions."""
        self._require_fitted()
        return self._documents.vectors

    @property
    def vectors_(self) -> Vectors:
        """The word vectors, the most frequent word first."""
        self._require_fitted()
        if not self._documents.settings.window:
            raise NotLearnedError("architecture='dbow' learns word vectors only with train_words")
        return self._network.vectors

    def fit(self, X: Source, y: object = None, *, tags: Iterable[Key] | None = None) -> "Doc2Vec":
        """Learns afresh. `tags` name the documents, in their order, all `str` or all `int`."""
        self._fit_tagged(X, tags)
        return self

    def fit_transform(
        self, X: Source, y: object = None, *, tags: Iterable[Key] | None = None
    ) -> Floats:
        """Fits, and infers the documents anew, so that their rows are like those of later ones."""
        return self.transform(self._fit_tagged(X, tags))

    def transform(self, X: Source) -> Floats:
        """Infers each document's vector, the same on every call. With no known word it is zeros."""
        corpus = self._read_new(X)
        return self._documents.inference.infer(corpus, self._n_threads(), self.progress)

    def _fit_tagged(self, X: Source, tags: Iterable[Key] | None) -> Corpus:
        try:
            names = None if tags is None else Vocabulary(tags)
        except (InputError, InputTypeError) as error:
            raise type(error)(f"tags: {error}") from None
        corpus = self._fit_documents(X, lambda corpus: _check_tags(names, corpus))
        if names is not None:
            vectors = vectors_of(names, self._documents.vectors._matrix)
            self._documents: _Documents = replace(self._documents, vectors=vectors)
        return corpus

    def _check_before_reading(self) -> None:
        super()._check_before_reading()
        if self.combine == "concat" and self.architecture != "dm":
            raise InputError("combine='concat' needs architecture='dm'")

    def _shape(self) -> Shape:
        if self.combine == "concat":
            return Shape("concat", int(self.vector_size), n_places=2 * int(self.window or 0) + 1)
        return Shape("mean" if self.architecture == "dm" else "each", int(self.vector_size))

    def _default_rate(self) -> float:
        return 0.025

    def _settings(self, first_epoch: int = 0) -> Settings:
        settings = super()._settings(first_epoch)
        if self.architecture == "dbow" and not self.train_words:
            return replace(settings, window=0, fixed_window=True)
        return settings

    def _require_examples(self, corpus: Corpus, rows: Longs) -> None:
        """A lone word is an example too, since its document predicts it."""
        if len(corpus) > _MAX_DOCUMENTS:
            raise InputError(f"Doc2Vec takes at most {_MAX_DOCUMENTS:,} documents; use Doc2VecC")

    def _fit(self, corpus: Corpus, rules: TextRules) -> None:
        vocabulary, rows = self._choose_words(corpus, rules)
        settings = self._settings()
        weights = self._start_weights(vocabulary, settings, n_documents=len(corpus))
        frozen = Frozen(None if settings.window else np.ones(len(vocabulary), np.uint8))
        history = self._train(corpus, rows, weights, settings, frozen=frozen)
        self._adopt_network(weights.network(release=True), settings.learning_rate)
        self._adopt_documents(packed_vocabulary(np.arange(len(corpus)), None))
        self.history_ = history

    def _adopt_documents(self, tags: Vocabulary) -> None:
        matrix, settings = self._network.documents, self._settings()
        if matrix is None or len(matrix) != len(tags):
            raise InputError("it lacks a vector for each tag")
        settings = replace(settings, learning_rate=self.learning_rate_)
        self._documents = _Documents(vectors_of(tags, matrix), self._network, settings)

    def _store(self, contents: Contents) -> None:
        super()._store(contents)
        store_vocabulary(self._documents.vectors.vocabulary, contents, "tags")
        if not self._documents.settings.window:
            del contents.tensors["vectors"]  # which were never trained

    def _restore(self, contents: Contents) -> None:
        if not self._settings().window:
            outputs = contents.tensor("outputs", np.float32, None, None)
            contents.tensors["vectors"] = np.zeros(outputs.shape, np.float32)
        super()._restore(contents)
        self._adopt_documents(restore_vocabulary(contents, "tags"))


def _check_tags(tags: Vocabulary | None, corpus: Corpus) -> None:
    if tags is not None and len(tags) != len(corpus):
        raise InputError(f"there are {len(tags):,} tags for {len(corpus):,} documents")
