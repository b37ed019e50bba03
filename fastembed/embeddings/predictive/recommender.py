"""The methods by which `Word2Vec` says which word or item belongs among others."""

from collections.abc import Iterable

from ...basics.options import integer
from ...corpus import Key
from ...vectors.vectors import listed
from .fitted import FittedWords
from .model import PredictiveModel
from .prediction import item_scores, ranking, word_probabilities


class Recommender(PredictiveModel[FittedWords]):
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
        self, items: Key | Iterable[Key], topn: int = 10, *, exclude: Key | Iterable[Key] = ()
    ) -> list[tuple[Key, float]]:
        """The other items whose output vectors best fit the known `items`, with their scores."""
        fitted = self._fitted()
        integer(0).check("topn", topn)
        seen = listed(items)
        scores = item_scores(fitted.learned.network, seen, fitted.options)
        return ranking(fitted.learned.vocabulary, scores, topn, [*seen, *listed(exclude)])
