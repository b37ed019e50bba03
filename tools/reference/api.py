"""The pages of the public classes and functions, and of the objects that they return."""

import inspect
import re
import typing
from collections.abc import Collection, Iterator
from types import ModuleType
from typing import Any

from .markdown import from_docstring, paragraphs

_LINE = 76
# Private names, and the methods that only scikit-learn or PyTorch calls.
_LEFT_OUT = re.compile(r"_\w*|set_\w+_request|get_metadata_routing|forward")


def exported(package: ModuleType) -> dict[str, Any]:
    """Its public classes and functions, by their full names."""
    values = {f"{package.__name__}.{name}": getattr(package, name) for name in package.__all__}
    return {name: value for name, value in values.items() if callable(value)}


def members(kind: type) -> dict[str, Any]:
    """The public methods and properties that this project gives a class, in alphabetical order."""
    own = (base for base in kind.__mro__ if base.__module__.startswith("fastembed"))
    names = {name for base in own for name in vars(base) if not _LEFT_OUT.fullmatch(name)}
    values = {name: getattr(kind, name, None) for name in sorted(names)}
    return {n: v for n, v in values.items() if inspect.isroutine(v) or isinstance(v, property)}


def returned_classes(public: Collection[Any]) -> list[type]:
    """The classes that users get from calls or attributes, but never name."""
    known = list(public)
    for value in known:  # which grows
        for part in members(value).values() if isinstance(value, type) else [value]:
            function = getattr(part, "fget", part)
            for kind in _classes_in(typing.get_type_hints(function).get("return")):
                if kind not in known:
                    known.append(kind)
    return sorted(known[len(public) :], key=lambda kind: kind.__name__)


def _classes_in(annotation: Any) -> Iterator[type]:
    kind = typing.get_origin(annotation) or annotation
    if isinstance(kind, type) and kind.__module__.startswith("fastembed"):
        yield kind
    for argument in typing.get_args(annotation):
        yield from _classes_in(argument)


def class_page(name: str, kind: type) -> str:
    parts = [f"# {kind.__name__}", _call(name, kind) if _is_made_by_users(kind) else f"`{name}`"]
    parts.append(from_docstring(kind, "##"))
    for title, is_method in ("Properties", False), ("Methods", True):
        group = [text for value, text in _unlisted_members(kind) if callable(value) == is_method]
        parts += [f"## {title}", *group] if group else []
    return paragraphs(parts)


def _is_made_by_users(kind: type) -> bool:
    if issubclass(kind, BaseException):
        return False
    return not any(name.startswith("_") for name in inspect.signature(kind).parameters)


def _unlisted_members(kind: type) -> Iterator[tuple[Any, str]]:
    """Those that the class's docstring does not describe itself, each with its text."""
    listed = "".join(re.split(r"(?m)^ *(?:Attributes|Results):$", kind.__doc__ or "")[1:])
    for name, value in members(kind).items():
        if not re.search(rf"(?m)^ +{name}: ", listed):
            yield value, _member(kind, name, value)


def _member(kind: type, name: str, value: Any) -> str:
    if not callable(value):
        return paragraphs([f"### {name}", from_docstring(value)])
    is_of_class = isinstance(inspect.getattr_static(kind, name), classmethod | staticmethod)
    call = _call(f"{kind.__name__}.{name}" if is_of_class else name, value)
    return paragraphs([f"### {name}", call, from_docstring(value)])


def function_section(name: str, function: Any) -> str:
    return paragraphs([f"## {function.__name__}", _call(name, function), from_docstring(function)])


def result_section(kind: type) -> str:
    described = (text for _, text in _unlisted_members(kind))
    return paragraphs([f"## {kind.__name__}", from_docstring(kind), *described])


def _call(name: str, function: Any) -> str:
    """Its signature without types, in lines that fit the page."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]
    text = str(inspect.Signature(parameters))
    text = re.sub(r"frozenset\(.*?\)", "...", text)  # a set's order differs between runs
    lines = [name]
    for piece in re.split(r"(?<=, )(?=[\w*])", text):
        if len(lines[-1] + piece) > _LINE:
            lines.append("    ")
        lines[-1] += piece
    return "```py\n" + "\n".join(line.rstrip() for line in lines) + "\n```"
