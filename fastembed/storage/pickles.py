"""A pickle holds a model file, and names only the package's root, so it lasts as a file does."""

import sys
from collections.abc import Container
from typing import Any

from ..basics.lazy import lazy
from .contents import Contents
from .model_file import file_parts

Reduced = tuple[Any, ...]
"""What `__reduce__` returns."""


def reduce_to_file(contents: Contents) -> Reduced:
    """Tensors stay arrays, which pickle need not copy and which joblib can map."""
    return _at_root("_unpickle_file"), (file_parts(contents), contents.objects)


def reduce_to_call(public_name: str, *arguments: object) -> Reduced:
    return _at_root("_call_public"), (public_name, *arguments)


def other_attributes(instance: object, own: Container[str]) -> dict[str, Any]:
    """Those that its user has added."""
    return {
        name: value
        for name, value in vars(instance).items()
        if name not in own and not isinstance(getattr(type(instance), name, None), lazy)
    }


def _at_root(name: str) -> Any:
    """A function of `loading/pickles.py`, under the name that stays."""
    return getattr(sys.modules["fastembed"], name)
