"""The similarity methods of `KeyedVectors`, on the engine's search."""

import logging
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from .... import Vectors
from ....basics.arrays import Array, Floats
from ....basics.errors import InputError
from .._unsupported import deprecate
from ..matutils import argsort
from ._keyed_store import KEY_TYPES, KeyedStore, unit
from ._transport import transport_cost

_logger = logging.getLogger("gensim.models.keyedvectors")

_COSMUL_EPSILON = 1e-6

Ranking = list[tuple[Any, float]]


class KeyedQueries(KeyedStore):
    """The part of `KeyedVectors` that compares and searches."""

    def most_similar(
        self,
        positive: Any = None,
        negative: Any = None,
        topn: int | None = 10,
        clip_start: int = 0,
        clip_end: int | None = None,
        restrict_vocab: int | None = None,
        indexer: Any = None,
    ) -> Ranking | Array:
        """The keys nearest to the positive terms less the negative ones, with their cosines.

        Args:
            positive, negative: keys, vectors, or pairs of one and its weight. A weight is used
                with its own sign, on whichever side it stands.
            topn: None gives an array with the cosine of every row that is searched.
            clip_start, clip_end: the rows to search; `restrict_vocab` names the first so many.
            indexer: an object whose `most_similar(vector, topn)` answers instead.
        """
        if topn is not None and topn < 1:
            return []
        pairs = [*_weighted(positive, 1.0), *_weighted(negative, -1.0)]
        terms, weights = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
        query = self.get_mean_vector(terms, weights, ignore_missing=False)
        if indexer is not None and topn is not None:
            return indexer.most_similar(unit(query), topn)  # type: ignore[no-any-return]
        span = slice(restrict_vocab) if restrict_vocab else slice(clip_start, clip_end or None)
        scores = self._view(span).similarities(query.astype(np.float32, copy=False))
        return self._ranking(scores, topn, terms, span.indices(len(self.vectors))[0])

    def most_similar_cosmul(
        self,
        positive: Any = None,
        negative: Any = None,
        topn: int | None = 10,
        restrict_vocab: int | None = None,
    ) -> Ranking | Array:
        """As `most_similar`, by Levy and Goldberg's product of cosines moved into 0 to 1."""
        if topn is not None and topn < 1:
            return []
        added, subtracted = _listed(positive), _listed(negative)
        if not added:
            raise InputError("most_similar_cosmul needs a positive key or vector")
        view = self._view(slice(restrict_vocab or None))

        def shifted_cosines(term: Any) -> Any:
            vector = self._vector_of(term, norm=True)
            return view.similarities(vector) * (float(vector @ vector) ** 0.5 / 2) + 0.5

        def product(terms: list[Any]) -> Any:
            return np.prod([*map(shifted_cosines, terms)], axis=0)

        scores = product(added) / (product(subtracted) + _COSMUL_EPSILON)
        return self._ranking(scores, topn, added + subtracted)

    def similar_by_key(
        self, key: Any, topn: int | None = 10, restrict_vocab: int | None = None
    ) -> Ranking | Array:
        return self.most_similar([key], topn=topn, restrict_vocab=restrict_vocab)

    def similar_by_word(
        self, word: Any, topn: int | None = 10, restrict_vocab: int | None = None
    ) -> Ranking | Array:
        return self.similar_by_key(word, topn, restrict_vocab)

    def similar_by_vector(
        self, vector: Any, topn: int | None = 10, restrict_vocab: int | None = None
    ) -> Ranking | Array:
        return self.most_similar([np.asarray(vector)], topn=topn, restrict_vocab=restrict_vocab)

    def similarity(self, w1: Any, w2: Any) -> Any:
        """The cosine of two keys."""
        return _cosine(self[w1], self[w2])

    def n_similarity(self, ws1: Any, ws2: Any) -> Any:
        """The cosine of the means of two lists of keys. Unknown keys are left out."""
        if not (len(ws1) and len(ws2)):
            raise ZeroDivisionError("n_similarity needs at least one key in each list")
        return _cosine(*(self.get_mean_vector(keys, pre_normalize=False) for keys in (ws1, ws2)))

    def distance(self, w1: Any, w2: Any) -> Any:
        return 1 - self.similarity(w1, w2)

    def distances(self, word_or_vector: Any, other_words: Iterable[Any] = ()) -> Array:
        """One less the cosine with each of the other words, or with every key."""
        others = list(() if other_words is None else other_words)
        matrix = self[others] if others else self.vectors
        return 1 - self.cosine_similarities(self._vector_of(word_or_vector), matrix)

    @staticmethod
    def cosine_similarities(vector_1: Any, vectors_all: Any) -> Array:
        """The cosine of a vector with each row of a matrix."""
        return _view_of(vectors_all).similarities(np.asarray(vector_1, np.float32))

    def most_similar_to_given(self, key1: Any, keys_list: Iterable[Any]) -> Any:
        return max(keys_list, key=lambda key: self.similarity(key1, key))

    def closer_than(self, key1: Any, key2: Any) -> list[Any]:
        """The keys that are nearer to the first than the second is."""
        distances, own_row = self.distances(key1), self.get_index(key1)
        rows = np.flatnonzero(distances < distances[self.get_index(key2)])
        return [self.index_to_key[row] for row in rows.tolist() if row != own_row]

    def words_closer_than(self, word1: Any, word2: Any) -> list[Any]:
        deprecate("words_closer_than", "closer_than")
        return self.closer_than(word1, word2)

    def rank(self, key1: Any, key2: Any) -> int:
        """The place of the second key among the first one's neighbours, counted from 1."""
        return len(self.closer_than(key1, key2)) + 1

    def rank_by_centrality(self, words: Iterable[Any], use_norm: bool = True) -> list[Any]:
        """Pairs of a score and a word, from the nearest to their mean on."""
        if not (known := self._known(words)):
            raise InputError("none of the words is in the vocabulary")
        vectors = np.array([self.get_vector(word, norm=use_norm) for word in known], np.float32)
        scores = vectors @ unit(vectors.mean(axis=0))
        return sorted(zip(scores, known, strict=True), reverse=True)

    def doesnt_match(self, words: Iterable[Any]) -> Any:
        """The word that lies furthest from the mean of those that are known."""
        return self.rank_by_centrality(words)[-1][1]

    def relative_cosine_similarity(self, wa: Any, wb: Any, topn: int = 10) -> float:
        """The cosine of two words, over the sum of those of the first one's neighbours."""
        if not (neighbours := list(self.similar_by_word(wa, topn))):
            raise InputError(f"{wa!r} has no neighbours to compare with")
        return float(self.similarity(wa, wb)) / sum(float(score) for _, score in neighbours)

    def wmdistance(
        self, document1: Iterable[Any], document2: Iterable[Any], norm: bool = True
    ) -> float:
        """Word Mover's Distance (Kusner et al. 2015); infinite if a text has no known word."""
        from scipy.spatial.distance import cdist

        bags = [Counter(word for word in text if word in self) for text in (document1, document2)]
        if not all(bags):
            _logger.warning("a document has no word in the vocabulary, so its distance is infinite")
            return float("inf")
        first, second = ([self.get_vector(word, norm=norm) for word in bag] for bag in bags)
        supply, demand = (np.array(list(bag.values())) for bag in bags)
        return transport_cost(supply, demand, cdist(first, second))

    def _view(self, span: slice) -> Vectors:
        return _view_of(self.vectors[span])

    def _vector_of(self, term: Any, norm: bool = False) -> Floats:
        vector = self.get_vector(term, norm=norm) if isinstance(term, KEY_TYPES) else term
        return np.asarray(vector, np.float32)

    def _ranking(
        self, scores: Array, topn: int | None, terms: list[Any], first: int = 0
    ) -> Ranking | Array:
        """The best of the rows from `first` on, but for the terms' own and those with no key."""
        if topn is None:
            return scores
        own = {self.get_index(term, -1) for term in terms if isinstance(term, KEY_TYPES)}
        best, keys = argsort(scores, int(topn) + len(own), reverse=True), self.index_to_key
        return [
            (keys[row], score)
            for row, score in zip((best + first).tolist(), scores[best].tolist(), strict=True)
            if row not in own and keys[row] is not None
        ][:topn]

    def _known(self, words: Iterable[Any]) -> list[Any]:
        words = list(words)
        if unknown := [word for word in words if word not in self]:
            _logger.warning("leaving out words that have no vector: %s", unknown)
        return [word for word in words if word in self]


def _view_of(matrix: Any) -> Vectors:
    """Keyed by row, since gensim's keys may mix text and integers."""
    return Vectors.view(np.ascontiguousarray(matrix, np.float32))


def _listed(terms: Any) -> list[Any]:
    if isinstance(terms, KEY_TYPES) or (_is_vector(terms) and terms.ndim == 1):
        return [terms]
    return [] if terms is None else list(terms)


def _is_vector(term: Any) -> bool:
    return isinstance(term, np.ndarray) and term.dtype.kind in "fiu"


def _weighted(terms: Any, weight: float) -> list[Any]:
    is_bare = (*KEY_TYPES, np.ndarray)
    return [(term, weight) if isinstance(term, is_bare) else term for term in _listed(terms)]


def _cosine(first: Array, second: Array) -> Any:
    """In float64, which gives exactly 1 for equal vectors."""
    a, b = first.astype(float), second.astype(float)
    return first.dtype.type(a @ b / (((a @ a) * (b @ b)) ** 0.5 or 1.0))
