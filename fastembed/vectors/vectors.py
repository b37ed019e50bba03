"""The public class of vectors, and what the rest of the package needs of it."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, SupportsIndex

import numpy as np

from ..basics.arrays import Floats
from ..basics.errors import InputError, InputTypeError, warn
from ..basics.lazy import lazy
from ..basics.options import integer, one_of, real
from ..corpus import Key, Source, Vocabulary
from ..corpus.reading import check_settings
from ..corpus.stop_lists import StopWords
from ..corpus.tokenizers import Tokenizer
from ..corpus.vocabulary import restore_vocabulary, store_vocabulary, take_keys
from ..files.plots import plot_map
from ..files.reading import Decoding, Location
from ..runtime.machine import usable_cpus
from ..storage import Contents, is_model_file, read_contents, write_contents
from ..storage.pickles import other_attributes, reduce_to_file
from .alignment import best_rotation
from .approximate import Graph
from .evaluation import (
    DEFAULT_RESTRICT,
    AnalogyScore,
    SimilarityScore,
    score_analogies,
    score_similarity,
)
from .exchange import Exchange
from .keys import type_advice
from .matrices import DTYPES, Matrix, floats_of, quantized, restore_matrix, store_matrix, take_rows
from .pooling import Pooling, pool_documents
from .queries import Neighbours as Neighbours  # pickles name it here
from .queries import Queries, listed
from .search import ANALOGY_METHODS, Candidates, inverse_lengths, unit_rows
from .subwords import Subwords

VECTORS_KIND = "vectors"

_STORED_SCALES = 2**20  # numbers, from which a first query should not have to measure the rows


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


class Vectors(Queries, Exchange):
    """Immutable vectors: row i of `matrix` belongs to `vocabulary[i]`. Safe from many threads.

    >>> v = Vectors(["tea", "coffee", "stone"], [[1, 0], [0.8, 0.6], [-1, 0]])
    >>> [key for key, cosine in v.most_similar("tea")], round(v.similarity("tea", "coffee"), 3)
    (['coffee', 'stone'], 0.8)
    """

    def __repr__(self) -> str:
        stored = "" if self.dtype == "float32" else f", {self.dtype}"
        found = f", recall {self.recall:.3f}" if self._graph else ""
        return f"<Vectors of {len(self):,} keys, {self.vector_size} dimensions{stored}{found}>"

    def quantize(self, dtype: str) -> "Vectors":
        """Vectors that are stored and searched as "float16" or "int8"; or as "float32" again.

        >>> Vectors(["tea", "cake"], [[1, 0], [0.6, 0.8]]).quantize("int8")
        <Vectors of 2 keys, 2 dimensions, int8>
        """
        one_of(*DTYPES).check("dtype", dtype)
        subwords = self._subwords
        subwords = subwords and replace(subwords, matrix=quantized(subwords.matrix, dtype))
        matrix = self._lasting_matrix() if dtype == self.dtype else quantized(self._matrix, dtype)
        return vectors_of(self._vocabulary, matrix, subwords)

    def subset(self, keys: Iterable[Key]) -> "Vectors":
        """A copy of these keys' vectors, in the order that they have here. The quickest `among`.

        It has no n-grams, so it answers for these keys alone.
        """
        rows = self._distinct_rows(keys)
        matrix = take_rows(self._matrix, rows)
        subset = vectors_of(take_keys(self._vocabulary, rows), matrix)
        subset._source = None if self._is_view else (self._identity, rows)
        return subset

    def approximate(
        self, recall: float = 0.95, *, threads: int | None = None, progress: bool | None = None
    ) -> "Vectors":
        """These vectors with an index, which answers sooner but misses some neighbours.

        It needs the extra "ann". The index is saved and mapped with them (docs/how-to/serving.md).

        Args:
            recall: the share of the ten nearest keys that it should find; 1 for exact search.
        """
        real(0, 1, above=True).check("recall", recall)
        check_settings(threads, progress)
        indexed = vectors_of(self._vocabulary, self._lasting_matrix(), self._subwords)
        if recall < 1 and len(self) > 1:
            exact, n_threads = indexed._candidates(None), threads or usable_cpus()
            indexed._graph = Graph.build(exact, float(recall), int(n_threads), progress)
        return indexed

    @lazy
    def recall(self) -> float:
        """The share of the ten nearest keys that a search finds, as `approximate` measured it."""
        return self._graph.recall if self._graph else 1.0

    def pool(
        self,
        documents: Source,
        *,
        method: str = "mean",
        tokenizer: Tokenizer | None = None,
        stop_words: StopWords = None,
        threads: int | None = None,
    ) -> Floats:
        """The mean of each document's word vectors, or zeros if it has none (docs/how-to/documents.md).

        Args:
            method: "mean", or "sif" to give common words less weight.
            tokenizer, stop_words: as for a model. By default, text is split at white space.

        >>> Vectors(["tea", "cake"], [[1, 0], [0, 1]]).pool(["tea and cake", "cake"]).tolist()
        [[0.5, 0.5], [0.0, 1.0]]
        """
        return pool_documents(pooling_of(self), documents, method, tokenizer, stop_words, threads)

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
        others = other_attributes(
            self, ("_vocabulary", "_matrix", "_subwords", "_source", "_graph", "_is_view")
        )
        return *reduce_to_file(self._to_contents()), others

    @lazy
    def _pooling(self) -> Pooling:
        return Pooling(self._vocabulary, self._matrix, self._subwords)

    def _first(self, restrict: int | None) -> tuple[list[Key], Candidates]:
        integer(1).or_none().check("restrict", restrict)
        matrix = take_rows(self._matrix, slice(restrict))
        return self._vocabulary[:restrict], Candidates(matrix, inverse_lengths(matrix))


# What the rest of the package needs of vectors. As methods these would be public.


def vectors_of(vocabulary: Vocabulary, matrix: Matrix, subwords: Subwords | None = None) -> Vectors:
    """Takes over a checked matrix that nothing will write to again."""
    return Vectors._of(vocabulary, matrix, subwords)


def pooling_of(vectors: Vectors) -> Pooling:
    return (
        Pooling(vectors.vocabulary, vectors._matrix, None) if vectors._is_view else vectors._pooling
    )


def subwords_of(vectors: Vectors) -> Subwords | None:
    return vectors._subwords


def first_vectors(vectors: Vectors, count: int | None) -> Vectors:
    vocabulary = take_keys(vectors.vocabulary, np.arange(len(vectors))[:count])
    return vectors_of(vocabulary, take_rows(vectors._matrix, slice(count)), vectors._subwords)


def store_vectors(vectors: Vectors, contents: Contents) -> None:
    store_vocabulary(vectors.vocabulary, contents)
    store_matrix(vectors._matrix, contents, "vectors")
    if len(vectors) * vectors.vector_size >= _STORED_SCALES:
        contents.tensors["vectors.scales"] = vectors._current_scales()
    if vectors._subwords:
        vectors._subwords.store(contents)
    if vectors._graph:
        vectors._graph.store(contents)


def restore_vectors(contents: Contents) -> Vectors:
    vocabulary = restore_vocabulary(contents)
    matrix = restore_matrix(contents, "vectors", len(vocabulary))
    vectors = vectors_of(vocabulary, matrix, Subwords.from_contents(contents, matrix.shape[1]))
    vectors._graph = Graph.from_contents(contents)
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
