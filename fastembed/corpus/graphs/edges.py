"""Checked edges between numbered nodes, from columns of labels and weights."""

import reprlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from ..._native.lexicon import renumber
from ...basics.arrays import Array, Doubles, Ids, row_runs, slices
from ...basics.columns import is_missing
from ...basics.errors import InputError, InputTypeError
from ..blocks import TOKEN_BLOCK_SIZE, Block, WordBlock, blocks_of_arrays
from ..encoding import encode
from ..vocabulary import Vocabulary, key_type_of, take_keys

MAX_WEIGHT = 1e100  # so that no sum overflows

Values = Array | list[Any]


@dataclass(frozen=True)
class Edges:
    """Sources and targets are positions in `nodes`."""

    nodes: Vocabulary
    sources: Ids
    targets: Ids
    weights: Doubles | None = None

    def take(self, selection: slice | Array) -> "Edges":
        weights = None if self.weights is None else self.weights[selection]
        return Edges(self.nodes, self.sources[selection], self.targets[selection], weights)

    def reversed(self) -> "Edges":
        return replace(self, sources=self.targets, targets=self.sources)

    def describe(self, edge: int) -> str:
        source, target = (self.nodes[ends[edge]] for ends in (self.sources, self.targets))
        return f"the edge from {reprlib.repr(source)} to {reprlib.repr(target)}"


def edges_of_columns(
    columns: Sequence[Values], threads: int, more_nodes: Iterable[Any] = ()
) -> Edges:
    """Of sources, targets and perhaps weights. Nodes are numbered in the order of their labels."""
    sources, targets, *weights = columns
    labels = [_labels(values) for values in (sources, targets, [*more_nodes]) if len(values)]
    if len(set(map(type, labels))) > 1:
        raise _mixed_labels(sources[0], targets[0])
    blocks = chain.from_iterable(map(_blocks, labels))
    encoded = encode(blocks, frozenset(), threads, advance=lambda _: None)
    keys = encoded.vocabulary[:]
    if key_type_of(encoded.vocabulary) is int:
        order = np.argsort(keys)
    else:
        order = np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)
    ends, ranks = encoded.tokens, np.argsort(order).astype(np.int32)
    for span in row_runs(ends):
        renumber(ends[span], ranks)
    count = len(sources)
    edges = Edges(take_keys(encoded.vocabulary, order), ends[:count], ends[count : 2 * count])
    return with_weights(edges, weights[0]) if weights else edges


def with_weights(edges: Edges, values: Values) -> Edges:
    """An edge of weight zero is no edge."""
    try:
        weights = np.ascontiguousarray(values, np.float64) if np.isrealobj(values) else None
    except (TypeError, ValueError, OverflowError):
        weights = None
    if weights is None or weights.ndim != 1:
        weights = np.array([_number_or_nan(value) for value in values])
    for edge in np.flatnonzero(~((weights >= 0) & (weights <= MAX_WEIGHT)))[:1]:
        raise InputError(
            f"{edges.describe(edge)} has the weight {_shown(values[edge])}, but weights must be "
            f"numbers from 0 to {MAX_WEIGHT:g}, such as 0.5; to leave out a table's weights, "
            "pass only its two columns of nodes as columns="
        )
    edges = replace(edges, weights=weights)
    return edges if weights.all() else edges.take(weights > 0)


def _number_or_nan(value: Any) -> float:
    try:
        return float(value) if np.isrealobj(value) else np.nan
    except (TypeError, ValueError, OverflowError):
        return np.nan


def _labels(values: Values) -> Values:
    """An array of integers, or a list of strings."""
    if isinstance(values, np.ndarray) and values.dtype.kind in "iu":
        return values
    if isinstance(values, np.ndarray) and values.dtype.kind == "f":
        return _whole_numbers(values)
    listed = values.tolist() if isinstance(values, np.ndarray) else values
    kinds = set(map(type, listed))
    if all(issubclass(kind, str) for kind in kinds) and all(map(str.strip, listed)):
        return listed
    if all(issubclass(kind, float | np.floating) for kind in kinds):
        return _whole_numbers(np.array(listed))
    if all(map(_is_integer_type, kinds)) and -(2**63) <= min(listed) <= max(listed) < 2**63:
        return np.array(listed, np.int64)
    for edge, label in enumerate(listed):
        if not isinstance(label, np.ndarray) and is_missing(label):
            raise _missing_node(edge)
    kind = str if isinstance(listed[0], str) else int
    raise _mixed_labels(listed[0], next(x for x in listed if not _is_label(x, kind)))


def _is_integer_type(kind: type) -> bool:
    return issubclass(kind, int | np.integer) and kind is not bool


def _is_label(label: Any, kind: type) -> bool:
    if kind is str:
        return isinstance(label, str)
    return _is_integer_type(type(label)) and -(2**63) <= label < 2**63


def _whole_numbers(values: Array) -> Array:
    """An array with fractional weights holds its nodes as floats too."""
    exact = 2 ** min(np.finfo(values.dtype).nmant + 1, 63)
    for edge in np.flatnonzero(~(abs(values) < exact) | (values != values.round()))[:1]:
        if np.isnan(values[edge]):
            raise _missing_node(edge)
        raise InputError(
            f"edge {edge} has the node {values[edge]}, but a node that is a {values.dtype} must be "
            f"a whole number below {exact:,}; give the nodes as integers or strings"
        )
    return values.astype(np.int64)


def _blocks(labels: Values) -> Iterator[Block]:
    if isinstance(labels, np.ndarray):
        return blocks_of_arrays(labels, np.array([0, len(labels)]))
    spans = slices(len(labels), TOKEN_BLOCK_SIZE)
    return (WordBlock(labels[span], np.zeros(0, np.int64)) for span in spans)


def _missing_node(edge: int) -> InputError:
    return InputError(f"edge {edge}, counting from 0, lacks a node; fill it in or drop the edge")


def _mixed_labels(first: Any, other: Any) -> InputTypeError:
    found = _shown(first) if other is first else f"{_shown(first)} and {_shown(other)}"
    return InputTypeError(
        f"nodes must be all str or all 64-bit int, but there is {found}; convert them, as with str"
    )


def _shown(value: Any) -> str:
    return reprlib.repr(value.item() if isinstance(value, np.generic) else value)
