"""Conversions between bags of words, arrays and sparse matrices, and distances between them.

A bag is a list of pairs of an id and a weight. SciPy is imported only where it is needed.
"""

import math
from array import array
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ...basics.arrays import Array, Floats
from ...basics.errors import InputError
from ...basics.options import one_of
from ...basics.sparse import is_sparse
from ._bags import bag_of
from ._distances import (
    hellinger,
    isbow,
    jaccard,
    jaccard_distance,
    jensen_shannon,
    kullback_leibler,
)
from ._unsupported import lacking

__all__ = [
    "Dense2Corpus", "Scipy2Corpus", "Sparse2Corpus", "any2sparse", "argsort", "corpus2csc",
    "corpus2dense", "cossim", "dense2vec", "dirichlet_expectation", "full2sparse",
    "full2sparse_clipped", "hellinger", "isbow", "ismatrix", "jaccard", "jaccard_distance",
    "jensen_shannon", "kullback_leibler", "logsumexp", "mean_absolute_difference", "pad",
    "ret_normalized_vec", "scipy2scipy_clipped", "scipy2sparse", "sparse2full", "unitvec", "veclen",
    "zeros_aligned",
]  # fmt: skip

__getattr__ = lacking(
    __name__,
    {
        "MmWriter": "use corpora.MmCorpus.serialize",
        "blas": "use scipy.linalg.get_blas_funcs",
        "qr_destroy": "use scipy.linalg.qr",
        "ret_log_normalize_vec": "use scipy.special.log_softmax",
    },
)

_Bag = list[tuple[int, float]]


def argsort(x: ArrayLike, topn: int | None = None, reverse: bool = False) -> Array:
    """The positions of the `topn` smallest values in order, or with `reverse` of the largest."""
    values = np.asarray(x)
    if reverse:
        values = -values if values.dtype.kind not in "ub" else ~values
    if topn is None or not 0 < topn < values.size:
        return np.argsort(values)[: topn and max(topn, 0)]
    best = values.argpartition(topn)[:topn]
    return best[values[best].argsort()]


def corpus2csc(
    corpus: Iterable[Any],
    num_terms: int | None = None,
    dtype: DTypeLike = np.float64,
    num_docs: int | None = None,
    num_nnz: int | None = None,
    printprogress: int = 0,
) -> Any:
    """A sparse matrix with a column for each document. The last three are only hints."""
    from scipy.sparse import csc_matrix

    ids, weights, offsets = array("q"), array("d"), [0]
    for bag in corpus:
        for term, weight in bag:
            ids.append(int(term))
            weights.append(weight)
        offsets.append(len(ids))
    rows = np.array(ids)
    if num_terms is None:
        num_terms = getattr(corpus, "num_terms", None) or int(rows.max(initial=-1)) + 1
    if len(rows) and not 0 <= rows.min() <= rows.max() < num_terms:  # SciPy would not look
        raise InputError(
            f"the corpus has ids from {rows.min()} to {rows.max()}, but only {num_terms:,} terms"
        )
    return csc_matrix((np.array(weights, dtype), rows, offsets), (num_terms, len(offsets) - 1))


def corpus2dense(
    corpus: Iterable[Any], num_terms: int, num_docs: int | None = None, dtype: Any = np.float32
) -> Array:
    """An array with a column for each document."""
    matrix: Array = corpus2csc(corpus, num_terms, dtype).toarray()
    if num_docs not in (None, matrix.shape[1]):
        raise InputError(f"num_docs is {num_docs}, but there are {matrix.shape[1]:,} documents")
    return matrix


def sparse2full(doc: Iterable[Any], length: int) -> Floats:
    full = np.zeros(length, np.float32)
    weights = {int(term): weight for term, weight in doc}
    full[list(weights)] = list(weights.values())
    return full


def full2sparse(vec: ArrayLike, eps: float = 1e-9) -> _Bag:
    values = np.asarray(vec, float)
    ids = np.flatnonzero(abs(values) > eps)
    return bag_of(ids, values.take(ids))


dense2vec = full2sparse


def full2sparse_clipped(vec: ArrayLike, topn: int, eps: float = 1e-9) -> _Bag:
    """Only the `topn` entries of the greatest magnitude, from the greatest on."""
    values = np.asarray(vec, float)
    ids = np.flatnonzero(abs(values) > eps)
    ids = ids[argsort(abs(values[ids]), topn, reverse=True)]
    return bag_of(ids, values[ids])


def scipy2scipy_clipped(matrix: Any, topn: int, eps: float = 1e-9) -> Any:
    """A sparse matrix with only the `topn` entries of the greatest magnitude in each row."""
    bags = (full2sparse_clipped(row.toarray().ravel(), topn, eps) for row in matrix.tocsr())
    return corpus2csc(bags, matrix.shape[1], matrix.dtype).T


