"""A fit is three steps: a model prepares a plan, a back end runs it, and the model adopts that."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from ..storage import Contents
from .documents import Documents
from .history import Epoch
from .run import Run

_Learned = TypeVar("_Learned")


@dataclass(frozen=True, kw_only=True, eq=False)
class Plan(ABC, Generic[_Learned]):
    """What is to be trained, and from which start. It holds no model."""

    documents: Documents
    epochs: range
    inputs: dict[str, int] = field(default_factory=dict)
    """Checksums of what else was given to learn from, by which a checkpoint knows its run."""
    n_tokens: int | None = None
    """What an epoch's record says, if not the tokens that the run counts."""

    saves_every_epoch: ClassVar[bool] = True
    """False where epochs are many and short, so that saving each would take most of the time."""

    @property
    def depends_on_threads(self) -> bool:
        """Whether it promises a result that repeats only on the same number of threads."""
        return False

    @abstractmethod
    def on_threads(self, threads: "Threads", saved: Contents | None) -> Run:
        """Its run on this machine, which every plan has."""

    @abstractmethod
    def learned(self, result: Any) -> _Learned:
        """What the model adopts, from the `result` of any back end's run."""

    def records(self, history: list[Epoch], result: Any) -> list[Epoch]:
        """The history as the model shows it."""
        return [replace(e, tokens=self.n_tokens) for e in history] if self.n_tokens else history


class Backend(Protocol):
    """Where plans run."""

    def conditions(self, plan: Plan[Any]) -> dict[str, Any]:
        """What must stay the same here for a checkpoint to be resumed."""

    def start(self, plan: Plan[Any], saved: Contents | None) -> Run:
        """If a checkpoint was `saved`, the run will be restored from it, and needs no warm-up."""


@dataclass(frozen=True)
class Threads:
    """The back end of this machine's CPUs."""

    count: int
    progress: bool | None
    """For the work before the first epoch."""

    def conditions(self, plan: Plan[Any]) -> dict[str, Any]:
        return {"threads": self.count} if plan.depends_on_threads else {}

    def start(self, plan: Plan[Any], saved: Contents | None) -> Run:
        return plan.on_threads(self, saved)
