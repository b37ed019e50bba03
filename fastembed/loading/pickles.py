"""The two functions that pickles call. Their names in the package's root must never change."""

from importlib import import_module
from typing import Any

from ..basics.errors import InputError
from ..models.model import Model, fitted_of
from ..storage.model_file import contents_of_parts
from .load import restore


def _unpickle_file(parts: list[Any], objects: dict[str, Any]) -> Any:
    """Of a model it gives the fitted state, which the pickle then sets beside the options."""
    contents = contents_of_parts(parts, "the pickle")
    contents.objects = objects
    restored = restore(contents, objects.get("tokenizer"), "the pickle")
    return fitted_of(restored) if isinstance(restored, Model) else restored


def _call_public(name: str, *arguments: object) -> Any:
    folder, _, name = f"fastembed.{name}".rpartition(".")
    package = import_module(folder)
    if name not in package.__all__:
        raise InputError(f"the pickle holds a {name}, which needs a newer fastembed; upgrade")
    return getattr(package, name)(*arguments)


_unpickle_file.__module__ = _call_public.__module__ = "fastembed"
