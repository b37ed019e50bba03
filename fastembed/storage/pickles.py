"""A pickle holds a model file's bytes, so it names nothing private and lasts as a file does."""

from collections.abc import Container
from typing import Any, TypeVar

from ..basics.lazy import lazy
from .contents import Contents
from .model_file import contents_from_bytes, contents_to_bytes

_FILE, _OBJECTS = "_model_file", "_objects"

_Instance = TypeVar("_Instance")


def pickle_state(
    instance: object, contents: Contents | None, replaced: Container[str]
) -> dict[str, Any]:
    """For `__getstate__`: the attributes, with the file in the place of those `replaced`."""
    state = {
        name: value
        for name, value in vars(instance).items()
        if name not in replaced and not isinstance(getattr(type(instance), name, None), lazy)
    }
    if contents is not None:
        state |= {_FILE: contents_to_bytes(contents), _OBJECTS: contents.objects}
    return state


def split_state(state: dict[str, Any]) -> tuple[Contents | None, dict[str, Any]]:
    """For `__setstate__`: what the file holds, if there is one, and the other attributes."""
    if _FILE not in state:
        return None, state
    attributes = dict(state)
    contents = contents_from_bytes(attributes.pop(_FILE), "the pickle")
    contents.objects = attributes.pop(_OBJECTS)
    return contents, attributes


def shallow_copy(instance: _Instance) -> _Instance:
    """For `__copy__`, which would otherwise go by way of the file."""
    copied = object.__new__(type(instance))
    vars(copied).update(vars(instance))
    return copied


def use_public_names(namespace: dict[str, Any]) -> None:
    """Makes pickles name what a package exports by that package, wherever it is defined."""
    for name in namespace["__all__"]:
        if callable(namespace[name]):
            namespace[name].__module__ = namespace["__name__"]
