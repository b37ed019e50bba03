"""The edges of each kind of graph that a user may have."""

import os
import reprlib
from collections.abc import Iterable, Mapping, Sequence, Set
from operator import itemgetter
from typing import Any

import numpy as np

from ...basics.errors import InputError, InputTypeError, warn
from ...basics.sparse import is_sparse, require_well_formed
from ...files.reading import Decoding
from ...runtime.machine import require_memory
from ..metadata import header_of
from ..readers.options import Name
from ..vocabulary import packed_vocabulary
from .columns import edge_columns
from .edge_files import read_edge_file
from .edges import Edges, Values, edges_of_columns, with_weights

_KINDS = "a SciPy sparse matrix, a list, array, table or file of edges, or a NetworkX graph"


def read_edges(
    graph: Any, columns: Sequence[Name] | None, decoding: Decoding, threads: int
) -> Edges:
    if is_sparse(graph) or _is_networkx(graph):
        if columns is not None:
            raise InputError("columns= is for a list, table or file of edges; leave it out")
        return _of_matrix(graph) if is_sparse(graph) else _of_networkx(graph, threads)
    if isinstance(graph, str | os.PathLike):
        return read_edge_file(graph, columns, decoding, threads)
    if hasattr(type(graph), "columns"):
        return edges_of_columns(_of_frame(graph, columns), threads)
    if hasattr(graph, "__array__"):
        return edges_of_columns(_of_array(graph, columns), threads)
    # NetworkX's views of edges are mappings, but also sets.
    is_dict = isinstance(graph, Mapping) and not isinstance(graph, Set)
    if is_dict or isinstance(graph, bytes) or not isinstance(graph, Iterable):
        raise InputTypeError(f"graph must be {_KINDS}, not {reprlib.repr(graph)}")
    return edges_of_columns(_of_rows(list(graph), columns), threads)


def is_directed(graph: Any, wanted: bool | None) -> bool:
    if _is_networkx(graph):  # an undirected one lists each edge in an arbitrary direction
        return bool(graph.is_directed() and (wanted is None or wanted))
    return is_sparse(graph) if wanted is None else bool(wanted)


def _is_networkx(graph: Any) -> bool:
    return all(hasattr(type(graph), name) for name in ("is_directed", "is_multigraph", "edges"))


def _of_networkx(graph: Any, threads: int) -> Edges:
    rows = list(graph.edges(data="weight", default=1))
    return edges_of_columns(_of_rows(rows, None), threads, more_nodes=graph)


def _of_matrix(matrix: Any) -> Edges:
    n_nodes = matrix.shape[0]
    if matrix.shape != (n_nodes, n_nodes):
        raise InputError(
            f"an adjacency matrix must be square, not of shape {matrix.shape}; if its rows and "
            "columns are different nodes, pass scipy.sparse.bmat([[None, m], [m.T, None]])"
        )
    if n_nodes >= 2**31:
        raise InputError(f"a graph can have at most 2,147,483,647 nodes, not {n_nodes:,}")
    require_memory(64 * n_nodes, f"{n_nodes:,} nodes", "for sparse ids, pass a list of edges")
    require_well_formed(matrix)
    try:
        entries = matrix.tocoo(copy=False)
        # The constructor checks the bounds, which may have been changed since it last ran.
        entries = type(entries)((entries.data, (entries.row, entries.col)), entries.shape)
    except ValueError as error:
        raise InputError(f"the sparse matrix is malformed: {error}") from None
    sources, targets = (np.ascontiguousarray(ends, np.int32) for ends in (entries.row, entries.col))
    nodes = packed_vocabulary(np.arange(n_nodes), None)
    return with_weights(Edges(nodes, sources, targets), entries.data)


def _of_frame(frame: Any, columns: Sequence[Name] | None) -> list[Values]:
    frame = frame.collect() if hasattr(type(frame), "collect") else frame
    header = header_of(frame)
    places = edge_columns("the table", header, columns)
    if hasattr(type(frame), "iloc"):
        return [np.asarray(frame.iloc[:, place]) for place in places]
    return [np.asarray(frame[header[place]]) for place in places]


def _of_array(graph: Any, columns: Sequence[Name] | None) -> list[Values]:
    if np.ma.is_masked(graph):
        raise InputError("the array of edges has masked entries; fill them in or drop their rows")
    array = np.asarray(graph)
    if array.ndim == 1:  # of records or tuples
        return _of_rows(array.tolist(), columns)
    if array.ndim != 2:
        raise InputTypeError(f"an array of edges must be 2-D, not of shape {array.shape}")
    n_rows, width = array.shape
    if columns is None and n_rows == width and array.dtype.kind in "biuf":
        raise InputError(
            f"an array of shape {array.shape} may be an adjacency matrix or a list of edges; pass "
            "scipy.sparse.csr_array(graph) for a matrix, or columns=(0, 1) or (0, 1, 2) for edges"
        )
    if columns is None and n_rows in (2, 3) and width > 3:
        raise InputError(
            f"an array must have a row for each edge, not the shape {array.shape}; pass graph.T, "
            "or choose among its columns with columns="
        )
    return [array[:, place] for place in edge_columns("the array", range(width), columns)]


def _of_rows(rows: list[Any], columns: Sequence[Name] | None) -> list[Values]:
    if not rows:
        return [[], []]
    are_rows = all(issubclass(kind, tuple | list | np.ndarray) for kind in set(map(type, rows)))
    if not are_rows or len(set(map(len, rows))) > 1:
        edge = next(
            position
            for position, row in enumerate(rows)
            if not isinstance(row, tuple | list | np.ndarray) or len(row) != len(rows[0])
        )
        raise InputTypeError(
            f"edge {edge} is {reprlib.repr(rows[edge])}, but edges must be all pairs of nodes, or "
            "all triples with a weight"
        )
    if columns is None and _looks_like_matrix(rows):
        warn(
            "the list is read as edges, but it looks like an adjacency matrix; pass "
            "scipy.sparse.csr_array(graph) for a matrix, or columns=(0, 1) or (0, 1, 2) for edges"
        )
    places = edge_columns("the list", range(len(rows[0])), columns)
    return [list(map(itemgetter(place), rows)) for place in places]


def _looks_like_matrix(rows: list[Any]) -> bool:
    """Square, with zeros down its diagonal. Larger ones are too wide to pass as edges."""
    is_square = len(rows) == len(rows[0]) <= 3
    return is_square and all(
        type(row[i]) in (int, float) and not row[i] for i, row in enumerate(rows)
    )
