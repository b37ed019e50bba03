"""The methods by which `Word2Vec` says which word or item belongs among others."""

import reprlib
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from ...basics.errors import InputError, InputTypeError, UnknownKeyError
from ...basics.options import SEED, integer, one_of
from ...basics.sparse import is_sparse
from ...corpus import Corpus, Key, Source, Vocabulary
from ...corpus.baskets import read_baskets, refuse_table, warn_if_flags
from ...corpus.corpus import corpus_of, encoded_of, origin_of
from ...corpus.encoding import Encoded
from ...corpus.vocabulary import key_type_of, keys_at
from ...models.fitted import FittedState
from ...runtime.machine import require_memory
from ...training.documents import LocalDocuments
from ...vectors.queries import Neighbours, listed
from .baskets.evaluation import BasketScore, score_baskets, warn_if_trained_on
from .baskets.ranker import METHODS, ranker_of
from .fitted import FittedWords
from .model import PredictiveModel
from .prediction import ranking, word_probabilities
from .recommended import basket_options

_Self = TypeVar("_Self", bound="Recommender")

_TOPN, _METHOD = integer(0), one_of(*METHODS)
_NEIGHBOUR_BYTES = 20  # a row, a score and a reference to a key


class Recommender(PredictiveModel[FittedWords]):
    @classmethod
    def for_baskets(cls: type[_Self], **overrides: Any) -> _Self:
        """Makes an unfitted model with the best options known for `recommend`.

        A basket is a set of items, such as an order or a playlist. See docs/how-to/recommending.md
        for its use, and docs/methods/recommending.md for the options. A later release may choose
        others.

        Args:
            **overrides: Any options of `Word2Vec`. If they rule out the `in_batch` loss, or set
                `negative` or `ns_exponent`, the loss becomes `negative`.

        >>> from fastembed import Word2Vec
        >>> model = Word2Vec.for_baskets().fit([[1, 7, 30], [7, 30, 42], [5, 9]] * 100)
        >>> [item for item, chance in model.recommend([5], topn=1, method="probability")]
        [9]
        """
        return cls(**basket_options(overrides))

    def predict_word(
        self, context: Key | Iterable[Key | None], topn: int | None = 10
    ) -> list[tuple[Key, float]]:
        """Finds the words that are most likely to stand in the middle of a context.

        Args:
            context: The surrounding words. Unknown words are left out. With `combine="concat"`,
                give exactly `2 * window` words from left to right, with `None` for a gap. With
                `"weighted"`, a context of that length is read in order too, and any other is
                taken as unordered.
            topn: How many words to return, or `None` for all.

        Returns:
            Pairs of a word and its probability, the most likely first. With the `negative` and
            `in_batch` losses, the probabilities are estimates.
        """
        fitted = self._fitted()
        integer(0).or_none().check("topn", topn)
        probabilities = word_probabilities(fitted.learned.network, listed(context), fitted.options)
        return ranking(fitted.learned.vocabulary, probabilities, topn)

    def recommend(
        self,
        items: Key | Iterable[Key],
        topn: int = 10,
        *,
        method: str = "dot",
        among: Iterable[Key] | None = None,
        exclude: Key | Iterable[Key] = (),
    ) -> list[tuple[Key, float]]:
        """Finds the items that go best with a basket, other than its own.

        Args:
            items: The basket. Unknown items are skipped, but at least one must be known.
            topn: How many items to return.
            method: `"probability"` estimates each item's chance of being the basket's next, and
                ranks better. `"dot"` multiplies the basket's mean input vector by each item's
                output vector; with the `hierarchical` and `in_batch` losses, it gives a score on
                the scale of a log probability.
            among: The only items to choose from. A `frozenset`, `Vectors` or `Vocabulary` is
                looked up only once, however many calls use it.
            exclude: Items to leave out.

        Returns:
            Pairs of an item and its score, the best first.
        """
        ranker = ranker_of(self._fitted())
        _TOPN.check("topn", topn)
        _METHOD.check("method", method)
        return ranker.for_one(listed(items), method, topn, ranker.catalogue.barred(among, exclude))

    def recommend_batch(
        self,
        baskets: Source,
        topn: int = 10,
        *,
        method: str = "probability",
        among: Iterable[Key] | None = None,
        exclude: Key | Iterable[Key] = (),
        missing: str = "raise",
    ) -> Neighbours:
        """Recommends items for many baskets at once.

        Args:
            baskets: Lists of items, a `Corpus`, any other source of documents, or a sparse matrix
                of baskets by items.
            topn: How many items to find for each basket.
            method: As for `recommend`, but `"probability"` is the default here.
            among: The only items to choose from.
            exclude: Items to leave out of every row.
            missing: What to do with a basket that has no known item: `"raise"` a `KeyError`, or
                give it an `"empty"` row.

        Returns:
            The arrays `keys`, `scores` and `rows` (positions in `vocabulary_`), with a row for
            each basket and the best item first. A place with no item holds `None`, NaN and -1.
        """
        fitted = self._fitted()
        ranker = ranker_of(fitted)
        _TOPN.check("topn", topn)
        _METHOD.check("method", method)
        one_of("raise", "empty").check("missing", missing)
        given = self._read_baskets(baskets, fitted)
        usable = ranker.usable(given)
        if missing == "raise":
            _require_known_items(given, usable)
        shape = len(given.offsets) - 1, min(topn, len(ranker.vocabulary))
        require_memory(_NEIGHBOUR_BYTES * shape[0] * shape[1], "the result", "lower topn")
        rows, scores = np.full(shape, -1, np.int64), np.full(shape, np.nan, np.float32)
        keys, barred = np.full(shape, None, object), ranker.catalogue.barred(among, exclude)
        for positions, best, best_scores in ranker.for_many(usable, method, topn, barred):
            rows[positions], scores[positions] = best, best_scores
            keys[positions] = ranker.catalogue.keys[best]
        return Neighbours(rows, scores, keys)

    def evaluate_baskets(
        self,
        baskets: Source,
        topn: int = 10,
        *,
        hidden: Iterable[Key] | None = None,
        method: str = "probability",
        among: Iterable[Key] | None = None,
        seed: int = 0,
    ) -> BasketScore:
        """Hides one item of each basket, and measures how well the others recommend it.

        Args:
            baskets: Baskets that the model was not trained on, as for `recommend_batch`.
            topn: How many recommendations the hidden item is sought among.
            hidden: The item to find for each basket, such as the shopper's next purchase. By
                default, one of the basket's own items is drawn at random.
            method: As for `recommend`, but `"probability"` is the default here.
            among: The only items to choose from.
            seed: Decides which items are drawn. The model has no part in that, so the scores of
                different models can be compared.

        Returns:
            A `BasketScore`, with the `hit_rate`, `ndcg` and `coverage`.
        """
        fitted = self._fitted()
        ranker = ranker_of(fitted)
        integer(1).check("topn", topn)
        _METHOD.check("method", method)
        SEED.check("seed", seed)
        given, barred = self._read_baskets(baskets, fitted), ranker.catalogue.barred(among, ())
        if hidden is None:
            warn_if_trained_on(given, fitted.learned)
        return score_baskets(
            ranker, given, hidden, method=method, topn=topn, barred=barred, seed=seed
        )

    def _read_baskets(self, baskets: Source, fitted: FittedState[FittedWords]) -> Encoded:
        refuse_table(baskets)
        if (
            isinstance(baskets, list | tuple)
            and baskets
            and isinstance(baskets[0], int | np.integer)
        ):
            raise InputTypeError(
                f"{reprlib.repr(baskets)} is one basket, where a list of baskets is expected"
            )
        if isinstance(baskets, Corpus) and baskets.ids:
            baskets = _with_key_type(baskets, key_type_of(fitted.learned.vocabulary))
        return encoded_of(self._read_new(_matrix_as_baskets(baskets), fitted))

    def _read_training(self, X: Source) -> LocalDocuments:
        return super()._read_training(self._trainable(X))

    def _partial_fit(self, X: Source | None, **extras: Any) -> None:
        super()._partial_fit(self._trainable(X), **extras)

    def _trainable(self, source: Any) -> Any:
        if self.window is None:
            return _matrix_as_baskets(source)
        if is_sparse(source):
            raise InputError(
                f"with a window, {type(self).__name__} needs word order, which counts lack; give "
                "it the text, or use Word2Vec.for_baskets() if the rows are baskets"
            )
        return source


