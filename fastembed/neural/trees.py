"""Binary parse trees with a label at each node, in the Sentiment Treebank's brackets."""

import os
import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..basics.arrays import Longs
from ..basics.errors import InputError, InputTypeError
from ..basics.options import LOCATION
from ..files.reading import Decoding, Location

# Only ASCII spaces separate, since the treebank has no-break spaces within words.
_PART = re.compile(r"[()]|[^()\s]+", re.ASCII)
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")


@dataclass(frozen=True, eq=False)
class Tree:
    """A binary parse tree with a label at each node. `Tree.parse` and `read_trees` make them.

    Attributes:
        words: The words at the leaves, from left to right.
        labels: The nodes' labels, in the order in which their brackets close, so the root's is
            last. A label that is written as an integer is an `int`, and `_` is None, or no label.

    >>> tree = Tree.parse("(1 (2 not) (3 good))")
    >>> tree.words, tree.labels, tree.label
    (('not', 'good'), (2, 3, 1), 1)
    """

    words: tuple[str, ...]
    labels: tuple[Any, ...]
    _children: Longs = field(repr=False)
    _heights: Longs = field(repr=False)

    @property
    def label(self) -> Any:
        """The label of the root."""
        return self.labels[-1]

    @staticmethod
    def parse(text: str) -> "Tree":
        """Reads one tree from bracketed text. A node is `(label word)` or `(label tree tree)`."""
        if not isinstance(text, str):
            raise InputTypeError(f"a tree is bracketed text or a Tree, not {reprlib.repr(text)}")
        trees = list(_parse([text]))
        if len(trees) != 1:
            raise InputError(f"expected one tree, but {reprlib.repr(text)} has {len(trees)}")
        return trees[0]

    def relabel(self, labels: Mapping[Any, Any]) -> "Tree":
        """Returns the tree with its labels mapped. A label that the mapping lacks becomes None."""
        return replace(self, labels=tuple(map(labels.get, self.labels)))


def read_trees(path: Location, *, encoding: str = "utf-8", errors: str = "strict") -> list[Tree]:
    """Returns all the bracketed trees in a file, such as one of the Sentiment Treebank's.

    Args:
        path: The file, which may be compressed. A tree may span several lines.
        encoding: The file's text encoding.
        errors: What to do with bytes that cannot be decoded, as for Python's `open`.
    """
    LOCATION.check("path", path)
    return list(_parse(Decoding(encoding, errors).lines(path), f"{path}, "))


def as_trees(source: Any) -> list[Tree]:
    """From a file, or from trees and bracketed texts."""
    if isinstance(source, Tree) or (isinstance(source, str) and source.lstrip().startswith("(")):
        raise InputTypeError("this is one tree; put it in a list")
    if isinstance(source, str | os.PathLike):
        return read_trees(source)
    if not isinstance(source, Iterable):
        raise InputTypeError(f"cannot read trees from {type(source).__name__}")
    trees = []
    for position, item in enumerate(source):
        try:
            trees.append(item if isinstance(item, Tree) else Tree.parse(item))
        except (InputError, InputTypeError) as error:
            raise type(error)(f"tree {position}: {error}") from None
    return trees


class _Builder:
    """One tree so far. Open brackets lie on a list, so depth meets no recursion limit."""

    def __init__(self) -> None:
        self.open: list[list[str | int]] = []
        """The texts and the numbers of the nodes within each."""
        self._words: list[str] = []
        self._labels: list[Any] = []
        self._children: list[tuple[int, int]] = []
        self._heights: list[int] = []

    def close(self) -> None:
        match self.open.pop():
            case [str(label), str(word)]:
                self._words.append(word)
                self._add(label, (0, 0), 0)
            case [str(label), int(left), int(right)]:
                self._add(label, (left, right), 1 + max(self._heights[left], self._heights[right]))
            case parts:
                found = " ".join(part if isinstance(part, str) else "(…)" for part in parts[:6])
                raise InputError(f"a node is (label word) or (label tree tree), not ({found})")

    def _add(self, label: str, children: tuple[int, int], height: int) -> None:
        if self.open:
            self.open[-1].append(len(self._labels))
        plain = None if label == "_" else label
        self._labels.append(int(label) if _INTEGER.fullmatch(label) else plain)
        self._children.append(children)
        self._heights.append(height)

    def tree(self) -> Tree:
        shape = np.array(self._children, np.int64), np.array(self._heights, np.int64)
        return Tree(tuple(self._words), tuple(self._labels), *shape)


def _parse(lines: Iterable[str], place: str = "") -> Iterator[Tree]:
    builder, first_line = _Builder(), 1

    def malformed(reason: object) -> InputError:
        return InputError(f"{place}line {first_line}: {reason}" if place else str(reason))

    for number, line in enumerate(lines, start=1):
        for part in _PART.findall(line):
            if not builder.open:
                first_line = number
            if part == "(":
                builder.open.append([])
            elif not builder.open:
                raise malformed(f"{reprlib.repr(part)} stands outside any tree")
            elif part != ")":
                builder.open[-1].append(part)
            else:
                try:
                    builder.close()
                except InputError as error:
                    raise malformed(error) from None
                if not builder.open:
                    yield builder.tree()
                    builder = _Builder()
    if builder.open:
        raise malformed("a bracket of this tree is never closed")


# What the networks need of a tree. As attributes these would be public.


def children_of(tree: Tree) -> Longs:
    return tree._children


def heights_of(tree: Tree) -> Longs:
    return tree._heights
