"""The methods by which vectors say what is like what."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from ..basics.arrays import Array, Floats, Longs
from ..basics.errors import InputError
from ..basics.lazy import lazy
from ..basics.options import integer, one_of
from ..corpus import Key
from ..corpus.vocabulary import find_keys, keys_at
from .approximate import Graph
from .keyed import KeyedMatrix, finite_floats, is_single
from .keys import warn_of_other_type
from .search import ANALOGY_METHODS, Candidates, cosines, inverse_lengths, unit_rows

Term = Key | Array
"""Only an array of floats is a raw vector. Everything else is a key."""
Weighted = Term | tuple[Term, float]
Terms = Term | Iterable[Weighted]


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The results of many searches, as arrays with a row for each query and the best first.

    A place for which no neighbour was found holds -1, NaN and None.

    Attributes:
        rows: The neighbours' rows in the matrix of vectors, as integers.
        scores: Their scores, as float32. From `Vectors.most_similar_batch`, these are cosines.
        keys: Their keys, as an array of objects.

    >>> from fastembed import Vectors
    >>> found = Vectors(["tea", "cake"], [[1, 0], [0.6, 0.8]]).most_similar_batch(["tea"])
    >>> found.keys.tolist(), found.rows.tolist()
    ([['cake', None]], [[1, -1]])
    """

    rows: Longs
    scores: Floats
    keys: Array


