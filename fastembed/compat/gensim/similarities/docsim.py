"""Indexes that compare a query with every document of a corpus."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ....basics.arrays import Array, slices
from ....basics.errors import InputError
from ....basics.options import one_of
from .._bags import as_arrays, as_corpus, as_matrix, in_chunks, repeatable
from .._distances import as_dense
from .._files import FilePath
from .._saving import SaveLoad
from ..matutils import any2sparse, full2sparse_clipped, ismatrix, scipy2scipy_clipped, unitvec
from ..utils import get_max_id

__all__ = ["MatrixSimilarity", "Similarity", "SparseMatrixSimilarity", "WmdSimilarity"]

_CHUNK = 4096  # documents that are held as Python's pairs at a time


class _Index(SaveLoad):
    """`index[query]` gives a score for each document, or with `num_best` the best as pairs.

    A query is a bag or an array. A corpus or a matrix of them gives a result for each.
    """

    index: Any
    """A row for each document."""
    num_best: int | None
    chunksize: int
    normalize: bool | str
    maintain_sparsity = False

    def __len__(self) -> int:
        return int(self.index.shape[0])

    def __getitem__(self, query: Any) -> Any:
        return self._best(self._scores(query, self._norm()))

    def __iter__(self) -> Iterator[Any]:
        """The result for each of its own documents."""
        for rows in slices(len(self), self.chunksize):
            yield from self._best(self._products(self.index[rows]))

    def get_similarities(self, query: Any) -> Any:
        """All scores, for the query as it is."""
        return self._scores(query, None)

    def _norm(self) -> str | None:
        return "l2" if self.normalize is True else self.normalize or None

    def _scores(self, query: Any, norm: str | None) -> Any:
        width = self.index.shape[1]
        if ismatrix(query):
            is_many, rows = isinstance(self.index, np.ndarray) or query.shape[0] != 1, query
        elif isinstance(query, np.ndarray):
            is_many, rows = False, (unitvec(query, norm) if norm else query)[None]
        else:
            is_many, query = as_corpus(query)
            if is_many or self.maintain_sparsity:
                rows = _rows_of(query if is_many else [query], width, norm, self.index.dtype)
            else:  # a sparse matrix takes longer to make than a small index to search
                values, ids, _ = as_arrays([query], width)
                rows = np.bincount(ids, unitvec(values, norm) if norm else values, width)[None]
        if rows.shape[1] != width:
            raise InputError(f"the query has {rows.shape[1]:,} features, and the index {width:,}")
        if isinstance(rows, np.ndarray) or isinstance(self.index, np.ndarray):
            rows = rows.astype(self.index.dtype, copy=False)
        scores = self._products(rows)
        return scores if is_many else as_dense(scores)[0]

    def _products(self, queries: Any) -> Any:
        if isinstance(self.index, np.ndarray):
            return as_dense(queries) @ self.index.T
        if queries.shape[0] == 1 and not self.maintain_sparsity:  # far quicker than a sparse one
            return (self.index @ as_dense(queries)[0])[None]
        scores = (self.index @ queries.T).T
        return scores if self.maintain_sparsity else as_dense(scores)

    def _best(self, scores: Any) -> Any:
        if self.num_best is None:
            return scores
        if scores.ndim == 1:
            return full2sparse_clipped(scores, self.num_best)
        if isinstance(scores, np.ndarray):
            return [full2sparse_clipped(row, self.num_best) for row in scores]
        return scipy2scipy_clipped(scores, self.num_best)


class MatrixSimilarity(_Index):
    """An index that gives a query's cosine with each document, for dense vectors such as LSI's.

    `index[query]` gives all scores, or with `num_best` the best as (position, score).
    """

    def __init__(
        self,
        corpus: Any,
        num_best: int | None = None,
        dtype: DTypeLike = np.float32,
        num_features: int | None = None,
        chunksize: int = 256,
        corpus_len: int | None = None,
    ) -> None:
        if num_features is None:
            corpus = repeatable(corpus)
            num_features = get_max_id(any2sparse(document, -1) for document in corpus) + 1
        if num_features <= 0:
            raise InputError("the corpus has no features; pass num_features")
        self.num_features, self.num_best = num_features, num_best
        self.normalize, self.chunksize = True, chunksize
        blocks = _blocks_of(corpus, num_features, "l2", dtype)
        self.index = np.concatenate([block.toarray() for block in blocks])
        if corpus_len not in (None, len(self)):
            raise InputError(f"corpus_len is {corpus_len}, but there are {len(self):,} documents")

    def __str__(self) -> str:
        return f"MatrixSimilarity<{len(self)} docs, {self.num_features} features>"


class SparseMatrixSimilarity(_Index):
    """An index that gives a query's cosine with each document, for sparse vectors such as tf-idf.

    It is queried as `MatrixSimilarity` is. `num_docs` and `num_nnz` are only hints.
    """

    def __init__(
        self,
        corpus: Any,
        num_features: int | None = None,
        num_terms: int | None = None,
        num_docs: int | None = None,
        num_nnz: int | None = None,
        num_best: int | None = None,
        chunksize: int = 500,
        dtype: DTypeLike = np.float32,
        maintain_sparsity: bool = False,
        normalize_queries: bool = True,
        normalize_documents: bool = True,
    ) -> None:
        if not (width := num_features or num_terms or getattr(corpus, "num_terms", None)):
            raise InputError("pass num_features, such as len(dictionary)")
        self.num_best, self.chunksize = num_best, chunksize
        self.normalize, self.maintain_sparsity = normalize_queries, maintain_sparsity
        self.index = _rows_of(corpus, width, "l2" if normalize_documents else None, dtype)


class Similarity(_Index):
    """An index of documents by cosine, to which more can be added.

    It is queried as `MatrixSimilarity` is. It stays in memory, so it writes no shards.
    """

    def __init__(
        self,
        output_prefix: FilePath | None,
        corpus: Any,
        num_features: int,
        num_best: int | None = None,
        chunksize: int = 256,
        shardsize: int = 32768,
        norm: str = "l2",
    ) -> None:
        one_of("l1", "l2", "unique").check("norm", norm)
        self.output_prefix, self.num_features, self.num_best = output_prefix, num_features, num_best
        self.chunksize, self.shardsize, self.norm = int(chunksize), shardsize, norm
        self._blocks = [_rows_of(corpus, num_features, norm, np.float32)]

    def __str__(self) -> str:
        return f"Similarity<{len(self)} docs, {self.num_features} features>"

    @property
    def index(self) -> Any:
        """Joined only when it is needed, so that documents can be added one by one."""
        self._blocks = [_joined(self._blocks)]
        return self._blocks[0]

    def add_documents(self, corpus: Any) -> None:
        self._blocks.append(_rows_of(corpus, self.num_features, self.norm, np.float32))

    def vector_by_id(self, docpos: int) -> Any:
        """A sparse row."""
        if not 0 <= docpos < len(self):
            raise InputError(f"there is no document {docpos} among {len(self):,}")
        return self.index[docpos]

    def similarity_by_id(self, docpos: int) -> Any:
        return self[self.vector_by_id(docpos)]

    def iter_chunks(self, chunksize: int | None = None) -> Iterator[Any]:
        return (self.index[rows] for rows in slices(len(self), chunksize or self.chunksize))

    def save(self, fname: Any = None, *args: Any, **kwargs: Any) -> None:  # type: ignore[override]
        """By default to `output_prefix`."""
        if (target := self.output_prefix if fname is None else fname) is None:
            raise InputError("an index with no output_prefix needs a name to be saved under")
        super().save(target, *args, **kwargs)

    def close_shard(self) -> None:
        """Nothing waits to be written."""

    check_moved = destroy = close_shard

    def _norm(self) -> str:
        return self.norm


class WmdSimilarity(_Index):
    """An index of lists of words, which scores each as 1 / (1 + Word Mover's Distance)."""

    def __init__(
        self, corpus: Any, kv_model: Any, num_best: int | None = None, chunksize: int = 256
    ) -> None:
        self.corpus, self.wv = list(corpus), kv_model
        self.num_best, self.chunksize, self.normalize = num_best, chunksize, False
        self.index = np.arange(len(self.corpus))

    def __iter__(self) -> Iterator[Any]:
        return (self[document] for document in self.corpus)

    def _scores(self, query: Any, norm: str | None) -> Array:
        query = list(query)
        if query and not isinstance(query[0], str):
            return np.array([self._scores(words, norm) for words in query])
        return np.array([1 / (1 + self.wv.wmdistance(words, query)) for words in self.corpus])


def _rows_of(corpus: Any, width: int, norm: str | None, dtype: DTypeLike) -> Any:
    return _joined(list(_blocks_of(corpus, width, norm, dtype)))


def _joined(blocks: list[Any]) -> Any:
    from scipy.sparse import vstack

    return vstack(blocks, "csr") if len(blocks) > 1 else blocks[0]


def _blocks_of(corpus: Any, width: int, norm: str | None, dtype: DTypeLike) -> Iterator[Any]:
    """At least one. As in gensim, only bags are normalized, and not arrays or sparse rows."""

    def bag_of(document: Any) -> Any:
        if isinstance(document, np.ndarray) or ismatrix(document):
            return any2sparse(document)
        return unitvec(document, norm) if norm else document

    chunks = in_chunks(map(bag_of, () if corpus is None else corpus), _CHUNK)
    return (as_matrix(bags, width).astype(dtype) for bags in chain([next(chunks, [])], chunks))
