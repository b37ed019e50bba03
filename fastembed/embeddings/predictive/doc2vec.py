"""Paragraph Vector (Le and Mikolov 2014)."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...basics.arrays import Array, Floats, checksum
from ...basics.errors import InputError, NotLearnedError
from ...basics.options import SWITCH, one_of, option, with_default
from ...corpus import Key, Source, Vocabulary
from ...corpus.symptoms import FOR_NEIGHBOURS
from ...models.fitted import FittedState
from ...models.locks import training_lock
from ...models.scikit_learn import follows_set_output
from ...storage import Contents
from ...training.documents import Documents, LocalDocuments
from ...vectors import Vectors
from ..word_choice import choose_words, keep_vocabulary
from .fitted import FittedDocuments
from .freezing import FREEZE, Freeze, frozen_rows
from .given_weights import GivenWeights, weights_of
from .inference import schedule_of
from .model import FIXED_WINDOW, PredictiveModel
from .plan import PredictivePlan
from .settings import Settings, Shape
from .tags import GivenTags, Tags, given_tags, tags_of

_MAX_DOCUMENTS = 2**31 - 1


@dataclass(kw_only=True, eq=False, repr=False)
class Doc2Vec(PredictiveModel[FittedDocuments]):
    """Learns a vector for each document by making it predict the document's words.

    This is the Paragraph Vector of Le and Mikolov (2014). See docs/how-to/documents.md for tasks,
    and docs/methods/documents.md for the method.

    >>> model = Doc2Vec(vector_size=8, min_count=1, sample=0)
    >>> model.fit(["tea and cake", "more tea"], tags=["lunch", "supper"]).doc_vectors_
    <Vectors of 2 keys, 8 dimensions>
    >>> model.transform(["more cake"]).shape
    (1, 8)
    """

    architecture: str = option(
        "dbow",
        one_of("dm", "dbow"),
        "With `dbow` (distributed bag of words), a document's vector predicts each of its words "
        "on its own. With `dm` (distributed memory), it does so together with the word's context.",
    )
    combine: str = option(
        "mean",
        one_of("mean", "sum", "concat"),
        "How `dm` combines the document's vector with those of the context: by their `mean` or "
        "`sum`, or end to end with `concat`, which keeps word order.",
    )
    loss: str = option(
        "negative",
        one_of("negative", "hierarchical"),
        "`negative` scores the true word against noise words, and `hierarchical` uses a Huffman "
        "tree of the words.",
    )
    fixed_window: bool = option(False, *FIXED_WINDOW)
    freeze: Freeze = option(None, *FREEZE)
    train_words: bool = option(
        False,
        SWITCH,
        "Make `dbow` learn word vectors too, by skip-gram. Without this, `dbow` has no `vectors_` "
        "and does not use `window`.",
    )
    learning_rate: float | None = with_default(
        PredictiveModel,
        "learning_rate",
        None,
        "The learning rate at the start of training. By default, it is 0.025.",
    )
    sample: float | str = with_default(PredictiveModel, "sample", 1e-3)
    epochs: int = with_default(PredictiveModel, "epochs", 20)

    _KIND = "doc2vec"
    _SYMPTOMS = FOR_NEIGHBOURS

    @property
    def doc_vectors_(self) -> Vectors:
        """The training documents' vectors, as `Vectors` keyed by tags, ids or positions."""
        return self._fitted().learned.vectors

    @property
    def vectors_(self) -> Vectors:
        """The word vectors, as `Vectors`. `dbow` has them only with `train_words`."""
        learned = self._fitted().learned
        if not learned.settings.window:
            raise NotLearnedError(
                "architecture='dbow' learns word vectors only with train_words=True"
            )
        return learned.network.vectors

    def fit(self, X: Source, y: object = None, *, tags: GivenTags = None) -> "Doc2Vec":
        """Learns from the documents afresh, and returns the model.

        Args:
            X: The documents: a `Corpus`, or any source that a `Corpus` can read.
            y: Ignored. It is there for scikit-learn.
            tags: A tag or a list of tags for each document, all `str` or all `int`. Each distinct
                tag gets one vector, which all its documents train. By default, the tags are the
                corpus's ids, or else the documents' positions.
        """
        self._fit(X, tags=given_tags(tags))
        return self

    def partial_fit(
        self, X: Source, y: object = None, *, tags: GivenTags = None, update_vocabulary: bool = True
    ) -> "Doc2Vec":
        """Trains the model for `epochs` more passes, over these documents alone.

        The vectors of other documents stay as they are. On an unfitted model this is `fit`.

        Args:
            X: The documents, in any form that `fit` takes.
            y: Ignored. It is there for scikit-learn.
            tags: As for `fit`. A known tag's vector goes on learning, and new tags are added
                after the known ones. By default, documents get their ids or the next positions.
            update_vocabulary: Whether to add new words after the known ones, and to add up the
                counts. Pass `False` for further passes over text that the model has seen.
        """
        SWITCH.check("update_vocabulary", update_vocabulary)
        if not update_vocabulary:
            self._fitted()
        self._partial_fit(X, tags=given_tags(tags), update_vocabulary=update_vocabulary)
        return self

    @follows_set_output
    def fit_transform(self, X: Source, y: object = None, *, tags: GivenTags = None) -> Floats:
        """Fits the documents as `fit` does, and then infers their vectors as `transform` does.

        The rows are not those of `doc_vectors_`. They are inferred anew, so that a classifier is
        trained on the same kind of features that it will get for later documents.
        """
        with training_lock(self):
            return self.transform(self._fit(X, tags=given_tags(tags)))

    @follows_set_output
    def transform(self, X: Source) -> Floats:
        """Infers a vector for each document, and leaves the model as it is.

        It uses the epochs and rates of the latest training. A document always gets the same vector.

        Returns:
            A float32 array of documents by `vector_size`. A document with no known word gets zeros.
        """
        fitted = self._fitted()
        documents = self._read_matched(X, fitted)
        return fitted.learned.inference.infer(documents, self._given_threads(), self.progress)

    def infer(
        self,
        X: Source,
        *,
        epochs: int | None = None,
        learning_rate: float | None = None,
        final_learning_rate: float | None = None,
    ) -> Floats:
        """Infers vectors as `transform` does, with a schedule of your own.

        Whatever you leave out is as in the latest training.

        Args:
            X: The documents.
            epochs: The number of passes over each document.
            learning_rate: The rate at the start.
            final_learning_rate: The rate at the end.
        """
        fitted = self._fitted()
        schedule = schedule_of(fitted.learned.settings, epochs, learning_rate, final_learning_rate)
        documents, threads = self._read_matched(X, fitted), self._given_threads()
        return fitted.learned.inference.infer(documents, threads, self.progress, schedule)

    def get_weights(self) -> dict[str, Array]:
        """Returns all the model's weights, as a dict of read-only arrays.

        They are those of `Word2Vec.get_weights`, and `"documents"`, with a row for each tag.
        Without `train_words`, `dbow` has no `"inputs"`.
        """
        learned = self._fitted().learned
        weights = weights_of(learned.network)
        if not learned.settings.window:
            del weights["inputs"]  # which were never trained
        return weights

    def set_weights(
        self,
        vocabulary: Vocabulary,
        weights: GivenWeights | None = None,
        *,
        tags: Iterable[Key] = (),
    ) -> "Doc2Vec":
        """Makes this a fitted model with the given words and weights, and returns it.

        Args:
            vocabulary: The words, with their counts.
            weights: Arrays by name, as `get_weights` gives them. They are copied. A missing array,
                or the missing last rows of a short one, start as they would in `fit`.
            tags: A distinct tag for each row of `"documents"`.
        """
        with training_lock(self):
            self._check_options()
            keys = tags if isinstance(tags, Vocabulary) else Vocabulary(tags)
            network = self._given_network(vocabulary, {} if weights is None else weights, len(keys))
            self._set_learned(FittedDocuments.of(network, keys, self._settings()))
        return self

    def _check_options(self) -> None:
        super()._check_options()
        if self.combine != "mean" and self.architecture != "dm":
            raise InputError(f"combine={self.combine!r} needs architecture='dm'")

    def _shape(self) -> Shape:
        return Shape(
            combination=str(self.combine) if self.architecture == "dm" else "each",
            vector_size=int(self.vector_size),
            loss=str(self.loss),
            n_places=2 * int(self.window or 0) + 1 if self.combine == "concat" else 1,
        )

    def _default_rate(self) -> float:
        return 0.025

    def _settings(self, first_epoch: int = 0) -> Settings:
        settings = super()._settings(first_epoch)
        if self.architecture == "dbow" and not self.train_words:
            return replace(settings, window=0, fixed_window=True)
        return replace(settings, fixed_window=settings.fixed_window or bool(self.fixed_window))

    def _prepare(
        self,
        documents: Documents,
        tags: Tags | None,
        earlier: FittedState[FittedDocuments] | None = None,
        update_vocabulary: bool = True,
    ) -> PredictivePlan[FittedDocuments]:
        learned = earlier.learned if earlier else None
        known, network = (learned.vocabulary, learned.network) if learned else (None, None)
        tags = _tags_for(documents, tags, learned.vectors.vocabulary if learned else None)
        # No pairs of words are needed, since a document predicts even a lone word.
        if known is None or update_vocabulary:
            vocabulary, rows = choose_words(self, documents, known)
        else:
            vocabulary, rows = keep_vocabulary(self, documents, known)
        settings, lists = self._settings(len(earlier.history) if earlier else 0), tags.lists
        weights = self._start_weights(vocabulary, settings, network, len(tags.keys))
        frozen = frozen_rows(self.freeze, weights, len(known or ()), None)
        if not settings.window:
            frozen = replace(frozen, inputs=np.ones(len(vocabulary), np.uint8))
        return PredictivePlan(
            documents=documents,
            epochs=settings.epochs,
            inputs={"list of tags": checksum(lists)} if lists else {},
            rows=rows,
            weights=weights,
            settings=settings,
            frozen=frozen,
            tags=lists,
            from_network=partial(FittedDocuments.of, tags=tags.keys, settings=settings),
        )

    def _prepare_more(
        self,
        X: Source,
        earlier: FittedState[FittedDocuments],
        tags: Tags | None,
        update_vocabulary: bool = True,
    ) -> PredictivePlan[FittedDocuments]:
        had_words, has_words = earlier.learned.settings.window > 0, self._settings().window > 0
        if self._shape() != earlier.learned.network.shape or had_words != has_words:
            raise InputError(
                "only fit can change architecture, loss, combine, train_words, vector_size, "
                "or the window of combine='concat'"
            )
        documents = LocalDocuments(self._read_any_words(X, earlier), earlier.rules)
        if not documents.corpus.n_tokens:
            raise InputError("the documents have no tokens to learn from")
        return self._prepare(documents, tags, earlier, update_vocabulary)

    def _restore(self, contents: Contents) -> FittedDocuments:
        return FittedDocuments.from_contents(contents, self._shape(), self._settings())


def _tags_for(documents: Documents, given: Tags | None, known: Vocabulary | None) -> Tags:
    tags = given or tags_of(documents.corpus, known)
    if tags.n_documents != len(documents):
        raise InputError(f"there are {tags.n_documents:,} tags for {len(documents):,} documents")
    if known is not None:
        tags = tags.after(known)
    if len(tags.keys) > _MAX_DOCUMENTS:
        raise InputError(f"Doc2Vec takes at most {_MAX_DOCUMENTS:,} documents; use Doc2VecC")
    if len(documents) and not len(tags.keys):
        raise InputError("no document has a tag; for word vectors alone, use Word2Vec")
    return tags
