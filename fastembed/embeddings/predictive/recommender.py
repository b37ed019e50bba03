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
        """A model with the best options known for `recommend`, which may change in later releases.

        Any option can be overridden. One that would not suit an override returns to its default.

        >>> from fastembed import Word2Vec
        >>> model = Word2Vec.for_baskets().fit([[1, 7, 30], [7, 30, 42], [5, 9]] * 100)
        >>> [item for item, chance in model.recommend([5], topn=1, method="probability")]
        [9]
        """
        return cls(**basket_options(overrides))

    def predict_word(
        self, context: Key | Iterable[Key | None], topn: int | None = 10
    ) -> list[tuple[Key, float]]:
        """The likeliest words amid the context, with their probabilities; all for `topn=None`.

        With negatives these are estimates. Unknown words in the context are left out. Order
        counts with "concat" and "weighted", if the context has 2 * window places; None is a gap.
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
        """The other items that best go with the known `items`, with their scores.

        Args:
            method: "probability" ranks better, by each item's chance of being in the basket next.
                "dot" scores the items' mean input vector against each output vector.
            among: the only items to choose from. A frozenset, `Vectors` or a `Vocabulary` is
                looked up only once.
            exclude: items to leave out.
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
        """As `recommend` for each basket, in arrays with a row for each and `topn` columns.

        A basket with no known item raises; with `missing="empty"` its row has no items in it.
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
        """How often, and how high, an item that is hidden from each basket is recommended.

        Give baskets that the model was not trained on. The items are drawn by `seed`, unless
        `hidden` has one for each basket. A basket that cannot be answered counts as a miss.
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
