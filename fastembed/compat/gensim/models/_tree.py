"""The tree of hierarchical softmax as gensim holds it: a `point` and a `code` for each word.

A word's points are the rows of `syn1` on its path, and the root is the last of them that is used.
A row's score is the log-odds of code 0. The engine numbers both nodes and sides the other way.
"""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any

import numpy as np

from ....basics.arrays import Array, Floats
from .keyedvectors import KeyedVectors


def children_in(wv: KeyedVectors) -> Array | None:
    """The engine's form of the tree. Words that were added later are not in it."""
    paths = list(takewhile(lambda path: np.ndim(path) == 1, wv.expandos.get("point", ())))
    if (n_words := len(paths)) < 2:
        return None
    nodes = n_words - 2 - np.concatenate(paths).astype(np.int64)
    sides = 1 - np.concatenate(list(wv.expandos["code"][:n_words])).astype(np.int64)
    following = np.roll(nodes, -1)
    following[np.cumsum(list(map(len, paths))) - 1] = ~np.arange(n_words)
    children = np.zeros((n_words - 1, 2), np.int64)
    children[nodes, sides] = following
    return children


def set_paths(wv: KeyedVectors, children: Array) -> None:
    points, codes = np.empty(len(wv), object), np.empty(len(wv), object)
    pairs, last = children.tolist(), len(children) - 1
    waiting: list[tuple[int, list[int], list[int]]] = [(0, [], [])]
    while waiting:
        node, point, code = waiting.pop()
        if node < 0:
            points[~node], codes[~node] = np.array(point, np.uint32), np.array(code, np.uint8)
        else:
            for side, child in enumerate(pairs[node]):
                waiting.append((child, [*point, last - node], [*code, 1 - side]))
    wv.expandos |= {"point": points, "code": codes}


def syn1_of(outputs: Array) -> Array:
    """The engine's rows for the inner nodes in gensim's order, which has one unused row more."""
    return np.pad(outputs[::-1], [(0, 1), (0, 0)])


def log_likelihoods(
    sentences: Iterable[Any], wv: KeyedVectors, syn1: Floats, window: int, combination: str
) -> Iterator[float]:
    """Of each sentence's known words, given "each" word of their windows, their "mean" or "sum"."""
    points, codes = wv.expandos["point"], wv.expandos["code"]
    for sentence in sentences:
        rows = [wv.key_to_index[word] for word in sentence if word in wv.key_to_index]
        inputs, total = wv.vectors[rows], 0.0
        for place, row in enumerate(rows):
            before, after = inputs[max(0, place - window) : place], inputs[place + 1 :][:window]
            context = np.concatenate([before, after])
            if combination != "each":
                divisor = max(1, len(context)) if combination == "mean" else 1
                context = context.sum(axis=0) / divisor
            scores = (context @ syn1[points[row]].T) * (1 - 2.0 * codes[row])
            total -= np.logaddexp(0, -scores).sum()
        yield total
