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
from ..files.atomic import CAN_REPLACE_MAPPED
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
    """The result of `Vectors.align`: one set of vectors, rotated to match another.

    Attributes:
        vectors: All `Vectors` of the first set, rotated. The cosines among them are unchanged.
        rotation: The orthogonal matrix that the first set's rows were multiplied by.
        keys: The list of the keys that both sets have.
        distances: An array with one minus the cosine between the two vectors of each of `keys`.

    >>> old = Vectors(["a", "b", "c"], [[1, 0], [0, 1], [1, 1]])
    >>> new = Vectors(["a", "b", "c"], [[0, 1], [-1, 0], [1, 1]])
    >>> [key for key, distance in old.align(new, anchors=["a", "b"]).moved(1)]
    ['c']
    """

    vectors: "Vectors"
    rotation: Floats
    keys: list[Key]
    distances: Floats

    def moved(self, topn: int = 10) -> list[tuple[Key, float]]:
        """The `topn` keys whose two vectors differ most, as a list of `(key, distance)`."""
        integer(0).check("topn", topn)
        furthest = np.argsort(-self.distances, kind="stable")[:topn].tolist()
        return [(self.keys[i], float(self.distances[i])) for i in furthest]


class Vectors(Queries, Exchange):
    """Word vectors, or any others, that you can look up by key and search by similarity.

    They come from a model's `vectors_`, from `fastembed.load`, from another tool's file through
    `Vectors.read`, or from your own keys and matrix. They never change, so many threads can query
    them at once. See docs/how-to/vectors.md.

    `v[key]` gives a copy of one vector, and `v[keys]` a matrix with a row for each key. A key is a
    label and never a position, so `v[7]` is the vector of the key 7. An unknown key raises
    `KeyError`, unless the vectors have subwords from which to compose it. `key in v` is true only
    of the keys that have a row. `len(v)` counts those, and iterating gives them in order.

    Args:
        keys: Distinct keys, either all strings or all integers, or a `Vocabulary`.
        matrix: Finite numbers, with a row for each key. They are copied as float32.

    >>> v = Vectors(["tea", "coffee", "stone"], [[1, 0], [0.8, 0.6], [-1, 0]])
    >>> [key for key, cosine in v.most_similar("tea")], round(v.similarity("tea", "coffee"), 3)
    (['coffee', 'stone'], 0.8)
    """

    def __repr__(self) -> str:
        stored = "" if self.dtype == "float32" else f", {self.dtype}"
        found = f", recall {self.recall:.3f}" if self._graph else ""
        return f"<Vectors of {len(self):,} keys, {self.vector_size} dimensions{stored}{found}>"

    def quantize(self, dtype: str) -> "Vectors":
        """Makes vectors that are stored and searched in a smaller type.

        Every method works on the result. The vectors of subwords shrink too, and an approximate
        index is not kept. See docs/how-to/serving.md.

        Args:
            dtype: `"float16"` for half the size, or `"int8"` for a quarter. `"float32"` widens
                quantized vectors again, but does not bring back the lost digits.

        >>> Vectors(["tea", "cake"], [[1, 0], [0.6, 0.8]]).quantize("int8")
        <Vectors of 2 keys, 2 dimensions, int8>
        """
        one_of(*DTYPES).check("dtype", dtype)
        subwords = self._subwords
        subwords = subwords and replace(subwords, matrix=quantized(subwords.matrix, dtype))
        matrix = self._lasting_matrix() if dtype == self.dtype else quantized(self._matrix, dtype)
        return vectors_of(self._vocabulary, matrix, subwords)

    def subset(self, keys: Iterable[Key]) -> "Vectors":
        """Copies the vectors of some keys, in the order that they have here.

        The result has no subwords, so it answers for these keys alone. Pass it as `among` to search
        the same keys many times. That is fastest if you search the object that it was made from.

        >>> list(Vectors(["tea", "cake", "jam"], [[1], [2], [3]]).subset(["jam", "tea"]))
        ['tea', 'jam']
        """
        rows = self._distinct_rows(keys)
        matrix = take_rows(self._matrix, rows)
        subset = vectors_of(take_keys(self._vocabulary, rows), matrix)
        subset._source = None if self._is_view else (self._identity, rows)
        return subset

    def approximate(
        self, recall: float = 0.95, *, threads: int | None = None, progress: bool | None = None
    ) -> "Vectors":
        """Adds an index, which makes searches faster but misses some neighbours.

        It needs the extra `ann`. The index is saved and memory-mapped with the vectors. See
        docs/how-to/serving.md.

        Args:
            recall: The share of the ten nearest keys that a search should find. With 1, the result
                has no index, and its searches are exact.
            threads: How many threads build the index; by default, one for each CPU. Only one thread
                builds the same index every time.
            progress: Whether to show a progress bar. By default, only in a terminal or notebook.

        Returns:
            New `Vectors` with the index. Their `recall` is the share that was measured.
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
        """The share of the ten nearest keys that a search finds; 1.0 if there is no index."""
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
        """Gives each document a vector, by averaging the vectors of its words.

        Unknown words are left out, unless subwords give them a vector. See
        docs/how-to/documents.md.

        Args:
            documents: Texts, lists of tokens, a path or a `Corpus`, as a model's `transform` takes.
            method: `"mean"`, or `"sif"` to give common words less weight (Arora et al. 2017).
                `"sif"` needs a vocabulary with counts.
            tokenizer: How to split a text into words, as for a model. By default, at white space.
            stop_words: Words to leave out, as for a model.
            threads: How many threads to use; by default, one for each CPU.

        Returns:
            A float32 array with a row for each document. A document with no known word gets zeros.

        >>> Vectors(["tea", "cake"], [[1, 0], [0, 1]]).pool(["tea and cake", "cake"]).tolist()
        [[0.5, 0.5], [0.0, 1.0]]
        """
        return pool_documents(pooling_of(self), documents, method, tokenizer, stop_words, threads)

    def align(self, other: "Vectors", *, anchors: Iterable[Key] | None = None) -> Alignment:
        """Rotates these vectors to match `other`, so that the two can be compared key by key.

        Args:
            other: `Vectors` with the same number of dimensions.
            anchors: The keys that the rotation should bring together. By default, they are all the
                keys that both sets have. Give at least as many as there are dimensions.

        Returns:
            An `Alignment` with the rotated vectors, and how far each shared key moved.
        """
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
        """Draws a labelled map of some keys, on their first two principal components.

        It needs the extra `plot`.

        Args:
            keys: The keys to show.
            ax: The matplotlib axes to draw on. By default, new ones are made.

        Returns:
            The axes.
        """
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
        """Scores the vectors on analogy questions, such as word2vec's `questions-words.txt`.

        Args:
            path: A file with a question `a b c d` on each line. A line `: name` opens a section.
            restrict: Only this many of the first keys take part, or all for None. Questions with
                other words are skipped.
            ignore_case: Whether to match words in any case. Of keys that differ only in case, the
                first stands for the word.
            encoding: The file's encoding.
            method: `"3cosadd"` or `"3cosmul"`, as in `analogy`.

        Returns:
            An `AnalogyScore`, with the accuracy overall and in each section.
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
        """Correlates the cosines of word pairs with people's ratings, such as WordSim-353's.

        Args:
            path: A file with two words and a score on each line. docs/other-formats.md has the
                layouts that are understood.
            restrict: Only this many of the first keys take part, or all for None. Pairs with other
                words are skipped.
            ignore_case: Whether to match words in any case, as in `evaluate_analogies`.
            encoding: The file's encoding.

        Returns:
            A `SimilarityScore`, with the Spearman and Pearson correlations.
        """
        return score_similarity(*self._first(restrict), path, Decoding(encoding), ignore_case)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the vectors to one file, which `fastembed.load` opens.

        The file holds any counts, subwords and index too. If writing fails, an earlier file of that
        name stays as it was.
        """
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
    """It is kept with the vectors, unless they are a view, whose numbers may change."""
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
    contents = read_contents(path, mmap=CAN_REPLACE_MAPPED, verify=True)
    if "vectors" not in contents.tensors:
        raise InputError(f"{path}: holds a {contents.kind}, which has no word vectors")
    try:
        return restore_vectors(contents)
    except (TypeError, ValueError) as error:
        raise InputError(f"{path}: cannot restore its vectors: {error}") from error