def _matrix_as_baskets(source: Any) -> Any:
    warn_if_flags(source)
    return corpus_of(*read_baskets(source)) if is_sparse(source) else source


def _with_key_type(baskets: Corpus, wanted: type) -> Corpus:
    """One id such as "X1" makes a table's items text, and only one of two tables may have it."""
    items = baskets.vocabulary
    if key_type_of(items) is wanted or not len(items):
        return baskets
    if wanted is int:
        odd = next((item for item in items if not str(item).isdecimal()), items[0])
        raise InputTypeError(
            f"the model's items are int, but these are str, such as {odd!r}; convert the column "
            "to integers, and drop the rows of any other items"
        )
    as_text = replace(encoded_of(baskets), vocabulary=Vocabulary(map(str, items), items.counts))
    return corpus_of(as_text, origin_of(baskets))


def _require_known_items(given: Encoded, usable: Encoded) -> None:
    if len(empty := np.flatnonzero(np.diff(usable.offsets) == 0)):
        start, stop = given.offsets[empty[0] : empty[0] + 2]
        items = keys_at(given.vocabulary, given.tokens[start:stop])
        raise UnknownKeyError(
            f"{len(empty):,} of the baskets have no item that is in the vocabulary, first basket "
            f"{empty[0]}, {reprlib.repr(items)}; pass missing='empty' to give them empty rows"
        )
