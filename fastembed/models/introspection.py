"""What `help()` shows of a model's class."""

import inspect
from collections.abc import Iterable
from typing import Any

from ..basics.docstrings import option_entries, result_entries, with_sections
from ..basics.options import options_of
from .model import Model


def document_models(exported: Iterable[Any]) -> None:
    """Adds its options and results to the docstring of each model among a package's names."""
    for value in exported:
        if isinstance(value, type) and issubclass(value, Model):
            _document(value)


def _document(model: Any) -> None:
    common = {option.name for option in options_of(Model)}
    own_first = sorted(options_of(model), key=lambda option: option.name in common)
    sections = {"Options": option_entries(own_first), "Results": result_entries(model)}
    model.__doc__ = with_sections(model.__doc__ or "", sections)
    model.__signature__ = _SignatureOfClass()


class _SignatureOfClass:
    """As a descriptor, this is right for a user's subclass too."""

    def __get__(self, instance: object, owner: Any) -> inspect.Signature:
        signature = inspect.signature(owner.__init__)
        _, *parameters = signature.parameters.values()
        return _ShortSignature(parameters, return_annotation=signature.return_annotation)


class _ShortSignature(inspect.Signature):
    """Has the types, but does not print them, since they would fill the first screen."""

    def __str__(self) -> str:
        return str(self._without_types())

    def format(self, **layout: Any) -> str:  # what pydoc calls from Python 3.13
        return str(self._without_types().format(**layout))

    def _without_types(self) -> Any:
        return inspect.Signature([p.replace(annotation=p.empty) for p in self.parameters.values()])
