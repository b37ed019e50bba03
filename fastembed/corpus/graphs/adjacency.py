"""Each node's neighbours, in order and without repeats. The order of the edges leaves no trace."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ..._native.walks import append_to_rows, count_nodes, merge_repeats
from ...basics.arrays import Doubles, Ids, Longs, offsets_of, row_runs, runs_of
from .edges import Edges

_RUN_EDGES = 2**20

_Run = tuple[Ids, Ids, Doubles | None]
"""Of some edges: the rows that they go into, their other ends, and their weights."""


@dataclass(frozen=True)
class Adjacency:
    """A matrix in CSR form. It owns its arrays."""

    offsets: Longs
    neighbours: Ids
    weights: Doubles | None


def adjacency_of(edges: Edges, is_directed: bool) -> Adjacency:
    """Weights that are all the same are dropped."""
    both_ways = not (is_directed or _would_underweight_loops(edges))
    rows = _sorted_rows(edges, both_ways)
    if rows.weights is not None and rows.weights.min() == rows.weights.max():
        return Adjacency(rows.offsets, rows.neighbours, None)
    return rows


def _would_underweight_loops(edges: Edges) -> bool:
    """If both directions are listed already, adding them doubles every weight but a loop's."""
    if edges.weights is None or not (edges.sources == edges.targets).any():
        return False
    forward, backward = (vars(_sorted_rows(e, both_ways=False)) for e in (edges, edges.reversed()))
    return all(map(np.array_equal, forward.values(), backward.values()))


def _sorted_rows(edges: Edges, both_ways: bool) -> Adjacency:
    """A radix sort with a node for a digit: first by target, and then by source."""
    in_degrees, out_degrees = np.zeros((2, len(edges.nodes)), np.int64)
    for targets, sources, _ in _by_target(edges, both_ways):
        count_nodes(targets, in_degrees)
        count_nodes(sources, out_degrees)
    is_weighted = edges.weights is not None
    incoming = _grouped(_by_target(edges, both_ways), in_degrees, is_weighted)
    return _without_repeats(_grouped(_by_neighbour(incoming), out_degrees, is_weighted))


def _by_target(edges: Edges, both_ways: bool) -> Iterator[_Run]:
    for span in row_runs(edges.sources):
        run = edges.take(span)
        yield run.targets, run.sources, run.weights
        if both_ways:
            is_loop = run.sources == run.targets
            run = run.take(~is_loop) if is_loop.any() else run
            yield run.sources, run.targets, run.weights


def _by_neighbour(rows: Adjacency) -> Iterator[_Run]:
    for run in runs_of(rows.offsets, _RUN_EDGES):
        bounds = rows.offsets[run.start : run.stop + 1]
        nodes = np.arange(run.start, run.stop, dtype=np.int32).repeat(np.diff(bounds))
        span = slice(bounds[0], bounds[-1])
        yield rows.neighbours[span], nodes, None if rows.weights is None else rows.weights[span]


def _grouped(runs: Iterable[_Run], degrees: Longs, is_weighted: bool) -> Adjacency:
    offsets = offsets_of(degrees)
    neighbours, cursors = np.empty(offsets[-1], np.int32), offsets[:-1].copy()
    weights = np.empty(offsets[-1]) if is_weighted else None
    for run in runs:
        append_to_rows(*run, cursors, neighbours, weights)
    return Adjacency(offsets, neighbours, weights)


def _without_repeats(rows: Adjacency) -> Adjacency:
    """In place."""
    offsets = np.zeros_like(rows.offsets)
    for run in runs_of(rows.offsets, _RUN_EDGES):
        bounds = slice(run.start, run.stop + 1)
        merge_repeats(rows.neighbours, rows.weights, rows.offsets[bounds], offsets[bounds])
    kept = slice(offsets[-1])
    weights = None if rows.weights is None else rows.weights[kept]
    return Adjacency(offsets, rows.neighbours[kept], weights)
