"""All that a fit leaves on a model. It never changes, so one assignment replaces it whole."""

from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from ..corpus import Vocabulary
from ..corpus.tokenizers import TextRules
from ..storage import Contents
from ..training.history import Epoch, history_to


class Learned(Protocol):
    """The part that each kind of model has its own class for."""

    @property
    def vocabulary(self) -> Vocabulary: ...

    @property
    def n_features(self) -> int:
        """The columns that `transform` gives."""

    def store(self, contents: Contents) -> None: ...


_Learned = TypeVar("_Learned", bound=Learned, covariant=True)


@dataclass(frozen=True, eq=False)
class Fitted(Generic[_Learned]):
    learned: _Learned
    rules: TextRules
    options: dict[str, Any]
    """Those that it was trained with, whatever `set_params` does later, in JSON's types."""
    history: tuple[Epoch, ...]

    def to_contents(self, kind: str) -> Contents:
        contents = Contents(kind, {"options": self.options, "text_rules": self.rules.to_values()})
        contents.tensors["history"] = history_to(self.history)
        self.learned.store(contents)
        self.rules.store_function(contents)
        return contents
