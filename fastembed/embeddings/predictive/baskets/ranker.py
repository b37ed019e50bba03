"""The best items for one basket or many, in bounded memory."""

from collections.abc import Iterator
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ...._native.neighbours import keep_best
from ....basics.arrays import Array, Doubles, Floats, Longs, runs_of, slices
from ....basics.errors import InputError
from ....corpus import Key
from ....corpus.baskets import with_tokens, without_repeats
from ....corpus.encoding import Encoded
from ....corpus.vocabulary import find_keys, keys_at
from ....models.fitted import FittedState
from ....runtime.machine import current_isa
from ....vectors.queries import has_vector
from ....vectors.vectors import subwords_of
from ..fitted import FittedWords
from ..prediction import known_words, log_noise_of, ranking, unordered_context
from .batch import Batch
from .catalogue import Catalogue
from .probabilities import BLOCK_FLOATS, Probabilities

METHODS = ("probability", "dot")


class Ranker:
    """What all requests to one fit share. A request's `barred` is a mask from the `catalogue`."""

    def __init__(self, learned: FittedWords, options: dict[str, Any]) -> None:
        network = learned.network
        if network.shape.combination == "concat":
            raise InputError("with combine='concat' the order of items matters; use predict_word")
        self.vocabulary, self.catalogue = learned.vocabulary, Catalogue(learned.vocabulary)
        self._network, self._probabilities = network, Probabilities.of(learned, options)
        # In-batch scores alone would give popular items no edge at all.
        self._popularity = log_noise_of(network, options) if network.shape.loss == "in_batch" else 0
        self._unit_scales = np.ones(len(self.vocabulary), np.float32)

    def for_one(
        self, items: list[Any], method: str, topn: int, barred: Array
    ) -> list[tuple[Key, float]]:
        known = known_words(self._network, items)
        if method == "dot":  # whose scores are float64
            allowed = ~(barred | self.catalogue.barred(None, known))
            return ranking(self.vocabulary, self._dots(known), topn, allowed)
        batch = Batch.of_one(list(dict.fromkeys(known)))
        rows, scores = self._best(batch, self._probabilities(batch), topn, barred)
        keys = keys_at(self.vocabulary, rows[rows >= 0])
        return list(zip(keys, scores[rows >= 0].tolist(), strict=True))

    def usable(self, baskets: Encoded) -> Encoded:
        """With only the items that have a vector."""
        vectors, keys = self._network.vectors, list(baskets.vocabulary)
        has_one = find_keys(self.vocabulary, keys) >= 0
        for place in np.flatnonzero(~has_one).tolist() if subwords_of(vectors) else ():
            has_one[place] = has_vector(vectors, keys[place])
        return with_tokens(baskets, has_one[baskets.tokens])

    def for_many(
        self, usable: Encoded, method: str, topn: int, barred: Array
    ) -> Iterator[tuple[Longs, Longs, Floats]]:
        """In blocks: the positions of baskets that are not empty, their best rows, and scores."""
        baskets = usable if method == "dot" else without_repeats(usable)
        filled = np.flatnonzero(np.diff(baskets.offsets))
        offsets = np.append(baskets.offsets[filled], len(baskets.tokens))
        baskets = Encoded(baskets.tokens, offsets, baskets.vocabulary)
        for run in self._runs(offsets):
            batch = Batch.of_run(baskets, run)
            if method == "dot":
                scores = np.array([self._dots(keys) for keys in batch.baskets()], np.float32)
            else:
                scores = self._probabilities(batch)
            yield filled[run], *self._best(batch, scores, topn, barred)

    def _runs(self, offsets: Longs) -> Iterator[slice]:
        """So few baskets that their scores fit in a block, and so do their items' vectors."""
        for run in runs_of(offsets, BLOCK_FLOATS // self._network.shape.vector_size):
            for part in slices(run.stop - run.start, BLOCK_FLOATS // len(self.vocabulary)):
                yield slice(run.start + part.start, run.start + part.stop)

    def _dots(self, keys: list[Key]) -> Doubles:
        return self._network.scores(unordered_context(self._network, keys)) + self._popularity

    def _best(self, batch: Batch, scores: Floats, topn: int, barred: Array) -> tuple[Longs, Floats]:
        """Of equal scores the earlier row wins. Places left over have row -1 and score NaN."""
        own_rows = find_keys(self.vocabulary, batch.keys)[batch.items]
        owners = np.repeat(np.arange(len(batch)), batch.sizes)
        scores[owners[own_rows >= 0], own_rows[own_rows >= 0]] = -np.inf
        if barred.any():
            scores += np.where(barred, np.float32(-np.inf), np.float32(0))
        shape = len(batch), min(topn, len(self.vocabulary))
        rows, best = np.full(shape, -1, np.int64), np.full(shape, -np.inf, np.float32)
        if best.size:
            keep_best(current_isa(), scores, self._unit_scales, 0, best, rows)
        order = np.arange(len(batch))[:, None], np.lexsort((rows, -best))
        rows, best = rows[order], best[order]
        best[rows < 0] = np.nan
        return rows, best


# A ranker holds no reference to its key, so it goes when the fit does.
_RANKERS: WeakKeyDictionary[FittedWords, Ranker] = WeakKeyDictionary()


def ranker_of(fitted: FittedState[FittedWords]) -> Ranker:
    """It is made at the first request."""
    learned = fitted.learned
    return _RANKERS.get(learned) or _RANKERS.setdefault(learned, Ranker(learned, fitted.options))
