"""Random walks on a graph, as a corpus."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._native.lexicon import renumber
from ..._native.walks import Walker, count_nodes
from ...basics.arrays import Ids, Longs, offsets_of, row_runs, runs_of, slices
from ...basics.docstrings import with_options
from ...basics.errors import InputError
from ...basics.options import SEED, SWITCH, integer, real
from ...files.reading import Decoding
from ...runtime.machine import require_memory, usable_cpus
from ...runtime.progress import Bar, progress_bar
from ...runtime.random import random_stream
from ...runtime.threads import Task, Workers
from ..corpus import Corpus, corpus_of
from ..encoding import Encoded, rank_by_count
from ..options import RunOptions
from ..origin import Origin
from ..readers.options import FileOptions, Name
from ..reading import check_settings
from ..tokenizers import PLAIN
from ..vocabulary import take_keys
from .adjacency import adjacency_of
from .columns import COLUMNS
from .edges import Edges
from .sources import is_directed, read_edges

_BIAS = real(1e-30, 1e30)
_ORDER_STREAM, _STEP_STREAM = 0, 1
_BATCH_TOKENS = 2**17
_FEWEST_BATCH_WALKS = 32  # whose cache misses can overlap
_BATCH_EDGES = 2**17


@with_options(FileOptions, RunOptions)
def random_walks(
    graph: Any,
    length: int = 40,
    walks: int = 10,
    p: float = 1,
    q: float = 1,
    *,
    directed: bool | None = None,
    columns: Sequence[Name] | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    seed: int = 0,
    threads: int | None = None,
    progress: bool | None = None,
) -> Corpus:
    """Makes a corpus of random walks on a graph, from which `Word2Vec` learns node vectors.

    This is DeepWalk, or node2vec if `p` or `q` is not 1. See docs/how-to/graphs.md.

    Args:
        graph: A list, array, data frame or text file of edges, each a source, a target and perhaps
            a weight. It may also be a square SciPy sparse matrix or a NetworkX graph. The nodes
            are either all `str` or all 64-bit `int`.
        length: The number of nodes in a walk, counting its start. A walk ends early at a node that
            no edge leaves.
        walks: How many walks start at each node.
        p: node2vec's return parameter. The weight of the edge back to the previous node is divided
            by it, so above 1 a walk turns back less often. It may be from 1e-30 to 1e30.
        q: node2vec's in-out parameter, with the same range. The weight of an edge to a node that
            is not a neighbour of the previous node is divided by it. Above 1, walks stay close to
            their start, and below 1 they move away.
        directed: Whether an edge leads only from its source to its target. By default it does in a
            matrix and in a directed NetworkX graph, and otherwise it leads both ways.
        columns: The names or positions of the columns with the source, the target and perhaps the
            weight. Give only two to ignore the weights. By default, they are found by their names
            or their order.
        seed: The same graph, options and seed give the same walks, whatever the number of threads
            and the order of the edges.

    Returns:
        A `Corpus` with a document for each walk, whose tokens are the nodes.

    >>> corpus = random_walks([("tea", "milk"), ("milk", "cow")], walks=1, directed=True)
    >>> sorted(corpus)
    [['cow'], ['milk', 'cow'], ['tea', 'milk', 'cow']]
    """
    integer(1).check("length", length)
    integer(1).check("walks", walks)
    _BIAS.check("p", p)
    _BIAS.check("q", q)
    SWITCH.or_none().check("directed", directed)
    COLUMNS.check("columns", columns)
    SEED.check("seed", seed)
    check_settings(threads, progress)
    length, threads = int(length), int(threads or usable_cpus())

    edges = read_edges(graph, columns, Decoding(encoding, errors), threads)
    if not len(edges.sources):
        raise InputError("the graph has no edges, or only edges of weight 0")
    nodes, n_walks = edges.nodes, len(edges.nodes) * int(walks)
    threads = min(threads, -(-n_walks // _walks_per_batch(length)))
    one_way = is_directed(graph, directed)
    _require_memory(edges, one_way, n_walks, length, threads)
    rows = adjacency_of(edges, one_way)
    del edges
    streams = random_stream(seed, _ORDER_STREAM), random_stream(seed, _STEP_STREAM)
    walker = Walker(rows.offsets, rows.neighbours, rows.weights, length, p, q, *streams)

    with (
        progress_bar(progress, "walking", n_walks * length, delay=1) as bar,
        Workers(threads) as workers,
    ):
        batches = runs_of(rows.offsets, _BATCH_EDGES)
        workers.each(lambda batch: walker.index_rows(batch.start, batch.stop), batches)
        output = _Output(n_walks, length)
        counts = output.fill(walker, len(nodes), workers, threads, bar)
        tokens, offsets = output.finish()
        order, ranks = rank_by_count(counts)
        workers.each(lambda span: renumber(tokens[span], ranks), row_runs(tokens))
    encoded = Encoded(tokens, offsets, take_keys(nodes, order, counts[order]))
    return corpus_of(encoded, Origin("tokens", PLAIN))


def _walks_per_batch(length: int) -> int:
    return max(_BATCH_TOKENS // length, _FEWEST_BATCH_WALKS)


def _require_memory(edges: Edges, one_way: bool, n_walks: int, length: int, threads: int) -> None:
    """The graph's part is an upper bound, for sorting it and for walking on it."""
    n_nodes, n_edges = len(edges.nodes), len(edges.sources) * (1 if one_way else 2)
    graph = n_nodes * (96 + 8 * threads) + n_edges * (16 if edges.weights is None else 40)
    require_memory(
        graph + n_walks * (4 * length + 16),
        f"{n_walks:,} walks of {length:,} nodes on {len(edges.sources):,} edges",
        "lower walks or length, or make the walks in parts with a seed for each",
    )


class _Output:
    """Each batch of walks has room for full lengths, so threads need not wait for one another."""

    def __init__(self, n_walks: int, length: int) -> None:
        self._length = length
        self._batches = list(slices(n_walks, _walks_per_batch(length)))
        self._tokens = np.empty(n_walks * length, np.int32)
        self._lengths = np.empty(n_walks, np.int64)

    def fill(self, walker: Walker, n_nodes: int, workers: Workers, threads: int, bar: Bar) -> Longs:
        """Gives how often each node was visited."""
        batches = iter(self._batches)

        def walk(counts: Longs) -> Task:
            for batch in batches:
                room = self._tokens[batch.start * self._length : batch.stop * self._length]
                n_tokens = walker.walk(batch.start, room, self._lengths[batch])
                count_nodes(room[:n_tokens], counts)
                yield len(room)

        counts = np.zeros((threads, n_nodes), np.int64)
        try:
            workers.run(map(walk, counts), bar.advance)
        finally:
            walker.cancel()  # or Ctrl-C would wait for long walks
        return np.asarray(counts.sum(axis=0))

    def finish(self) -> tuple[Ids, Longs]:
        """The tokens and offsets, without the gaps that dead ends have left."""
        tokens, offsets = self._tokens, offsets_of(self._lengths)
        if offsets[-1] < len(tokens):
            for batch in self._batches:
                start, stop = offsets[batch.start], offsets[batch.stop]
                tokens[start:stop] = tokens[batch.start * self._length :][: stop - start]
            tokens.resize(offsets[-1], refcheck=False)
        return tokens, offsets
