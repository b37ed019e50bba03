"""The expectation steps of pLSI and variational LDA, as tasks. See csrc/kernels/em.h."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from ..._native.em import EmKernel
from ...basics.arrays import (
    Doubles,
    Floats,
    Longs,
    assign,
    padded_matrix,
    padded_vector,
    padded_width,
    slices,
)
from ...basics.sparse import stacked, transposed
from ...corpus.selection import document_runs
from ...runtime.machine import current_isa, require_memory
from ...runtime.threads import Task
from ...storage import Contents
from ...training.run import Stage

_Result = TypeVar("_Result")
Step = Generator[Stage, None, _Result]
"""Stages of a job, and then what they found."""

_RUN_COST = 2**21  # entries times topics in one native call
_BLOCK_FLOATS = 2**20
_NEGLIGIBLE_SHARE = 1e-8  # beneath float32's precision


class Factor:
    """Documents or words: what each holds of the other, and its count and weight of each topic."""

    def __init__(self, matrix: Any, n_topics: int) -> None:
        """`matrix` is in CSR form, with a row for each."""
        self.n_topics = n_topics
        self._offsets = matrix.indptr.astype(np.int64, copy=False)
        self._others = matrix.indices.astype(np.int32, copy=False)
        self._amounts = matrix.data.astype(np.float32, copy=False)
        self.padded_counts, self.padded_weights = (
            padded_matrix(matrix.shape[0], n_topics) for _ in range(2)
        )
        assign(self.padded_counts, 0)
        assign(self.padded_weights, 0)
        self.counts: Floats = self.padded_counts[:, :n_topics]
        self.weights: Floats = self.padded_weights[:, :n_topics]
        self.lengths: Doubles = np.asarray(matrix.sum(axis=1, dtype=np.float64)).ravel()
        self._runs = owner_runs(self._offsets, n_topics)
        self._ends = np.append(0, np.cumsum(self.lengths))

    @property
    def n_tokens(self) -> int:
        return round(float(self._ends[-1]))

    def kernel(self, other: "Factor", prior: Doubles | None = None) -> EmKernel:
        return EmKernel(
            isa=current_isa(),
            offsets=self._offsets,
            others=self._others,
            amounts=self._amounts,
            n_topics=self.n_topics,
            counts=self.padded_counts,
            weights=self.padded_weights,
            other_weights=other.padded_weights,
            prior=None if prior is None else padded_vector(prior),
        )

    def each(self, work: Callable[[slice], Any], *, covers_tokens: bool = False) -> Step[Any]:
        """One stage, which does the work on every run. Gives the sum of its results, in order."""
        results: list[Any] = [None] * len(self._runs)

        def task(number: int, run: slice) -> Task:
            results[number] = work(run)
            yield (round(self._ends[run.stop]) - round(self._ends[run.start])) * covers_tokens

        yield (task(*numbered) for numbered in enumerate(self._runs))
        return sum(result for result in results if result is not None)

    def count_topics(self, other: "Factor", *, covers_tokens: bool = False) -> Step[float]:
        """Renews the counts from both sides' weights. Gives the sum of the tokens' log-weights."""
        count = self.kernel(other).count_topics
        return self.each(lambda run: count(run.start, run.stop), covers_tokens=covers_tokens)

    def totals(self) -> Step[Doubles]:
        return self.each(lambda run: self.counts[run].sum(axis=0, dtype=np.float64))


@dataclass(frozen=True)
class Factors:
    """Both sides of a matrix of documents by words."""

    documents: Factor
    words: Factor

    @classmethod
    def of(cls, matrix: Any, n_topics: int) -> "Factors":
        require_room(sum(matrix.shape), n_topics := int(n_topics))
        return cls(Factor(matrix, n_topics), Factor(transposed(matrix), n_topics))

    def store(self, contents: Contents) -> None:
        contents.tensors.update(self._matrices())

    def restore(self, contents: Contents) -> None:
        for name, matrix in self._matrices().items():
            assign(matrix, contents.tensor(name, np.float32, *matrix.shape))

    def _matrices(self) -> dict[str, Floats]:
        return {
            "documents.counts": self.documents.counts,
            "documents.weights": self.documents.weights,
            "words.counts": self.words.counts,
            "words.weights": self.words.weights,
        }

    def fit_documents(
        self, alpha: Doubles, *, guarded: bool = False
    ) -> Step[tuple[float, Doubles]]:
        """Gives the documents' part of the bound, and their mean E[log share] of each topic."""
        kernel = self.documents.kernel(self.words, alpha)

        def fit(run: slice) -> Doubles:
            sums = np.zeros(1 + self.documents.n_topics)
            sums[0] = kernel.fit_documents(run.start, run.stop, guarded, sums[1:])
            return sums

        sums = yield from self.documents.each(fit, covers_tokens=True)
        return float(sums[0]), sums[1:] / len(self.documents.lengths)


def owner_runs(offsets: Longs, n_topics: int) -> list[slice]:
    """An owner costs about as much as eight entries. Runs never depend on the number of threads."""
    if len(offsets) == 2:
        return [slice(0, 1)]
    costs = offsets + 8 * np.arange(len(offsets))
    return list(document_runs(costs, max(64, _RUN_COST // (n_topics + 32))))


def require_room(n_rows: int, n_topics: int) -> None:
    require_memory(
        16 * n_rows * padded_width(int(n_topics)),
        f"dense tables of {n_topics:,} topics",
        "use fewer topics, or LDA, whose tables are sparse",
    )


def to_sparse(counts: Floats) -> Any:
    """In CSR form, without the counts that are negligible within their rows."""
    from scipy import sparse

    def blocks() -> Iterator[Any]:
        for rows in slices(len(counts), _BLOCK_FLOATS // counts.shape[1]):
            least = _NEGLIGIBLE_SHARE * counts[rows].sum(axis=1, keepdims=True)
            yield sparse.csr_matrix(np.where(counts[rows] > least, counts[rows], np.float32(0)))

    return stacked(list(blocks()))
