"""LSI's fit. The solver has no result until it has converged, so all of it is one epoch."""

import copy
import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...basics.arrays import Floats, assign
from ...basics.errors import InputError
from ...corpus.corpus import encoded_of
from ...corpus.counts import count_matrix, smoothed_idf
from ...storage import Contents
from ...training.plan import Plan, Threads
from ...training.run import Advance, Run, SavePoint
from .space import FittedSpace, Space, weighted
from .svd import singular_vectors


@dataclass(frozen=True, kw_only=True, eq=False)
class LsiPlan(Plan[FittedSpace]):
    """A run's result is the `Space`, and the documents' coordinates."""

    n_topics: int
    has_idf: bool
    seed: int
    n_columns: int | None

    def on_threads(self, threads: Threads, saved: Contents | None) -> Run:
        return _Decomposition(self, threads.count)

    def learned(self, result: tuple[Space, Floats]) -> FittedSpace:
        return FittedSpace(*result, self.documents.corpus, self.n_columns)


class _Decomposition(Run):
    tokens_per_epoch = 0

    def __init__(self, plan: LsiPlan, threads: int) -> None:
        self._plan, self._threads = plan, threads
        self._corpus = encoded_of(plan.documents.corpus)

    def epoch(self, number: int, advance: Advance, save_point: SavePoint) -> float:
        """The loss is the share of the squared weights that is left unexplained."""
        plan, documents = self._plan, self._plan.documents
        idf = smoothed_idf(documents.frequencies(), len(documents)) if plan.has_idf else None
        matrix = weighted(count_matrix(self._corpus, np.float64), idf)
        scale = math.sqrt(np.square(matrix.data).sum())
        matrix.data /= scale
        after_product = partial(advance, len(self._corpus.tokens))
        values, axes = singular_vectors(
            matrix, plan.n_topics, plan.seed, self._threads, after_product
        )
        if (rank := len(values)) < plan.n_topics:
            raise InputError(
                f"n_topics={plan.n_topics:,}, but the documents span only {rank:,} dimensions; "
                "ask for no more than that"
            )
        self._space = Space(np.empty(axes.shape, np.float32), scale * values, idf)
        assign(self._space.axes, axes)
        return max(0.0, 1 - float(np.square(values).sum()))

    def store(self, contents: Contents) -> None:
        self._space.store(contents)

    def restore(self, contents: Contents) -> None:
        plan, n_words = self._plan, len(self._corpus.vocabulary)
        mapped = Space.from_contents(contents, n_words, plan.n_topics, plan.has_idf)
        self._space = copy.deepcopy(mapped)

    def result(self, epoch: int, *, is_last: bool) -> tuple[Space, Floats]:
        return self._space, self._space.project(self._corpus, self._threads)
