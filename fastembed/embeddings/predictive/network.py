"""All that a predictive model has learned: what it makes of a context, and how it is saved."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Doubles, Floats
from ...basics.errors import InputError
from ...corpus.vocabulary import counts_of
from ...storage import Contents
from ...vectors import Vectors
from ...vectors.vectors import restore_vectors, store_vectors, subwords_of
from .settings import Shape
from .tree import Tree


@dataclass(frozen=True, eq=False)
class Network:
    shape: Shape
    vectors: Vectors
    inputs: Floats
    """Each word's own row, which without subwords is its vector."""
    outputs: Floats
    padding: Floats | None = None
    biases: Floats | None = None
    tree: Tree | None = None
    documents: Floats | None = None

    def scores(self, hidden: Floats) -> Doubles:
        """How well each word fits the combined inputs; higher is better."""
        scores = np.asarray(self.outputs @ hidden, np.float64)
        if self.tree:
            return self.tree.log_probabilities(scores)
        return scores if self.biases is None else scores + self.biases

    def probabilities(self, hidden: Floats, ns_exponent: float) -> Doubles:
        scores = self.scores(hidden)
        if self.shape.loss == "negative":  # which learns the odds against the noise
            scores += ns_exponent * np.log(counts_of(self.vectors.vocabulary).clip(min=1))
        weights: Doubles = np.exp(scores - scores.max())
        weights /= weights.sum()
        return weights

    def store(self, contents: Contents) -> None:
        store_vectors(self.vectors, contents)
        optional = {
            "inputs": self.inputs if self.shape.ngrams else None,
            "padding": self.padding,
            "biases": self.biases,
            "tree": self.tree.children if self.tree else None,
            "doc_vectors": self.documents,
        }
        contents.tensors["outputs"] = self.outputs
        contents.tensors.update({name: t for name, t in optional.items() if t is not None})

    @classmethod
    def from_contents(cls, contents: Contents, shape: Shape) -> "Network":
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
            contents.tensor("inputs" if subwords else "vectors", np.float32, n_words, size),
            contents.tensor("outputs", np.float32, n_words - bool(tree), shape.n_places * size),
            padding=tensor("padding", shape.is_padded, size),
            biases=tensor("biases", shape.loss == "softmax", n_words),
            tree=tree,
            documents=tensor("doc_vectors", "doc_vectors" in contents.tensors, None, size),
        )
