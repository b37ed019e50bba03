"""All that a fit leaves on a model. It never changes, so one assignment replaces it whole."""

from dataclasses import dataclass, replace
from typing import Any, Generic, Protocol, TypeVar

from ..basics.lazy import lazy
from ..corpus import Vocabulary
from ..corpus.origin import Origin
from ..corpus.tokenizers import TextRules
from ..storage import Contents
from ..storage.pickles import Reduced, reduce_to_file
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
class FittedState(Generic[_Learned]):
    kind: str
    learned: _Learned
    rules: TextRules
    options: dict[str, Any]
    """Those that it was trained with, whatever `set_params` does later, in JSON's types."""
    history: list[Epoch]

    @lazy
    def origin_of_tokens(self) -> Origin:
        """Of any plain documents that the model has split. Making one would show in a request."""
        return Origin("tokens", self.rules)

    def to_contents(self) -> Contents:
        contents = Contents(
            self.kind, {"options": self.options, "text_rules": self.rules.to_values()}
        )
        contents.tensors["history"] = history_to(self.history)
        self.learned.store(contents)
        self.rules.store_function(contents)
        return contents

    def __reduce__(self) -> Reduced:
        return reduce_to_file(self.to_contents())

    def __deepcopy__(self, _: object) -> "FittedState[_Learned]":
        return replace(self, history=list(self.history))
