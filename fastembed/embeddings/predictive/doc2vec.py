"""Paragraph Vector (Le and Mikolov 2014)."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...basics.arrays import Floats
from ...basics.errors import InputError, NotLearnedError
from ...basics.options import SWITCH, one_of, option, with_default
from ...corpus import Key, Source, Vocabulary
from ...corpus.symptoms import FOR_NEIGHBOURS
from ...models.locks import training_lock
from ...models.scikit_learn import follows_set_output
from ...storage import Contents
from ...training.documents import Documents
from ...vectors import Vectors
from ..word_choice import choose_words
from .fitted import FittedDocuments
from .kernels import Frozen
from .model import PredictiveModel
from .plan import PredictivePlan
from .settings import Settings, Shape
from .tags import given_tags, tags_of

_MAX_DOCUMENTS = 2**31 - 1


@dataclass(kw_only=True, eq=False, repr=False)
class Doc2Vec(PredictiveModel[FittedDocuments]):
    """Learns a vector for each document, which predicts its words (docs/documents.md).

    >>> model = Doc2Vec(vector_size=8, min_count=1, sample=0)
    >>> model.fit(["tea and cake", "more tea"], tags=["lunch", "supper"]).doc_vectors_
    <Vectors of 2 keys, 8 dimensions>
    """

    architecture: str = option("dbow", one_of("dm", "dbow"), "dm or dbow")
    combine: str = option("mean", one_of("mean", "concat"), "dm's context: mean or concat")
    train_words: bool = option(False, SWITCH, "dbow learns word vectors too, by skip-gram")
    sample: float | str = with_default(PredictiveModel, "sample", 1e-3)
    epochs: int = with_default(PredictiveModel, "epochs", 20)

    _KIND = "doc2vec"
    _SYMPTOMS = FOR_NEIGHBOURS

    @property
    def doc_vectors_(self) -> Vectors:
        """The training documents' vectors, keyed by their tags, ids or positions."""
        return self._fitted().learned.vectors

    @property
    def vectors_(self) -> Vectors:
        """The word vectors, the most frequent word first."""
        learned = self._fitted().learned
        if not learned.settings.window:
            raise NotLearnedError("architecture='dbow' learns word vectors only with train_words")
        return learned.network.vectors

    def fit(self, X: Source, y: object = None, *, tags: Iterable[Key] | None = None) -> "Doc2Vec":
        """Learns afresh. `tags` name the documents, in their order, all `str` or all `int`."""
        self._fit(X, tags=given_tags(tags))
        return self

    @follows_set_output
    def fit_transform(
        self, X: Source, y: object = None, *, tags: Iterable[Key] | None = None
    ) -> Floats:
        """Fits, and infers the documents anew, so that their rows are like those of later ones."""
        with training_lock(self):
            return self.transform(self._fit(X, tags=given_tags(tags)))

    @follows_set_output
    def transform(self, X: Source) -> Floats:
        """Infers each document's vector, the same on every call. With no known word it is zeros."""
        fitted = self._fitted()
        documents = self._read_matched(X, fitted)
        return fitted.learned.inference.infer(documents, self._given_threads(), self.progress)

    def _check_options(self) -> None:
        super()._check_options()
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

    def _prepare(
        self, documents: Documents, tags: Vocabulary | None
    ) -> PredictivePlan[FittedDocuments]:
        if len(documents) > _MAX_DOCUMENTS:
            raise InputError(f"Doc2Vec takes at most {_MAX_DOCUMENTS:,} documents; use Doc2VecC")
        if tags is None:
            tags = tags_of(documents.corpus)
        elif len(tags) != len(documents):
            raise InputError(f"there are {len(tags):,} tags for {len(documents):,} documents")
        # No pairs of words are needed, since a document predicts even a lone word.
        (vocabulary, rows), settings = choose_words(self, documents), self._settings()
        return PredictivePlan(
            documents=documents,
            epochs=settings.epochs,
            rows=rows,
            weights=self._start_weights(vocabulary, settings, n_documents=len(documents)),
            settings=settings,
            frozen=Frozen(None if settings.window else np.ones(len(vocabulary), np.uint8)),
            from_network=partial(FittedDocuments.of, tags=tags, settings=settings),
        )

    def _restore(self, contents: Contents) -> FittedDocuments:
        return FittedDocuments.from_contents(contents, self._shape(), self._settings())
