"""Imports run one way, and optional packages stay optional."""

import ast

import pytest

from tests.helpers import ROOT, run_python

# A part imports only from the layers before its own. Other top-level modules are in the first.
LAYERS = [
    ["storage"],
    ["corpus"],
    ["vectors", "_checkpoint"],
    ["_model"],
    ["embeddings", "topics", "phrases"],
    ["neural", "distributed"],
    ["_loading"],
    ["cli"],
    ["__init__", "__main__"],
]


def layer_of(part):
    return next((number for number, parts in enumerate(LAYERS) if part in parts), 0)


def imported_parts(path):
    package = path.relative_to(ROOT / "fastembed").parts[:-1]
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level > len(package):
            yield from [node.module.split(".")[0]] if node.module else (a.name for a in node.names)


def test_imports_run_one_way():
    upward = set()
    for path in (ROOT / "fastembed").rglob("*.py"):
        own = path.relative_to(ROOT / "fastembed").parts[0].removesuffix(".py")
        for part in imported_parts(path):
            if layer_of(part) > layer_of(own) or 0 < layer_of(part) == layer_of(own):
                upward.add((own, part))
    assert upward == set()


def test_importing_brings_in_nothing_heavy():
    program = (
        "import sys, fastembed.cli; print(*{'torch', 'ray', 'scipy', 'sklearn'} & {*sys.modules})"
    )
    assert run_python("-c", program) == (0, "\n", "")


@pytest.mark.parametrize(
    ("package", "use", "extra"),
    [
        ("torch", "import fastembed.neural", "neural"),
        ("torch", "fe.load('tests/neural/released/cnn-1.safetensors')", "neural"),
        ("ray", "import fastembed.distributed", "ray"),
    ],
)
def test_a_missing_extra_says_how_to_get_it(package, use, extra):
    program = f"import sys, fastembed as fe; sys.modules[{package!r}] = None; {use}"
    status, _, errors = run_python("-c", program, cwd=ROOT)
    assert status == 1
    assert f"pip install '.[{extra}]'" in errors.splitlines()[-1]
