"""An attribute that is computed when first asked for."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

_Value = TypeVar("_Value")


class lazy(Generic[_Value]):
    """`functools.cached_property` without its lock, which a forked child can inherit held.

    Threads that race compute equal values, and all get the one that was stored first.
    """

    def __init__(self, compute: Callable[[Any], _Value]) -> None:
        self.fget, self.__doc__ = compute, compute.__doc__  # as a property names them

    def __get__(self, instance: Any, owner: type | None = None) -> _Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value: _Value = vars(instance).setdefault(self.fget.__name__, self.fget(instance))
        return value