def scipy2sparse(vec: Any, eps: float = 1e-9) -> _Bag:
    if (row := vec.tocsr()).shape[0] != 1:
        raise InputError(f"expected a sparse matrix of one row, not of the shape {row.shape}")
    return any2sparse(zip(row.indices, row.data, strict=True), eps)


def any2sparse(vec: Any, eps: float = 1e-9) -> _Bag:
    if isinstance(vec, np.ndarray):
        return full2sparse(vec, eps)
    if is_sparse(vec):
        return scipy2sparse(vec, eps)
    return [(int(term), float(weight)) for term, weight in vec if abs(weight) > eps]


class Dense2Corpus:
    """The columns of an array, or else its rows, as bags."""

    def __init__(self, dense: Array, documents_columns: bool = True) -> None:
        self.dense = dense.T if documents_columns else dense

    def __len__(self) -> int:
        return len(self.dense)

    def __iter__(self) -> Iterator[_Bag]:
        return (full2sparse(row.flat) for row in self.dense)


class Sparse2Corpus:
    """The columns of a sparse matrix, or else its rows, as bags."""

    def __init__(self, sparse: Any, documents_columns: bool = True) -> None:
        self.sparse = sparse.tocsc() if documents_columns else sparse.tocsr().T

    def __len__(self) -> int:
        return int(self.sparse.shape[1])

    def __iter__(self) -> Iterator[_Bag]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, key: Any) -> Any:
        """A position gives a bag; a slice or a list of positions gives a corpus."""
        matrix = self.sparse
        if not isinstance(key, int | np.integer):
            return Sparse2Corpus(matrix[:, key])
        column = range(len(self))[key]
        run = slice(matrix.indptr[column], matrix.indptr[column + 1])
        return bag_of(matrix.indices[run], matrix.data[run])


class Scipy2Corpus:
    """A sequence of arrays or of sparse rows, as bags."""

    def __init__(self, vecs: Any) -> None:
        self.vecs = vecs

    def __len__(self) -> int:
        return len(self.vecs)

    def __iter__(self) -> Iterator[_Bag]:
        return map(any2sparse, self.vecs)


def ismatrix(m: Any) -> bool:
    return (isinstance(m, np.ndarray) and m.ndim == 2) or is_sparse(m)


def veclen(vec: Iterable[Any]) -> float:
    return math.hypot(*(weight for _, weight in vec))


def ret_normalized_vec(vec: Iterable[Any], length: float) -> _Bag:
    return list(vec) if length == 1 else [(term, weight / length) for term, weight in vec]


def unitvec(vec: Any, norm: str = "l2", return_norm: bool = False) -> Any:
    """An array, a sparse matrix or a bag, divided by its length. Zeros stay as they are.

    The norm "unique" is the number of entries that are not zero.
    """
    one_of("l1", "l2", "unique").check("norm", norm)
    is_bag = not (isinstance(vec, np.ndarray) or is_sparse(vec))
    if is_bag:
        vec = list(vec)
        if not isbow(vec):
            raise InputError("unitvec takes an array, a sparse matrix or pairs of id and weight")
        values = np.array([weight for _, weight in vec], float)
    else:
        vec = vec.tocsr() if is_sparse(vec) else vec
        values = np.asarray(vec.data if is_sparse(vec) else vec, float).ravel()
    order = {"unique": 0, "l1": 1, "l2": 2}[norm]
    if length := float(np.linalg.norm(values, order)):
        vec = ret_normalized_vec(vec, length) if is_bag else _divided(vec, length)
    return (vec, length or 1.0) if return_norm else vec


def cossim(vec1: Iterable[Any], vec2: Iterable[Any]) -> float:
    """The cosine of two bags."""
    first, second = dict(vec1), dict(vec2)
    product = sum(weight * second.get(term, 0.0) for term, weight in first.items())
    return float(product / (veclen(first.items()) * veclen(second.items()) or 1.0))


def dirichlet_expectation(alpha: Array) -> Array:
    """The expected logarithms under a Dirichlet distribution, or under that of each row."""
    from scipy.special import psi

    return np.asarray(psi(alpha) - psi(alpha.sum(axis=-1, keepdims=True)), alpha.dtype)


def logsumexp(x: Array) -> Any:
    return np.logaddexp.reduce(np.ravel(x))


def mean_absolute_difference(a: Array, b: Array) -> Any:
    return np.abs(a - b).mean()


def pad(mat: Array, padrow: int, padcol: int) -> Array:
    """With more rows and columns, of zeros."""
    return np.pad(np.asarray(mat, float), [(0, max(padrow, 0)), (0, max(padcol, 0))])


def zeros_aligned(shape: Any, dtype: DTypeLike, order: Any = "C", align: int = 128) -> Array:
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    memory = np.zeros(size + align, np.uint8)
    return memory[-memory.ctypes.data % align :][:size].view(dtype).reshape(shape, order=order)


def _divided(vec: Any, length: float) -> Any:
    """SciPy's own division would widen float32."""
    return vec * (1 / length) if is_sparse(vec) else vec / length
