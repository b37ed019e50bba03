"""Runs the examples in docstrings. They are found in the source, so finding imports no extra."""

import ast
import doctest
import importlib

from tests.helpers import ROOT


def documented_modules(*, neural=False):
    return [
        path.relative_to(ROOT)
        for path in sorted((ROOT / "fastembed").rglob("*.py"))
        if ">>> " in path.read_text("utf-8")
        and ("neural" in path.relative_to(ROOT).parts) == neural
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
