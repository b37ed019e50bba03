"""The recursive neural tensor network (Socher et al. 2013)."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ...basics.arrays import offsets_of
from ...basics.errors import InputError
from ..trees import Tree, children_of, heights_of
from .encoder import Embedding, Encoder


class RNTN(Encoder):
    """A recursive neural tensor network (Socher et al. 2013), which encodes binary parse trees.

    A leaf is `tanh(P x)`, and the parent of `c = [a; b]` is `tanh(c' V c / len(c) + W c)`. Without
    the division, each step of training would move the tensor's term the most by far.

    Args:
        embedding: The word vectors, as `Vectors`, a `WordEmbedding` or any `torch.nn.Embedding`.
        hidden_size: The length of a node's vector.
        dropout: The share of the word vectors' values that training sets to zero.

    >>> from fastembed.neural import WordEmbedding
    >>> encoder, tree = RNTN(WordEmbedding(["not", "good"])), Tree.parse("(0 (_ not) (1 good))")
    >>> ids, _ = encoder.embedding.encode([tree.words])
    >>> encoder(ids[0], [tree]).shape
    torch.Size([3, 32])
    """

    def __init__(
        self, embedding: Embedding, *, hidden_size: int = 32, dropout: float = 0.0
    ) -> None:
        super().__init__(embedding, dropout)
        self.output_size, pair_size = hidden_size, 2 * hidden_size
        self.leaf = nn.Linear(self.embedding.embedding_dim, hidden_size)
        self.linear = nn.Linear(pair_size, hidden_size)
        # One product of matrices, which is many times faster than nn.Bilinear.
        self.tensor = nn.Linear(pair_size, hidden_size * pair_size, bias=False)
        # A parent starts near the mean of its children, so that depth loses nothing.
        with torch.no_grad():
            self.tensor.weight.mul_(0.01)
            self.linear.weight.mul_(0.1).add_(torch.eye(hidden_size).repeat(1, 2), alpha=0.5)

    def forward(self, ids: Tensor, trees: Sequence[Tree]) -> Tensor:
        """Returns a row for each node, one tree after another, in the order of `Tree.labels`.

        `ids` are those of all the trees' words, end to end.
        """
        heights = np.concatenate([heights_of(tree) for tree in trees])
        starts = offsets_of(np.array([len(heights_of(tree)) for tree in trees]))
        children = np.concatenate([children_of(t) + s for t, s in zip(trees, starts, strict=False)])
        order, sizes = np.argsort(heights, kind="stable"), np.bincount(heights).tolist()
        if ids.shape != (sizes[0],):
            raise InputError(f"the trees have {sizes[0]:,} words, but ids has shape {[*ids.shape]}")
        places = np.argsort(order)
        levels = torch.split(torch.tensor(places[children[order]], device=ids.device), sizes)

        leaves = self.leaf(self.dropout(self.embedding(ids))).tanh()
        states, done = nn.functional.pad(leaves, (0, 0, 0, len(order) - len(ids))), len(ids)
        for level in levels[1:]:
            pairs = states.index_select(0, level.flatten()).view(len(level), -1)
            products = self.tensor(pairs).view(len(level), self.output_size, -1) * pairs[:, None]
            states[done : done + len(level)] = torch.tanh(products.mean(2) + self.linear(pairs))
            done += len(level)
        return states.index_select(0, torch.tensor(places, device=ids.device))