class Queries(KeyedMatrix):
    """The methods of `Vectors` that compare and search."""

    _graph: Graph | None = None
    _source: tuple[object, Longs] | None = None
    """Of a subset: the `_identity` of the vectors that it was cut from, and its rows there."""

    def similarity(self, first: Term, second: Term) -> float:
        """The cosine between two keys or raw vectors, from -1 to 1. It is 0 for a zero vector."""
        units = self._units([first, second])
        return float(np.clip(units[0] @ units[1], -1, 1))

    def most_similar(
        self,
        positive: Terms = (),
        *,
        negative: Terms = (),
        topn: int = 10,
        exclude: Key | Iterable[Key] = (),
        among: Iterable[Key] | None = None,
    ) -> list[tuple[Key, float]]:
        """Finds the keys whose vectors have the highest cosine with a query.

        Each term is scaled to length one. The query is then the sum of the positive terms minus the
        negative ones. Its own keys are left out of the result.

        Args:
            positive: A key or a raw vector (an array of floats), or a list of them. In a list,
                `(term, weight)` multiplies that term's unit vector by the weight.
            negative: Terms to subtract, given in the same way.
            topn: How many keys to return.
            exclude: A key, or several, to leave out of the result.
            among: Search only these keys. A `subset` of these vectors is the fastest to search.

        Returns:
            A list of `(key, cosine)`, the nearest first. Of equal scores, the earlier row wins.

        >>> from fastembed import Vectors
        >>> v = Vectors(["tea", "coffee", "stone"], [[1, 0], [0.8, 0.6], [-1, 0]])
        >>> [(key, round(cosine, 2)) for key, cosine in v.most_similar("tea", topn=1)]
        [('coffee', 0.8)]
        """
        integer(0).check("topn", topn)
        terms, query = self._query("most_similar", positive, negative)
        banned = self._banned([*terms, *listed(exclude)])
        return self._ranking(*self._candidates(among).nearest(query[None], topn, banned))

    def similarities(self, positive: Terms = (), *, negative: Terms = ()) -> Floats:
        """The cosine of a query with every key, as a float32 array in the order of the rows.

        `positive` and `negative` make the query as they do in `most_similar`.
        """
        subtracted = listed(negative)
        if subtracted or (query := self._lone_direction(positive)) is None:
            _, query = self._query("similarities", positive, subtracted)
        return cosines(self._matrix, query)

    def most_similar_batch(
        self,
        queries: Iterable[Term] | Array,
        *,
        topn: int = 10,
        missing: str = "raise",
        among: Iterable[Key] | None = None,
    ) -> Neighbours:
        """Finds the neighbours of many queries at once, which is much faster than a loop.

        Args:
            queries: A list of keys or raw vectors, or a matrix of floats with a query in each row.
            topn: How many neighbours to find for each query.
            missing: What an unknown key does. `"raise"` raises `KeyError`, and `"empty"` gives it
                a row with no neighbours in it.
            among: Search only these keys. A `subset` of these vectors is the fastest to search.

        Returns:
            `Neighbours`, whose arrays have `topn` columns, or one for each key if that is fewer.
        """
        integer(0).check("topn", topn)
        one_of("raise", "empty").check("missing", missing)
        terms = listed(queries)
        asked = [i for i, t in enumerate(terms) if missing == "raise" or has_vector(self, t)]
        if len(asked) < len(terms):
            warn_of_other_type(self._vocabulary, terms)
        own_rows = find_keys(
            self._vocabulary, (None if _is_raw(terms[i]) else terms[i] for i in asked)
        )
        found_rows, found_scores = self._candidates(among).nearest(
            self._units([terms[i] for i in asked]), topn, own_rows[:, None]
        )
        shape = len(terms), min(topn, len(self))
        rows, scores = np.full(shape, -1, np.int64), np.full(shape, np.nan, np.float32)
        rows[asked, : found_rows.shape[1]] = found_rows
        scores[asked, : found_rows.shape[1]] = found_scores
        keys = np.full(shape, None, object)
        keys[rows >= 0] = np.array(keys_at(self._vocabulary, rows[rows >= 0]), object)
        return Neighbours(rows, scores, keys)

    def analogy(
        self,
        a: Weighted,
        b: Weighted,
        c: Weighted,
        *,
        topn: int = 10,
        among: Iterable[Key] | None = None,
        method: str = "3cosadd",
    ) -> list[tuple[Key, float]]:
        """Answers "a is to b as c is to what?" with the keys nearest to b - a + c.

        Args:
            a: A key or a raw vector, or `(term, weight)` to multiply its unit vector by a weight.
            b: The same, for the term that `a` is related to.
            c: The same, for the term whose partner is sought.
            topn: How many keys to return.
            among: Search only these keys. A `subset` of these vectors is the fastest to search.
            method: `"3cosadd"` adds and subtracts the vectors. `"3cosmul"` multiplies and divides
                the three cosines, so that no one term dominates; it takes no weights.

        Returns:
            A list of `(key, score)`, the best first, without the keys `a`, `b` and `c`.

        >>> from fastembed import Vectors
        >>> v = Vectors(["man", "king", "woman", "queen"], [[1, 0], [1, 1], [-1, 0], [-1, 1]])
        >>> v.analogy("man", "king", "woman")[0][0]
        'queen'
        """
        integer(0).check("topn", topn)
        one_of(*ANALOGY_METHODS).check("method", method)
        terms, weights = _split_weights([a, b, c])
        if method == "3cosmul" and (weights != 1).any():
            raise InputError("3cosmul takes no weights; use method='3cosadd'")
        triples, banned = (self._units(terms) * weights[:, None])[None], self._banned(terms)
        return self._ranking(*self._candidates(among).analogies(triples, method, topn, banned))

    def doesnt_match(self, keys: Iterable[Key]) -> Key:
        """The odd one out of three or more keys: the one furthest from their mean direction."""
        given: list[Key] = listed(keys)
        if len(given) < 3:
            raise InputError("doesnt_match needs a list of three keys or more")
        units = self._units(given)
        return given[int(np.argmin(units @ units.mean(axis=0)))]

    @lazy
    def _scales(self) -> Floats:
        return inverse_lengths(self._matrix)

    def _current_scales(self) -> Floats:
        return inverse_lengths(self._matrix) if self._is_view else self._scales

    @lazy
    def _identity(self) -> object:
        """By which a subset knows these vectors without keeping them in memory."""
        return object()

    def _distinct_rows(self, keys: Iterable[Key]) -> Longs:
        is_chosen = np.zeros(len(self), bool)
        is_chosen[self._rows(listed(keys))] = True
        return np.flatnonzero(is_chosen)

    def _query(self, caller: str, positive: Terms, negative: Terms) -> tuple[list[Any], Floats]:
        """The terms without their weights, and the direction of their sum."""
        added = listed(positive)
        terms, weights = _split_weights(added + listed(negative))
        if not terms:
            raise InputError(f"{caller} needs a positive or a negative key or vector")
        units = self._units(terms)
        units *= weights[:, None]
        total = units[: len(added)].sum(axis=0) - units[len(added) :].sum(axis=0)
        return terms, unit_rows(total[None])[0]

    def _lone_direction(self, term: Any) -> Floats | None:
        """A short cut for one sound raw vector, whose checks would outlast a small search."""
        if _is_raw(term) and term.shape == (self.vector_size,):
            wide = term.astype(np.float64)
            if 1e-60 < (square := float(np.vdot(wide, wide))) < 1e60:
                return np.asarray(wide / square**0.5, np.float32)
        return None

    def _banned(self, terms: list[Any]) -> Longs:
        known = [term for term in terms if not _is_raw(term) and term in self]
        return self._rows(known)[None] if known else np.empty((1, 0), np.int64)

    def _ranking(self, rows: Longs, scores: Floats) -> list[tuple[Key, float]]:
        keys = keys_at(self._vocabulary, rows[rows >= 0])
        return list(zip(keys, scores[rows >= 0].tolist(), strict=True))

    def _candidates(self, among: Iterable[Key] | None) -> Candidates:
        if isinstance(among, Queries) and among._source and among._source[0] is self._identity:
            return Candidates(among._matrix, among._scales, source_rows=among._source[1])
        rows = None if among is None else self._distinct_rows(among)
        exact = Candidates(self._matrix, self._current_scales(), rows)
        return self._graph.candidates(exact) if self._graph and among is None else exact

    def _units(self, terms: list[Any]) -> Floats:
        if not any(map(_is_raw, terms)):
            return unit_rows(self._look_up(terms))
        vectors = np.empty((len(terms), self.vector_size), np.float32)
        for vector, term in zip(vectors, terms, strict=True):
            if not _is_raw(term):
                vector[:] = self._look_up([term])[0]
            elif term.shape == vector.shape:
                vector[:] = finite_floats("a raw vector", term)
            else:
                raise InputError(f"a raw vector must have shape {vector.shape}, not {term.shape}")
        return unit_rows(vectors)


def has_vector(vectors: Queries, term: Any) -> bool:
    """Whether it is a raw vector, a key, or a word that subwords give a vector."""
    if _is_raw(term) or term in vectors.vocabulary:
        return True
    subwords = vectors._subwords
    return bool(subwords and isinstance(term, str) and subwords.of_unseen([term])[1][0])


def _split_weights(given: list[Any]) -> tuple[list[Any], Floats]:
    terms, weights = list(given), np.ones(len(given), np.float32)
    for i, pair in enumerate(given):
        if isinstance(pair, tuple) and len(pair) == 2 and isinstance(pair[1], Real):
            terms[i], weights[i] = pair[0], finite_floats("a weight", float(pair[1]))
    return terms, weights


def _is_raw(term: object) -> bool:
    return isinstance(term, np.ndarray) and term.dtype.kind == "f"


def listed(terms: Any) -> list[Any]:
    """One key or raw vector becomes a list of one."""
    return [terms] if is_single(terms) or (_is_raw(terms) and terms.ndim < 2) else list(terms)
