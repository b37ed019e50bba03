"""Runs the examples in docstrings. They are found in the source, so finding imports no extra."""

import ast
import doctest
import importlib
import re

from tests.helpers import ROOT

EXTRAS = {"neural", "distributed"}


def documented_modules(extra=None):
    """Those in an extra's folder, or else all that need no extra."""
    return [
        path.relative_to(ROOT)
        for path in sorted((ROOT / "fastembed").rglob("*.py"))
        if re.search(r"^ *>>> ", path.read_text("utf-8"), re.MULTILINE)
        and EXTRAS.intersection(path.relative_to(ROOT).parts) == {extra} - {None}
    ]


def assert_docstrings_hold(path):
    module = importlib.import_module(".".join(path.with_suffix("").parts))
    parser, runner = doctest.DocTestParser(), doctest.DocTestRunner()
    for node in ast.walk(ast.parse((ROOT / path).read_text("utf-8"))):
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and (text := ast.get_docstring(node)):
            runner.run(
                parser.get_doctest(text, dict(vars(module)), node.name, str(path), node.lineno)
            )
    assert runner.tries
    assert not runner.failures
