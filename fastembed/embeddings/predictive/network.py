"""All that a predictive model has learned: what it makes of a context, and how it is saved."""

from dataclasses import dataclass, replace

import numpy as np

from ...basics.arrays import Doubles, Floats, row_runs
from ...basics.errors import InputError
from ...basics.lazy import lazy
from ...storage import Contents
from ...vectors import Vectors
from ...vectors.subwords import spell
from ...vectors.vectors import restore_vectors, store_vectors, subwords_of, vectors_of
from .settings import Shape
from .tree import Tree


@dataclass(frozen=True, eq=False)
class Network:
    shape: Shape
    vectors: Vectors
    inputs: Floats
    """Each word's own row, which is its vector unless that has subwords or is summed."""
    outputs: Floats
    padding: Floats | None = None
    biases: Floats | None = None
    tree: Tree | None = None
    documents: Floats | None = None
    places: Floats | None = None
    is_summed: bool = False
    """Whether `vectors` are the centred sum of inputs and outputs."""

    def summed(self) -> "Network":
        inputs, subwords = self.vectors.matrix, subwords_of(self.vectors)
        centre = _mean_row(inputs)
        sums, both = np.empty_like(inputs), centre + _mean_row(self.outputs)
        for rows in row_runs(sums):
            np.add(inputs[rows], self.outputs[rows], out=sums[rows])
            sums[rows] -= both
        subwords = subwords and replace(subwords, centre=centre)
        vectors = vectors_of(self.vectors.vocabulary, sums, subwords)
        return replace(self, vectors=vectors, is_summed=True)

    @lazy
    def input_vectors(self) -> Vectors:
        """What contexts are made of."""
        if not self.is_summed:
            return self.vectors
        vocabulary, subwords = self.vectors.vocabulary, subwords_of(self.vectors)
        if subwords is None:
            return vectors_of(vocabulary, self.inputs)
        composed = subwords.of_known(spell(vocabulary), self.inputs)
        return vectors_of(vocabulary, composed, replace(subwords, centre=None))

    def scores(self, hidden: Floats) -> Doubles:
        """How well each word fits the combined inputs; higher is better."""
        scores = np.asarray(self.outputs @ hidden, np.float64)
        if self.tree:
            return self.tree.log_probabilities(scores)
        return scores if self.biases is None else scores + self.biases

    def probabilities(self, hidden: Floats, log_noise: Doubles | float) -> Doubles:
        scores = self.scores(hidden) + log_noise
        weights: Doubles = np.exp(scores - scores.max())
        weights /= weights.sum()
        return weights

    def store(self, contents: Contents) -> None:
        store_vectors(self.vectors, contents)
        optional = {
            "inputs": self.inputs if self.shape.ngrams or self.is_summed else None,
            "padding": self.padding,
            "places": self.places,
            "biases": self.biases,
            "tree": self.tree.children if self.tree else None,
            "doc_vectors": self.documents,
        }
        contents.tensors["outputs"] = self.outputs
        contents.tensors.update({name: t for name, t in optional.items() if t is not None})

    @classmethod
    def from_contents(cls, contents: Contents, shape: Shape, is_summed: bool = False) -> "Network":
        def tensor(name: str, wanted: object, *sizes: int | None) -> Floats | None:
            return contents.tensor(name, np.float32, *sizes) if wanted else None

        vectors = restore_vectors(contents)
        n_words, size = len(vectors), shape.vector_size
        subwords = subwords_of(vectors)
        if vectors.vocabulary.counts is None or shape.ngrams != (subwords and subwords.rule):
            raise InputError(
                "its vectors lack word counts, or their subwords are not those of its options"
            )
        tree = None
        if shape.loss == "hierarchical":
            tree = Tree.checked(contents.tensor("tree", np.int32, n_words - 1, 2))
        return cls(
            shape,
            vectors,
            contents.tensor(
                "inputs" if subwords or is_summed else "vectors", np.float32, n_words, size
            ),
            contents.tensor("outputs", np.float32, n_words - bool(tree), shape.n_places * size),
            padding=tensor("padding", shape.is_padded, size),
            biases=tensor("biases", shape.loss == "softmax", n_words),
            tree=tree,
            documents=tensor("doc_vectors", "doc_vectors" in contents.tensors, None, size),
            places=tensor("places", shape.n_weighted, shape.n_weighted, size),
            is_summed=is_summed,
        )


def _mean_row(matrix: Floats) -> Floats:
    total = sum(matrix[rows].sum(axis=0, dtype=np.float64) for rows in row_runs(matrix))
    return np.asarray(total / len(matrix), np.float32)
