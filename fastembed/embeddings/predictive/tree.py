"""The binary tree of hierarchical softmax. Its leaves are words, and each inner node has a row."""

import operator
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Doubles, Ids, Longs, assign, offsets_of, runs_of, slices
from ...basics.errors import InputError
from ...basics.lazy import lazy
from ...basics.sparse import spread

_MAX_DEPTH = 1024


@dataclass(frozen=True, eq=False)
class Tree:
    children: Ids
    """Two for each inner node: a node's number, or ~word. Node 0 is the root.

    A branch is known by its place in the flattened array, which is twice its node plus its side.
    """

    @classmethod
    def of(cls, counts: Longs) -> "Tree":
        """Huffman's, with the nodes in order of falling weight."""
        return cls._merged(counts, np.argsort(counts, kind="stable"), operator.le)

    @classmethod
    def of_fasttext(cls, counts: Longs) -> "Tree":
        """The tree that fastText builds from falling counts. It settles ties the other way."""
        return cls._merged(counts, np.arange(len(counts))[::-1], operator.lt)

    @classmethod
    def _merged(
        cls, counts: Longs, order: Longs, goes_before: Callable[[int, int], bool]
    ) -> "Tree":
        """`order` has the lightest word first. `goes_before` weighs a word against a node."""
        leaves: deque[tuple[int, int]] = deque()
        for run in slices(len(order), 2**16):
            leaves.extend(zip(counts[order[run]].tolist(), (~order[run]).tolist(), strict=True))
        nodes: deque[tuple[int, int]] = deque()  # made in order of weight, so sorted as well

        def lightest() -> tuple[int, int]:
            is_leaf = not nodes or (leaves and goes_before(leaves[0][0], nodes[0][0]))
            return leaves.popleft() if is_leaf else nodes.popleft()

        children = np.empty((len(counts) - 1, 2), np.int32)
        for node in reversed(range(len(counts) - 1)):
            (first_weight, first), (second_weight, second) = lightest(), lightest()
            nodes.append((first_weight + second_weight, node))
            children[node] = first, second
        return cls(children)

    @classmethod
    def checked(cls, children: Ids) -> "Tree":
        n_words = len(children) + 1
        expected = np.concatenate([np.arange(-n_words, 0), np.arange(1, n_words - 1)])
        if not np.array_equal(np.sort(children, axis=None), expected):
            raise InputError("its tree must hold each word and each node exactly once")
        return cls(children)

    def grown(self, counts: Longs) -> "Tree":
        """With further words, whose own tree forks off a branch of about their weight.

        So every node keeps the choice that it has learned to make.
        """
        n_nodes, n_words = len(self.children), len(self.children) + 1
        if len(counts) == n_words:
            return self
        branches, offsets = self.paths
        lengths = np.diff(offsets)
        weights = spread(counts[:n_words], branches, offsets, self.children.size)
        depths = np.empty(len(weights))
        for run in runs_of(offsets, 2**21):
            places = np.arange(offsets[run.start], offsets[run.stop])
            depths[branches[places]] = places - np.repeat(offsets[run], lengths[run])
        light = weights <= 2 * max(counts[n_words:].sum(), weights.min())
        branch = np.argmin(np.where(light, depths, np.inf))

        added = Tree.of(counts[n_words:]).children
        added = np.where(added < 0, added - n_words, added + n_nodes + 1)
        fork = np.array([self.children.flat[branch], n_nodes + 1 if len(added) else ~n_words])
        children = np.vstack([self.children, fork, added]).astype(np.int32)
        children.flat[branch] = n_nodes
        return Tree(children)

    @lazy
    def paths(self) -> tuple[Ids, Longs]:
        """Each word's branches from the root, and the offsets that cut them by word."""
        n_words = len(self.children) + 1
        into = np.empty(2 * n_words - 1, np.int32)  # by node, and from the end by ~word
        into[self.children.ravel()] = np.arange(self.children.size)
        words, branches = np.arange(n_words), into[~np.arange(n_words)]
        levels: list[tuple[Longs, Ids]] = []
        lengths = np.zeros(n_words, np.int64)
        while len(words):
            if len(levels) == _MAX_DEPTH:
                raise InputError(f"the tree has a path of more than {_MAX_DEPTH} branches")
            levels.append((words, branches))
            lengths[words] += 1
            below_root = branches >> 1 > 0
            words, branches = words[below_root], into[branches[below_root] >> 1]
        offsets = offsets_of(lengths)
        paths = np.empty(offsets[-1], np.int32)
        assign(paths, 0)  # or the first level would wait for all its pages
        for height, (words, branches) in enumerate(levels, start=1):
            paths[offsets[words + 1] - height] = branches
        return paths, offsets

    def log_probabilities(self, scores: Doubles) -> Doubles:
        """Of each word, given each node's log-odds for its second branch."""
        by_branch = -np.logaddexp(0, np.outer(scores, [1, -1])).ravel()
        branches, offsets = self.paths
        return np.add.reduceat(by_branch[branches], offsets[:-1])
