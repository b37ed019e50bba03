"""What stands for the classes and functions that a file names. None of it runs any code."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

from .._unsupported import unsupported


class Record(dict[str, Any]):
    """The attributes of one of gensim's objects, and as its `kind` the name of its class."""

    def __init__(self, kind: str, attributes: dict[str, Any]) -> None:
        super().__init__(attributes)
        self.kind = kind
        self.built: Any = None
        """The layer's object, so that what two objects shared stays shared."""


@dataclass(frozen=True)
class Function:
    name: str

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    @staticmethod
    def among(value: Any, *functions: Callable[..., Any]) -> Any:
        """The one of gensim's or Python's own functions that the value names, or else the value."""
        if isinstance(value, Function) and value.name.startswith(("gensim.", "builtins.")):
            return next((own for own in functions if own.__name__ == value.short_name), value)
        return value

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise unsupported(
            f"calling {self.name} by its name in a file",
            "after loading, assign the function to the attribute that held it",
        )
