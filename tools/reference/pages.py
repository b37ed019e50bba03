"""Which pages the reference has."""

import importlib
from typing import Any

from .api import class_page, exported, function_section, result_section, returned_classes
from .command import command_page
from .markdown import paragraphs

PACKAGES = ["fastembed", "fastembed.neural", "fastembed.distributed"]

_NOTICE = "<!-- `make docs` writes this page from the code. Edit the docstrings instead. -->"
_RESULTS = """# Result objects

Methods and functions return these objects. You read them, but never make one yourself."""


def pages_of(package: str) -> dict[str, str]:
    """The text of each page, by the name of its file."""
    public = exported(importlib.import_module(package))
    classes = {name: value for name, value in public.items() if isinstance(value, type)}
    functions = [function_section(n, value) for n, value in public.items() if n not in classes]
    pages = {kind.__name__: class_page(name, kind) for name, kind in classes.items()}
    if package == "fastembed":
        pages["functions"] = paragraphs(["# Functions", *functions])
        pages["results"] = _results_page(public)
        pages["command"] = command_page()
    else:
        extra = package.removeprefix("fastembed.")
        pages[f"{extra}-functions"] = paragraphs([f"# Functions of {package}", *functions])
    return {f"{name}.md": paragraphs([text, _NOTICE]) + "\n" for name, text in pages.items()}


def _results_page(public: dict[str, Any]) -> str:
    return paragraphs([_RESULTS, *map(result_section, returned_classes(public.values()))])
