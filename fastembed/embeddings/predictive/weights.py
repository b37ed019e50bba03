"""A network's matrices while they train: padded for the kernels, and with room for new words."""

import math

import numpy as np

from ...basics.arrays import (
    LINE_FLOATS,
    Floats,
    Ids,
    Longs,
    assign,
    copy_of,
    padded_matrix,
    padded_rows,
    padded_width,
    row_runs,
    slices,
    squeeze_padding,
)
from ...basics.errors import InputError
from ...corpus import Vocabulary
from ...corpus.vocabulary import counts_of, keys_at
from ...runtime.machine import require_memory
from ...runtime.random import random_stream
from ...runtime.threads import Workers
from ...vectors.formats.buckets import bucket_rows, own_rows
from ...vectors.matrices import floats_of
from ...vectors.subwords import NgramRule, Subwords, spell
from ...vectors.vectors import subwords_of, vectors_of
from .network import Network
from .ngrams import ngrams_of
from .settings import Shape
from .tree import Tree

_INITIALISE_FLOATS = 2**19


class Weights:
    def __init__(
        self,
        shape: Shape,
        vocabulary: Vocabulary,
        earlier: Network | None = None,
        n_documents: int | None = None,
    ) -> None:
        """The vocabulary starts with the words of `earlier`. The matrices await `initialise`."""
        self.shape, self.vocabulary, self._earlier = shape, vocabulary, earlier
        n_words, stride = len(vocabulary), padded_width(shape.vector_size)
        output_width = shape.n_places * stride + LINE_FLOATS * (shape.loss == "softmax")
        self.tree = self._tree() if shape.loss == "hierarchical" else None
        sizes = {
            "inputs": (n_words + shape.is_padded, stride),
            "outputs": (n_words - bool(self.tree), output_width),
        }
        self.bags: tuple[Ids, Longs] | None = None
        if shape.ngrams:
            self._buckets, self.bags = self._number_ngrams(shape.ngrams)
            sizes["ngrams"] = len(self._buckets), stride
        if shape.n_weighted:
            sizes["places"] = shape.n_weighted, stride
        if n_documents is not None:
            sizes["documents"] = n_documents, stride
        require_memory(
            4 * sum(map(math.prod, sizes.values())),
            f"{n_words:,} words with vector_size={shape.vector_size}",
            "raise min_count or lower vector_size",
        )
        self.matrices: dict[str, Floats] = {
            name: padded_matrix(*size) for name, size in sizes.items()
        }

    def initialise(self, stream: int, threads: int) -> None:
        """Uniform noise: within 1/size of zero for inputs, and within 1/sqrt(size) for outputs.

        Other tools start outputs at zero, a saddle point that takes part of the first epoch to
        leave. Inputs stay small, because a rare word's vector keeps much of its start; but
        those of a weighted sum end up no longer than outputs, and start alike. Its weights are 1.
        """
        size = self.shape.vector_size
        bounds = {"outputs": (size * self.shape.n_places) ** -0.5, "documents": 0}
        if self.shape.n_weighted:
            bounds["inputs"] = bounds["outputs"]

        known = _matrices_of(self._earlier) if self._earlier else {}

        def fill(work: tuple[int, str, slice]) -> None:
            number, name, rows = work
            generator = np.random.default_rng(random_stream(stream, number, rows.start))
            block = self.matrices[name][rows]
            block[:] = 0
            if rows.start + len(block) <= len(known.get(name, ())):
                return
            places = self._unpadded(name)[rows]
            noise = generator.random(places.shape, np.float32) - 0.5
            np.multiply(noise, 2 * bounds.get(name, 1 / size), out=places)

        blocks = [
            (number, name, rows)
            for number, (name, matrix) in enumerate(self.matrices.items())
            for rows in slices(len(matrix), _INITIALISE_FLOATS // matrix.shape[1])
        ]
        with Workers(threads) as workers:
            workers.each(fill, blocks)
        if self.shape.n_weighted:
            self._unpadded("places")[:] = 1
        if self._earlier:
            self._take_over(self._earlier, known)

    def set_inputs(self, rows: Longs, vectors: Floats) -> None:
        """With subwords, their own rows make up for what their n-grams' rows are now."""
        if self.shape.ngrams:
            padded = Subwords(self.shape.ngrams, self.matrices["ngrams"], self._buckets)
            spellings = spell(keys_at(self.vocabulary, rows))
            vectors = own_rows(padded, spellings, padded_rows(vectors))[:, : vectors.shape[1]]
        self._unpadded("inputs")[rows, 0] = vectors

    def set_new_ngrams(self, given: Subwords) -> None:
        """Those that the earlier network lacks."""
        known = self._earlier and subwords_of(self._earlier.vectors)
        n_known = len(known.matrix) if known else 0
        new = self._unpadded("ngrams")[n_known:, 0]
        for run, rows in bucket_rows(given, self._buckets[n_known:]):
            new[run] = rows

    def are_finite(self) -> bool:
        """With no copy, and not by BLAS, whose threads would spin on into the next epoch."""
        runs = (matrix[rows] for matrix in self.matrices.values() for rows in row_runs(matrix))
        return all(math.isfinite(np.einsum("ij,ij->", run, run)) for run in runs)

    def network(self, *, release: bool) -> Network:
        """Without the padding. With `release` that needs no copy, but ends the training."""
        biases = None
        if self.shape.loss == "softmax":
            biases = self.matrices["outputs"][:, -LINE_FLOATS].copy()
        packed = {name: self._packed(name, release) for name in self.matrices}
        inputs = vectors = packed["inputs"][: len(self.vocabulary)]
        subwords = None
        if self.shape.ngrams:
            subwords = Subwords(self.shape.ngrams, packed["ngrams"], self._buckets)
            vectors = subwords.of_known(spell(self.vocabulary), inputs)
        return Network(
            self.shape,
            vectors_of(self.vocabulary, vectors, subwords),
            inputs,
            packed["outputs"],
            padding=packed["inputs"][-1] if self.shape.is_padded else None,
            biases=biases,
            tree=self.tree,
            documents=packed.get("documents"),
            places=packed.get("places"),
        )

    def _unpadded(self, name: str) -> Floats:
        """A view without the padding: rows by places by vector_size."""
        matrix, size = self.matrices[name], self.shape.vector_size
        n_places, stride = self.shape.n_places if name == "outputs" else 1, padded_width(size)
        return matrix[:, : n_places * stride].reshape(len(matrix), n_places, stride)[..., :size]

    def _packed(self, name: str, in_place: bool) -> Floats:
        places = self._unpadded(name)
        n_rows, n_places, size = places.shape
        if in_place and n_places == 1:
            return squeeze_padding(self.matrices[name], size)
        return copy_of(places).reshape(n_rows, n_places * size)

    def _take_over(self, earlier: Network, matrices: dict[str, Floats]) -> None:
        for name, rows in matrices.items():
            if name in self.matrices:
                own = self._unpadded(name)[: len(rows)]
                assign(own, rows.reshape(own.shape))
        if earlier.padding is not None:
            self._unpadded("inputs")[-1] = earlier.padding
        if earlier.biases is not None:
            self.matrices["outputs"][: len(earlier.biases), -LINE_FLOATS] = earlier.biases

    def _tree(self) -> Tree:
        counts = counts_of(self.vocabulary).clip(min=1)
        if len(counts) < 2:
            raise InputError("loss='hierarchical' needs two distinct words or more")
        earlier = self._earlier and self._earlier.tree
        return earlier.grown(counts) if earlier else Tree.of(counts)

    def _number_ngrams(self, rule: NgramRule) -> tuple[Ids, tuple[Ids, Longs]]:
        """Each row's bucket, and each word's rows. New buckets follow, the most used first."""
        buckets, offsets, uses = ngrams_of(self.vocabulary, rule)
        subwords = self._earlier and subwords_of(self._earlier.vectors)
        known = subwords.buckets if subwords and subwords.buckets is not None else buckets[:0]
        uses[known] = 0
        new = np.flatnonzero(uses)
        by_row = np.concatenate([known, new[np.argsort(-uses[new], kind="stable")]], dtype=np.int32)
        if not len(by_row):
            raise InputError(f"no word is long enough for subwords of {rule.shortest} characters")
        rows = np.empty(rule.n_buckets, np.int32)
        rows[by_row] = np.arange(len(by_row))
        for run in row_runs(buckets):
            buckets[run] = rows[buckets[run]]
        return by_row, (buckets, offsets)


def _matrices_of(network: Network) -> dict[str, Floats]:
    subwords = subwords_of(network.vectors)
    matrices = {
        "inputs": network.inputs,
        "outputs": network.outputs,
        "places": network.places,
        "documents": network.documents,
        "ngrams": floats_of(subwords.matrix) if subwords else None,
    }
    return {name: matrix for name, matrix in matrices.items() if matrix is not None}
