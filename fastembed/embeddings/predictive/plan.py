"""What a back end needs in order to train a predictive model."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from ...basics.arrays import Ids, Longs
from ...storage import Contents
from ...training.plan import Plan, Threads
from .job import Word2VecJob
from .kernels import Frozen
from .network import Network
from .settings import Settings
from .weights import Weights

_Learned = TypeVar("_Learned")


@dataclass(frozen=True, kw_only=True, eq=False)
class PredictivePlan(Plan[_Learned]):
    """A run trains `weights` in place, and its result is their `Network`."""

    rows: Longs
    """The row of each of the documents' words, or -1."""
    weights: Weights
    settings: Settings
    frozen: Frozen = field(default_factory=Frozen)
    tags: tuple[Ids, Longs] | None = None
    """Each document's rows, and the offsets that cut them; None if its row is its position."""
    from_network: Callable[[Network], _Learned]

    @property
    def depends_on_threads(self) -> bool:
        return self.settings.deterministic

    def on_threads(self, threads: Threads, saved: Contents | None) -> Word2VecJob:
        corpus = self.documents.corpus
        return Word2VecJob(
            corpus, self.rows, self.weights, self.settings, self.frozen, threads.count, self.tags
        )

    def learned(self, result: Network) -> _Learned:
        return self.from_network(result)
