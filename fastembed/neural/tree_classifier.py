"""An RNTN and a classifier of every node, trained together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from ..basics.arrays import Array, Floats, Longs, checksum, offsets_of, positions_of, slices
from ..basics.options import with_default
from ..corpus import Corpus
from ..corpus.tokenizers import PLAIN, TextRules
from ..models.classes import classes_among
from ..models.fitted import FittedState
from ..models.initial_vectors import opened
from ..models.locks import training_lock
from ..models.scikit_learn import follows_set_output
from ..training.documents import Documents, LocalDocuments
from .adam import Predictions
from .embedding import WordEmbedding, drop_words
from .encoders import RNTN
from .fitted import FittedNetwork
from .model import vocabulary_of
from .plan import NeuralPlan
from .sentences import Sentences, sorted_batches
from .supervised import Classifier, accuracy, class_numbers, likeliest, listed_labels
from .trees import Tree, as_trees, children_of

Trees = Any
"""A file of bracketed trees; or a collection of `Tree`, or of bracketed texts."""


@dataclass(frozen=True, eq=False)
class _Forest:
    trees: Sequence[Tree]
    leaves: Sentences

    @property
    def sizes(self) -> Longs:
        return 2 * self.leaves.lengths - 1

    def roots(self, batch: Longs) -> Longs:
        """Where they are among the batch's nodes."""
        sizes = np.array([len(self.trees[position].labels) for position in batch])
        return offsets_of(sizes)[1:] - 1


class _TreeNetwork(nn.Module):
    def __init__(self, encoder: Any, n_classes: int, word_dropout: float) -> None:
        super().__init__()
        self.encoder, self.word_dropout = encoder, word_dropout
        self.classify = nn.Linear(encoder.output_size, n_classes)

    def encode(self, forest: _Forest, batch: Longs) -> Tensor:
        starts, stops = forest.leaves.offsets[batch], forest.leaves.offsets[batch + 1]
        words = forest.leaves.ids[positions_of(starts, stops - starts)]
        ids = torch.tensor(words, dtype=torch.long, device=self.classify.weight.device)
        trees = [forest.trees[position] for position in batch]
        nodes: Tensor = self.encoder(
            drop_words(self.encoder.embedding, ids, self.word_dropout), trees
        )
        return nodes

    def forward(self, forest: _Forest, batch: Longs) -> Tensor:
        """Each node's score for each class."""
        scores: Tensor = self.classify(self.encode(forest, batch))
        return scores


class _LabelledTrees:
    def __init__(self, forest: _Forest, classes: list[Any], training: Longs, size: int) -> None:
        self._forest, self._training, self._batch_size = forest, training, size
        self._classes = [class_numbers(tree.labels, classes) for tree in forest.trees]
        self._lengths = forest.leaves.lengths
        self.n_tokens = self.tokens_in(training)

    def checksum(self) -> int:
        shapes = (children_of(tree) for tree in self._forest.trees)
        return checksum([*self._classes, *shapes, self._training])

    def batches(self, generator: np.random.Generator) -> list[Longs]:
        order = generator.permutation(self._training)
        return [order[span] for span in slices(len(order), self._batch_size)]

    def tokens_in(self, batch: Longs) -> int:
        return int(self._lengths[batch].sum())

    def loss(self, network: nn.Module, batch: Longs) -> Tensor:
        scores, classes = self._labelled(network, batch, slice(None))
        return nn.functional.cross_entropy(scores, classes, reduction="sum") / max(1, len(classes))

    def validate(self, held_out: Longs, network: nn.Module) -> Predictions:
        batches = sorted_batches(held_out, self._forest.sizes)
        return (self._labelled(network, b, self._forest.roots(b)) for b in batches)

    def _labelled(self, network: nn.Module, batch: Longs, nodes: Any) -> tuple[Tensor, Tensor]:
        scores = network(self._forest, batch)[nodes]
        numbers = np.concatenate([self._classes[position] for position in batch])[nodes]
        classes = torch.tensor(numbers, device=scores.device)
        return scores[classes >= 0], classes[classes >= 0]


