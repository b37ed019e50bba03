"""Describes this installation, or a model file."""

import argparse
import json
from dataclasses import asdict
from typing import Any

from .._version import __version__
from ..corpus.vocabulary import restore_vocabulary
from ..runtime.machine import cpu_info
from ..storage import read_contents
from ..training import checkpoint
from .command import Command, Result


def _declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", nargs="?", metavar="MODEL", help="a file to check and describe")


def _run(arguments: argparse.Namespace) -> Result:
    facts = (
        _describe_file(arguments.model)
        if arguments.model
        else {"version": __version__, **asdict(cpu_info())}
    )
    return Result(facts, [line for name, value in facts.items() for line in _lines(name, value)])


def _describe_file(path: str) -> dict[str, Any]:
    contents = read_contents(path, mmap=True, verify=True)
    facts: dict[str, Any] = {"kind": contents.kind, "format_version": contents.format_version}
    if contents.kind != checkpoint.KIND:
        facts["words"] = len(restore_vocabulary(contents))
    return facts | {
        "options": contents.values.get("options", {}),
        "tensors": {name: list(tensor.shape) for name, tensor in sorted(contents.tensors.items())},
    }


def _lines(name: str, value: Any) -> list[str]:
    if isinstance(value, dict):
        return [f"{name}:", *(f"  {line}" for item in value.items() for line in _lines(*item))]
    return [f"{name}: {value if isinstance(value, str) else json.dumps(value)}"]


COMMAND = Command("info", "describe this installation, or check a model file", _declare, _run)
