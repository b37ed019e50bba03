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

        In a list, `(term, weight)` counts that many times. The query's own keys and those in
        `exclude` are left out; `among` limits the search.
        """
        integer(0).check("topn", topn)
        terms, query = self._query("most_similar", positive, negative)
        banned = self._banned([*terms, *listed(exclude)])
        return self._ranking(*self._candidates(among).nearest(query[None], topn, banned))

    def similarities(self, positive: Terms = (), *, negative: Terms = ()) -> Floats:
        """The cosine of every row with a query, which is made as in `most_similar`."""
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
        a: Weighted,
        b: Weighted,
        c: Weighted,
        *,
        topn: int = 10,
        among: Iterable[Key] | None = None,
        method: str = "3cosadd",
    ) -> list[tuple[Key, float]]:
        """`a` is to `b` as `c` is to what? The keys nearest to b - a + c, less those three.

        Each may be `(term, weight)`. `method="3cosmul"` takes no weights: it multiplies and divides
        the three cosines, so that none dominates.
        """
        integer(0).check("topn", topn)
        one_of(*ANALOGY_METHODS).check("method", method)
        terms, weights = _split_weights([a, b, c])
        if method == "3cosmul" and (weights != 1).any():
            raise InputError("3cosmul takes no weights; use method='3cosadd'")
        triples, banned = (self._units(terms) * weights[:, None])[None], self._banned(terms)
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
    return [terms] if is_single(terms) or (_is_raw(terms) and terms.ndim < 2) else list(terms)