@dataclass(kw_only=True, eq=False, repr=False)
class TreeClassifier(Classifier):
    """A recursive neural tensor network (RNTN) that learns to label every node of parse trees.

    Its methods take a file of bracketed trees, or a collection of `Tree` objects or of bracketed
    texts. See docs/how-to/neural.md for its use, and docs/methods/neural.md for the network.

    >>> trees = ["(0 (_ not) (1 good))", "(1 (_ not) (0 bad))"] * 50
    >>> TreeClassifier().fit(trees).predict(["(_ (_ not) (_ bad))"]).tolist()
    [1]
    """

    dropout: float = with_default(Classifier, "dropout", 0.3)

    _KIND = "tree-classifier"

    def fit(
        self, X: Trees, y: Iterable[Any] | None = None, *, validation: ArrayLike | None = None
    ) -> "TreeClassifier":
        """Trains a new classifier on the labels at all nodes, and returns the model.

        Args:
            X: The trees.
            y: A label for each tree, which replaces the one at its root.
            validation: The trees whose roots decide when to stop, as positions or a boolean mask.
                By default a random `validation_fraction` is used.
        """
        self._check_options()
        trees = _with_roots(as_trees(X), y)
        self._fit(trees, trees=trees, validation=validation)
        return self

    @follows_set_output
    def fit_transform(
        self, X: Trees, y: Iterable[Any] | None = None, *, validation: ArrayLike | None = None
    ) -> Floats:
        """Calls `fit` and then `transform` on the same trees, reading them only once."""
        trees = as_trees(X)
        with training_lock(self):
            return self.fit(trees, y, validation=validation).transform(trees)

    @follows_set_output
    def transform(self, X: Trees) -> Floats:
        """Returns the vector at each tree's root, as the rows of a matrix."""
        fitted = self._fitted()
        forest, network = self._forest(X, fitted), fitted.learned.network
        return self._rows(
            network,
            forest.sizes,
            fitted.learned.n_features,
            lambda batch, _: network.encode(forest, batch)[forest.roots(batch)],
        )

    def predict_proba(self, X: Trees) -> Floats:
        """Returns probabilities, with a row for each tree's root and a column for each label."""
        return self._probabilities(X, self._fitted())

    def predict(self, X: Trees) -> Array:
        """Returns an array with the likeliest label of each tree's root."""
        fitted = self._fitted()
        return likeliest(fitted.learned, self._probabilities(X, fitted))

    def predict_nodes(self, X: Trees) -> list[Array]:
        """Returns an array for each tree, with a label for every node in the order of `labels`."""
        fitted = self._fitted()
        forest, learned = self._forest(X, fitted), fitted.learned
        offsets = offsets_of(sizes := forest.sizes)
        scores = np.empty((offsets[-1], len(learned.layout["classes"])), np.float32)
        with self._inference(learned.network):
            for batch in sorted_batches(np.arange(len(sizes)), sizes):
                nodes = positions_of(offsets[batch], sizes[batch])
                scores[nodes] = learned.network(forest, batch).cpu().numpy()
        return np.split(likeliest(learned, scores), offsets[1:])[:-1]

    def score(self, X: Trees, y: Iterable[Any] | None = None) -> float:
        """Returns the accuracy on the roots that have a label. The arguments are as for `fit`."""
        trees = [tree for tree in _with_roots(as_trees(X), y) if tree.label is not None]
        return accuracy(self.predict(trees), [tree.label for tree in trees])

    def _probabilities(self, X: Trees, fitted: FittedState[FittedNetwork]) -> Floats:
        forest, network = self._forest(X, fitted), fitted.learned.network
        return self._rows(
            network,
            forest.sizes,
            len(fitted.learned.layout["classes"]),
            lambda batch, _: network(forest, batch)[forest.roots(batch)].softmax(1),
        )

    def _read_training(self, X: Trees) -> LocalDocuments:
        return super()._read_training(self._leaves(X, self._own_rules()))

    def _prepare(
        self, documents: Documents, trees: list[Tree], validation: ArrayLike | None
    ) -> NeuralPlan:
        """The documents are the trees' leaves."""
        classes = classes_among(chain.from_iterable(tree.labels for tree in trees))
        roots = class_numbers((tree.label for tree in trees), classes)
        training, held_out = self._split(roots, validation)
        if validation is None:  # a tree without a label at its root can only teach
            training = np.union1d(training, held_out[roots[held_out] < 0])
        held_out = held_out[roots[held_out] >= 0]

        given, leaves, rules = opened(self.vectors), documents.corpus, documents.rules
        words = self._choose_words(leaves[training], rules, given)
        others = [w for w in leaves.vocabulary if given is not None and w in given.vocabulary]
        vocabulary = vocabulary_of(words, (w for w in others if w not in rules.stop_words))
        forest = _Forest(trees, Sentences.of(leaves, vocabulary, frozenset()))
        training_set = _LabelledTrees(
            forest, classes, training, self._batch_size_for(len(training))
        )
        validate = partial(training_set.validate, held_out) if len(held_out) else None
        layout = {"classes": classes}
        return self._plan(
            documents,
            vocabulary,
            given,
            layout,
            training_set,
            validate=validate,
            patience=self.patience,
        )

    def _build(self, embedding: WordEmbedding, layout: dict[str, Any]) -> nn.Module:
        size = {"hidden_size": int(self.hidden_size)} if self.hidden_size else {}
        encoder = RNTN(embedding, **size, dropout=self.dropout)
        return _TreeNetwork(encoder, len(layout["classes"]), self.word_dropout)

    def _forest(self, X: Trees, fitted: FittedState[FittedNetwork]) -> _Forest:
        trees = as_trees(X)
        leaves = self._read_new(self._leaves(trees, fitted.rules), fitted)
        return _Forest(trees, Sentences.of(leaves, fitted.learned.vocabulary, frozenset()))

    def _leaves(self, trees: Sequence[Tree], rules: TextRules) -> Corpus:
        """A leaf cannot be split or dropped, so the tokenizer can only respell it."""
        written = sorted({word for tree in trees for word in tree.words})
        split = self._read(written, replace(rules, stop_words=frozenset()))
        respell = (rules.splitter and rules.splitter.prepare) or str
        keys = {
            w: parts[0] if len(parts) == 1 else respell(w)
            for w, parts in zip(written, split, strict=True)
        }
        return self._read([[keys[word] for word in tree.words] for tree in trees], PLAIN)


def _with_roots(trees: list[Tree], labels: Iterable[Any] | None) -> list[Tree]:
    if labels is None:
        return trees
    roots = listed_labels(labels, len(trees))
    return [replace(t, labels=(*t.labels[:-1], root)) for t, root in zip(trees, roots, strict=True)]
