"""Approximate neighbours, from usearch's HNSW graph (Malkov and Yashunin 2018).

The graph holds the rows as int8, and only proposes candidates. Their scores are exact.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..basics.arrays import Array, Floats, Longs, slices
from ..basics.errors import InputError, require_extra, warn
from ..basics.lazy import lazy
from ..runtime.machine import require_memory
from ..runtime.progress import progress_bar
from ..storage import Contents
from .matrices import Matrix, quantized, take_rows, values_of, weighted_sums
from .passes import search_threads
from .search import Candidates, unit_rows

_BUILD_BREADTH = 64
_BREADTHS = (24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048)
_LINK_BYTES = 400  # for each row, while the graph is built
_RUN_ROWS, _RUN_CANDIDATES = 2**10, 2**14  # in one call, for the sake of Ctrl-C
_SAMPLE_KEYS, _SAMPLE_TOPN = 1000, 10
_ROUNDING = 1e-6


@dataclass(frozen=True, eq=False)
class Graph:
    data: Array
    """The bytes of usearch's own file."""
    breadth: int
    """How many candidates a search keeps while it walks the graph."""
    recall: float

    @classmethod
    def build(
        cls, exact: Candidates, recall: float, threads: int, progress: bool | None
    ) -> "Graph":
        """With the least breadth that reaches the recall, on a sample of the rows."""
        graph = cls(_built_index(exact.matrix, threads, progress), 0, 0.0)
        sample = np.random.default_rng(0).permutation(len(exact))[:_SAMPLE_KEYS]
        queries, own = unit_rows(exact.matrix[sample]), sample[:, None]
        _, truth = exact.nearest(queries, min(_SAMPLE_TOPN, len(exact) - 1), own)
        for breadth in _BREADTHS:
            trial = replace(graph, breadth=breadth).candidates(exact)
            _, scores = trial.nearest(queries, truth.shape[1], own)
            # By score, since of rows that tie for the last place any is right.
            if (found := float(np.mean(scores >= truth[:, -1:] - _ROUNDING))) >= recall:
                break
        else:
            warn(
                f"the index finds only {found:.1%} of the nearest keys, however widely it looks; "
                "vectors with so little structure are better searched exactly"
            )
        return cls(graph.data, breadth, found)

    def candidates(self, exact: Candidates) -> Candidates:
        return _GraphCandidates(exact.matrix, exact.scales, graph=self)

    def store(self, contents: Contents) -> None:
        contents.tensors["graph"] = self.data
        contents.values["graph"] = {"breadth": self.breadth, "recall": self.recall}

    @classmethod
    def from_contents(cls, contents: Contents) -> "Graph | None":
        if (values := contents.values.get("graph")) is None:
            return None
        data = contents.tensor("graph", np.uint8, None)
        return cls(data, min(int(values["breadth"]), _BREADTHS[-1]), float(values["recall"]))

    def __reduce__(self) -> tuple[Any, ...]:
        """For a subclass of `Vectors`, whose attributes are pickled as they are."""
        return Graph, (self.data, self.breadth, self.recall)

    def walk(self, queries: Floats, count: int, shape: tuple[int, ...]) -> tuple[Longs, Array]:
        """Up to `count` rows near each query, and which of those places are filled."""
        try:
            view = self._idle_views.pop()
        except IndexError:
            view = self._new_view(shape)
        threads = search_threads() if len(queries) > 1 else 1
        found = view.search(_bytes_of(queries), max(count, self.breadth), threads=threads)
        self._idle_views.append(view)
        if len(queries) == 1:  # whose answer has no padding
            keys, counts = np.resize(found.keys, (1, count)), np.array([len(found)])
        else:
            keys, counts = found.keys[:, :count], found.counts
        is_found = np.arange(count) < counts[:, None]
        return np.where(is_found, keys.astype(np.int64), 0), is_found

    @lazy
    def _idle_views(self) -> list[Any]:
        """A view is locked while it searches. Shared, it would stall threads and hang a fork."""
        return []

    def _new_view(self, shape: tuple[int, ...]) -> Any:
        index_class, options = _index_class(), {"expansion_search": 1, "enable_key_lookups": False}
        try:
            view = index_class.restore(self.data.data, view=True, **options)
            if (len(view), view.ndim) != shape:
                raise ValueError("it is of other vectors")
        except (RuntimeError, ValueError) as error:
            raise InputError(
                f"usearch cannot use the saved index ({error}); call approximate() to rebuild it"
            ) from error
        return view


@dataclass(frozen=True, kw_only=True)
class _GraphCandidates(Candidates):
    graph: Graph

    def shortlists(self, queries: Floats, size: int) -> tuple[Longs, Floats]:
        count = 2 * size  # since int8 puts close rivals in the wrong order
        if queries.ndim > 2 or not len(queries) or not 0 < count < len(self) // 4:
            return super().shortlists(queries, size)
        runs = slices(len(queries), _RUN_CANDIDATES // max(count, self.graph.breadth))
        rows, scores = zip(*(self._scored(queries[run], count) for run in runs), strict=True)
        return np.concatenate(rows), np.concatenate(scores)

    def _scored(self, queries: Floats, count: int) -> tuple[Longs, Floats]:
        rows, is_found = self.graph.walk(queries, count, self.matrix.shape)
        vectors = weighted_sums(values_of(self.matrix), rows.ravel()).reshape(*rows.shape, -1)
        scores = (vectors @ queries[:, :, None])[:, :, 0] * self.scales[rows]
        return rows, np.where(is_found, scores, np.float32(-np.inf))


def _built_index(matrix: Matrix, threads: int, progress: bool | None) -> Array:
    n_rows, width = matrix.shape
    index = _index_class()(ndim=width, metric="cos", dtype="i8", expansion_add=_BUILD_BREADTH)
    require_memory(2 * n_rows * (width + _LINK_BYTES), "the index", "index a subset of the keys")
    with progress_bar(progress, "indexing", n_rows, unit="keys") as bar:
        for run in slices(n_rows, _RUN_ROWS * threads):
            rows = np.arange(run.start, run.stop)
            index.add(rows, _bytes_of(take_rows(matrix, run)), threads=threads)
            bar.advance(len(rows))
    return np.frombuffer(index.save(), np.uint8)


def _bytes_of(matrix: Matrix) -> Array:
    return values_of(quantized(matrix, "int8"))


def _index_class() -> Any:
    require_extra("ann", "usearch")
    from usearch.index import Index

    return Index
