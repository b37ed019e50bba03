"""Puts the texts of options and results into docstrings, so that each is written only once."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from .options import Option, options_of

_Documented = TypeVar("_Documented", bound=Callable[..., Any])

# This runs at import, which textwrap would slow down noticeably.
_LINE = re.compile(r"\S.{0,79}(?= |$)|\S+")


def with_options(*declared: type) -> Callable[[_Documented], _Documented]:
    """Lists in a docstring the `declared` options that its function or class takes.

    One that takes `**keywords` takes them all. Those that the docstring explains are left out.
    """

    def document(target: _Documented) -> _Documented:
        parameters, text = inspect.signature(target).parameters, target.__doc__ or ""
        takes_all = any(p.kind is p.VAR_KEYWORD for p in parameters.values())
        options = [
            replace(o, default=parameters[o.name].default) if o.name in parameters else o
            for kind in declared
            for o in options_of(kind)
            if (takes_all or o.name in parameters) and not re.search(rf"\n +{o.name}: ", text)
        ]
        target.__doc__ = with_sections(text, {"Options": option_entries(options)})
        return target

    return document


def option_entries(options: Iterable[Option]) -> list[str]:
    return [f"{o.name}={o.default!r}: {o.description}" for o in options]


def result_entries(kind: type) -> list[str]:
    """The properties that end in an underscore, as scikit-learn names what a fit leaves."""
    names = (name for base in reversed(kind.__mro__) for name in vars(base))
    return [
        f"{name}: {first_paragraph(inspect.getdoc(result) or '')}"
        for name in dict.fromkeys(names)
        if re.fullmatch(r"[a-z]\w*_", name) and isinstance(result := getattr(kind, name), property)
    ]


def first_paragraph(text: str) -> str:
    return " ".join(text.partition("\n\n")[0].split())


def with_sections(docstring: str, sections: Mapping[str, list[str]]) -> str:
    """The sections go before the docstring's example."""
    prose, prompt, example = inspect.cleandoc(docstring).partition("\n\n>>> ")
    for title, entries in sections.items():
        if entries:
            prose += f"\n\n{title}:\n" + "\n".join(map(_wrapped, entries))
    return prose + prompt + example


def _wrapped(entry: str) -> str:
    return "    " + "\n        ".join(_LINE.findall(entry))
