"""A matrix whose rows are labelled by keys."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, SupportsIndex

import numpy as np

from ..basics.arrays import Array, Floats, Longs
from ..basics.errors import InputError, InputTypeError, warn
from ..basics.lazy import lazy
from ..basics.options import integer, one_of
from ..corpus import Key, Vocabulary
from ..corpus.vocabulary import find_keys, keys_at, restore_vocabulary, store_vocabulary, take_keys
from ..files.plots import plot_map
from ..files.reading import Decoding, Location
from ..storage import Contents, is_model_file, read_contents, write_contents
from ..storage.pickles import (
    other_attributes,
    reduce_to_file,
)
from .alignment import best_rotation
from .evaluation import (
    DEFAULT_RESTRICT,
    AnalogyScore,
    SimilarityScore,
    score_analogies,
    score_similarity,
)
from .exchange import Exchange
from .keyed import finite_floats, is_single
from .keys import type_advice, warn_of_other_type
from .matrices import DTYPES, Matrix, floats_of, quantized, restore_matrix, store_matrix, take_rows
from .search import ANALOGY_METHODS, Candidates, inverse_lengths, unit_rows
from .subwords import Subwords

VECTORS_KIND = "vectors"

_STORED_SCALES = 2**20  # numbers, from which a first query should not have to measure the rows

Term = Key | Array
"""Only an array of floats is a raw vector. Everything else is a key."""
Terms = Term | Iterable[Term]


@dataclass(frozen=True, eq=False)
class Neighbours:
    """A row for each query, the nearest first. A place with no neighbour has -1, NaN and None."""

    rows: Longs
    scores: Floats
    keys: Array


@dataclass(frozen=True, eq=False, repr=False)
class Alignment:
    vectors: "Vectors"
    """All of the first set, rotated. Cosines within it are as they were."""
    rotation: Floats
    """The orthogonal matrix that its rows were multiplied by."""
    keys: list[Key]
    """Those that both sets have."""
    distances: Floats
    """For each of them, one less the cosine between its two vectors."""

    def moved(self, topn: int = 10) -> list[tuple[Key, float]]:
        """The keys whose two vectors lie furthest apart, with their distances."""
        integer(0).check("topn", topn)
        furthest = np.argsort(-self.distances, kind="stable")[:topn].tolist()
        return [(self.keys[i], float(self.distances[i])) for i in furthest]


class Vectors(Exchange):
    """Immutable vectors: row i of `matrix` belongs to `vocabulary[i]`. Safe from many threads.

    >>> v = Vectors(["tea", "coffee", "stone"], [[1, 0], [0.8, 0.6], [-1, 0]])
    >>> [key for key, cosine in v.most_similar("tea")], round(v.similarity("tea", "coffee"), 3)
    (['coffee', 'stone'], 0.8)
    """

    _source: tuple[object, Longs] | None = None
    """Of a subset: the `_identity` of the vectors that it was cut from, and its rows there."""

    def __repr__(self) -> str:
        stored = "" if self.dtype == "float32" else f", {self.dtype}"
        return f"<Vectors of {len(self):,} keys, {self.vector_size} dimensions{stored}>"

    def quantize(self, dtype: str) -> "Vectors":
        """Vectors that are stored and searched as "float16" or "int8"; or as "float32" again.

        >>> Vectors(["tea", "cake"], [[1, 0], [0.6, 0.8]]).quantize("int8")
        <Vectors of 2 keys, 2 dimensions, int8>
        """
        one_of(*DTYPES).check("dtype", dtype)
        subwords = self._subwords
        subwords = subwords and replace(subwords, matrix=quantized(subwords.matrix, dtype))
        return vectors_of(self._vocabulary, quantized(self._matrix, dtype), subwords)

    def subset(self, keys: Iterable[Key]) -> "Vectors":
        """A copy of these keys' vectors, in the order that they have here. The quickest `among`."""
        rows = self._distinct_rows(keys)
        matrix = take_rows(self._matrix, rows)
        subset = vectors_of(take_keys(self._vocabulary, rows), matrix, self._subwords)
        subset._source = self._identity, rows
        return subset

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
        query = self._units(added).sum(axis=0) - self._units(subtracted).sum(axis=0)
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

    def align(self, other: "Vectors", *, anchors: Iterable[Key] | None = None) -> Alignment:
        """Rotates these vectors onto `other`, by the `anchors` or by all keys that both have."""
        if not isinstance(other, Vectors):
            raise InputTypeError(f"align takes Vectors, not {type(other).__name__}")
        if other.vector_size != self.vector_size:
            raise InputError(f"cannot align {self.vector_size} dimensions to {other.vector_size}")
        shared = [key for key in self if key in other.vocabulary]
        chosen = shared if anchors is None else listed(anchors)
        if not chosen:
            advice = type_advice(other.vocabulary, self)
            raise InputError(f"align needs anchors, or keys that both sets of vectors have{advice}")
        if len(chosen) < min(self.vector_size, len(self)):
            warn(
                f"{len(chosen)} anchors leave a rotation in {self.vector_size} dimensions partly "
                "arbitrary, and with it the distances of all other keys"
            )
        rotation = best_rotation(unit_rows(self[chosen]), unit_rows(other[chosen]))
        subwords = self._subwords and self._subwords.rotated(rotation)
        turned = vectors_of(self._vocabulary, floats_of(self._matrix) @ rotation, subwords)
        cosines = np.einsum("ij,ij->i", unit_rows(turned[shared]), unit_rows(other[shared]))
        return Alignment(turned, rotation, shared, 1 - cosines.clip(-1, 1))

    def plot(self, keys: Iterable[Key], ax: Any = None) -> Any:
        """Draws a labelled map of the keys on matplotlib's axes, or new ones, and returns them."""
        if not (given := listed(keys)):
            raise InputError("plot needs keys to show")
        return plot_map(list(map(str, given)), self._units(given), ax)

    def evaluate_analogies(
        self,
        path: Location,
        *,
        restrict: int | None = DEFAULT_RESTRICT,
        ignore_case: bool = True,
        encoding: str = "utf-8",
        method: str = "3cosadd",
    ) -> AnalogyScore:
        """Scores a file of questions in the format of word2vec's questions-words.txt.

        Only the first `restrict` keys take part. Questions with other words are skipped.
        """
        one_of(*ANALOGY_METHODS).check("method", method)
        keys, candidates = self._first(restrict)
        return score_analogies(keys, candidates, path, Decoding(encoding), ignore_case, method)

    def evaluate_similarity(
        self,
        path: Location,
        *,
        restrict: int | None = DEFAULT_RESTRICT,
        ignore_case: bool = True,
        encoding: str = "utf-8",
    ) -> SimilarityScore:
        """Correlates cosines with the scores in a file of rows "word, word, score"."""
        return score_similarity(*self._first(restrict), path, Decoding(encoding), ignore_case)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the vectors to one file, which `fastembed.load` opens. All of it or nothing."""
        write_contents(path, self._to_contents())

    def _to_contents(self) -> Contents:
        contents = Contents(VECTORS_KIND)
        store_vectors(self, contents)
        return contents

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        if type(self) is not Vectors:  # a subclass may have a way of its own
            return super().__reduce_ex__(protocol)
        others = other_attributes(self, ("_vocabulary", "_matrix", "_subwords", "_source"))
        return *reduce_to_file(self._to_contents()), others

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
        if isinstance(among, Vectors) and among._source and among._source[0] is self._identity:
            return Candidates(among._matrix, among._scales, names=among._source[1])
        rows = None if among is None else self._distinct_rows(among)
        return Candidates(self._matrix, self._scales, rows)

    def _first(self, restrict: int | None) -> tuple[list[Key], Candidates]:
        integer(1).or_none().check("restrict", restrict)
        matrix = take_rows(self._matrix, slice(restrict))
        return self._vocabulary[:restrict], Candidates(matrix, inverse_lengths(matrix))

    def _units(self, terms: list[Any]) -> Floats:
        vectors = np.empty((len(terms), self.vector_size), np.float32)
        for vector, term in zip(vectors, terms, strict=True):
            if not _is_raw(term):
                vector[:] = self._look_up([term])[0]
            elif term.shape == vector.shape:
                vector[:] = finite_floats("a raw vector", term)
            else:
                raise InputError(f"a raw vector must have shape {vector.shape}, not {term.shape}")
        return unit_rows(vectors)


# What the rest of the package needs of vectors. As methods these would be public.


def vectors_of(vocabulary: Vocabulary, matrix: Matrix, subwords: Subwords | None = None) -> Vectors:
    """Takes over a checked matrix that nothing will write to again."""
    return Vectors._of(vocabulary, matrix, subwords)


def matrix_of(vectors: Vectors) -> Matrix:
    return vectors._matrix


def subwords_of(vectors: Vectors) -> Subwords | None:
    return vectors._subwords


def has_vector(vectors: Vectors, term: Any) -> bool:
    if _is_raw(term) or term in vectors.vocabulary:
        return True
    subwords = vectors._subwords
    return bool(subwords and isinstance(term, str) and subwords.of_unseen([term])[1][0])


def first_vectors(vectors: Vectors, count: int | None) -> Vectors:
    vocabulary = take_keys(vectors.vocabulary, np.arange(len(vectors))[:count])
    return vectors_of(vocabulary, take_rows(vectors._matrix, slice(count)), vectors._subwords)


def store_vectors(vectors: Vectors, contents: Contents) -> None:
    store_vocabulary(vectors.vocabulary, contents)
    store_matrix(vectors._matrix, contents, "vectors")
    if len(vectors) * vectors.vector_size >= _STORED_SCALES:
        contents.tensors["vectors.scales"] = vectors._scales
    if vectors._subwords:
        vectors._subwords.store(contents)


def restore_vectors(contents: Contents) -> Vectors:
    vocabulary = restore_vocabulary(contents)
    matrix = restore_matrix(contents, "vectors", len(vocabulary))
    vectors = vectors_of(vocabulary, matrix, Subwords.from_contents(contents, matrix.shape[1]))
    if "vectors.scales" in contents.tensors:
        vectors._scales = contents.tensor("vectors.scales", np.float32, len(vocabulary))
    return vectors


def open_word_vectors(path: Location) -> Vectors:
    """Those in a file of any kind."""
    if not is_model_file(os.fspath(path)):
        return Vectors.read(path)
    contents = read_contents(path, mmap=True, verify=True)
    if "vectors" not in contents.tensors:
        raise InputError(f"{path}: holds a {contents.kind}, which has no word vectors")
    try:
        return restore_vectors(contents)
    except (TypeError, ValueError) as error:
        raise InputError(f"{path}: cannot restore its vectors: {error}") from error


def _is_raw(term: object) -> bool:
    return isinstance(term, np.ndarray) and term.dtype.kind == "f"


def listed(terms: Any) -> list[Any]:
    return [terms] if is_single(terms) or (_is_raw(terms) and terms.ndim < 2) else list(terms)
