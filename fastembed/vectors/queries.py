"""The methods by which vectors say what is like what."""

from collections.abc import Iterable
from dataclasses import dataclass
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
from .search import ANALOGY_METHODS, Candidates, inverse_lengths, unit_rows

Term = Key | Array
"""Only an array of floats is a raw vector. Everything else is a key."""
Terms = Term | Iterable[Term]


@dataclass(frozen=True, eq=False)
class Neighbours:
    """A row for each query, the nearest first. A place with no neighbour has -1, NaN and None."""

    rows: Longs
    scores: Floats
    keys: Array


class Queries(KeyedMatrix):
    _graph: Graph | None = None
    _source: tuple[object, Longs] | None = None
    """Of a subset: the `_identity` of the vectors that it was cut from, and its rows there."""

    def similarity(self, first: Term, second: Term) -> float:
        """The cosine of two keys or raw vectors."""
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
        """The keys nearest to the positive unit vectors less the negative ones, with cosines.

        The query's own keys and those in `exclude` are left out; `among` limits the search.
        """
        integer(0).check("topn", topn)
        added, subtracted = listed(positive), listed(negative)
        if not added and not subtracted:
            raise InputError("most_similar needs a positive or a negative key or vector")
        units = self._units(added + subtracted)
        query = units[: len(added)].sum(axis=0) - units[len(added) :].sum(axis=0)
        banned = self._banned([*added, *subtracted, *listed(exclude)])
        return self._ranking(*self._candidates(among).nearest(unit_rows(query[None]), topn, banned))

    def most_similar_batch(
        self,
        queries: Iterable[Term] | Array,
        *,
        topn: int = 10,
        missing: str = "raise",
        among: Iterable[Key] | None = None,
    ) -> Neighbours:
        """The neighbours of many keys or raw vectors at once, as arrays of `topn` columns.

        An unknown key raises; with `missing="empty"` it keeps its row, with no neighbours in it.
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
        a: Term,
        b: Term,
        c: Term,
        *,
        topn: int = 10,
        among: Iterable[Key] | None = None,
        method: str = "3cosadd",
    ) -> list[tuple[Key, float]]:
        """`a` is to `b` as `c` is to what? The keys nearest to b - a + c, less those three.

        `method="3cosmul"` multiplies and divides the three cosines, so that none dominates.
        """
        integer(0).check("topn", topn)
        one_of(*ANALOGY_METHODS).check("method", method)
        triples, banned = self._units([a, b, c])[None], self._banned([a, b, c])
        return self._ranking(*self._candidates(among).analogies(triples, method, topn, banned))

    def doesnt_match(self, keys: Iterable[Key]) -> Key:
        """The key that lies furthest from the mean direction of them all."""
        given: list[Key] = listed(keys)
        if len(given) < 3:
            raise InputError("doesnt_match needs a list of three keys or more")
        units = self._units(given)
        return given[int(np.argmin(units @ units.mean(axis=0)))]

    @lazy
    def _scales(self) -> Floats:
        return inverse_lengths(self._matrix)

    @lazy
    def _identity(self) -> object:
        """By which a subset knows these vectors without keeping them in memory."""
        return object()

    def _distinct_rows(self, keys: Iterable[Key]) -> Longs:
        is_chosen = np.zeros(len(self), bool)
        is_chosen[self._rows(listed(keys))] = True
        return np.flatnonzero(is_chosen)

    def _banned(self, terms: list[Any]) -> Longs:
        return self._rows(term for term in terms if term in self)[None]

    def _ranking(self, rows: Longs, scores: Floats) -> list[tuple[Key, float]]:
        keys = keys_at(self._vocabulary, rows[rows >= 0])
        return list(zip(keys, scores[rows >= 0].tolist(), strict=True))

    def _candidates(self, among: Iterable[Key] | None) -> Candidates:
        if isinstance(among, Queries) and among._source and among._source[0] is self._identity:
            return Candidates(among._matrix, among._scales, names=among._source[1])
        rows = None if among is None else self._distinct_rows(among)
        exact = Candidates(self._matrix, self._scales, rows)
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
    if _is_raw(term) or term in vectors.vocabulary:
        return True
    subwords = vectors._subwords
    return bool(subwords and isinstance(term, str) and subwords.of_unseen([term])[1][0])


def _is_raw(term: object) -> bool:
    return isinstance(term, np.ndarray) and term.dtype.kind == "f"


def listed(terms: Any) -> list[Any]:
    return [terms] if is_single(terms) or (_is_raw(terms) and terms.ndim < 2) else list(terms)
