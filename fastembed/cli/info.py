"""Describes this installation, a model file, or documents."""

import argparse
import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .._version import __version__
from ..classify import TextClassifier
from ..classify.classes import Classes
from ..corpus.corpus import CORPUS_KIND
from ..corpus.vocabulary import restore_vocabulary
from ..loading.load import GENSIM_KIND
from ..models.model import kind_of
from ..runtime.machine import cpu_info
from ..storage import is_model_file, read_contents
from ..training import checkpoint
from .classifiers import is_fasttext_file
from .command import Command, Result
from .corpus import corpus_from, declare_tokens
from .documents import SOURCE_HELP, declare_reading

_SHOWN_LABELS = 20


def _declare(parser: argparse.ArgumentParser) -> None:
    help = f"A model to check and describe, or documents to summarise. {SOURCE_HELP}"
    parser.add_argument("sources", nargs="*", metavar="FILE", help=help)
    declare_reading(parser)
    declare_tokens(parser)


def _run(arguments: argparse.Namespace) -> Result:
    sources: list[str] = arguments.sources
    facts = {} if sources else {"version": __version__, **asdict(cpu_info())}
    if len(sources) == 1 and _is_meant_as_model(sources[0]):
        facts = _describe_file(sources[0])
    elif len(sources) == 1 and is_fasttext_file(sources[0]):
        facts = _describe_fasttext(TextClassifier.read(sources[0]))
    result = Result(facts, [line for name, value in facts.items() for line in _lines(name, value)])
    if facts and facts.get("kind") != CORPUS_KIND:
        return result
    summary = corpus_from(arguments).summary()
    return Result(asdict(summary) | facts, result.lines + str(summary).split("\n"))


def _is_meant_as_model(path: str) -> bool:
    """A model that was cut short must fail, not pass as a file without documents."""
    is_empty = os.path.isfile(path) and not Path(path).stat().st_size
    return is_empty or path.endswith(".safetensors") or is_model_file(path)


def _describe_file(path: str) -> dict[str, Any]:
    contents = read_contents(path, mmap=True, verify=True)
    facts: dict[str, Any] = {"kind": contents.kind, "format_version": contents.format_version}
    if layer := contents.values.get(GENSIM_KIND):
        facts["gensim_class"] = layer["classes"][0]
    if contents.kind not in (checkpoint.KIND, GENSIM_KIND):
        facts["words"] = len(restore_vocabulary(contents))
    if contents.kind == kind_of(TextClassifier):
        facts["labels"] = Classes.from_contents(contents).names
    return facts | {
        "options": contents.values.get("options", {}),
        "tensors": {name: list(tensor.shape) for name, tensor in sorted(contents.tensors.items())},
    }


def _describe_fasttext(model: TextClassifier) -> dict[str, Any]:
    return {
        "kind": "fasttext-classifier",
        "words": len(model.vocabulary_),
        "labels": model.classes_.tolist(),
        "options": {"word_ngrams": model.word_ngrams, "subwords": model.subwords},
    }


def _lines(name: str, value: Any) -> list[str]:
    if isinstance(value, dict):
        return [f"{name}:", *(f"  {line}" for item in value.items() for line in _lines(*item))]
    if name == "labels" and isinstance(value, list):
        more = ", ..." * (len(value) > _SHOWN_LABELS)
        value = f"{len(value):,} ({', '.join(map(str, value[:_SHOWN_LABELS]))}{more})"
    return [f"{name}: {value if isinstance(value, str) else json.dumps(value)}"]


COMMAND = Command(
    "info", "Describe a model or documents, or else this installation.", _declare, _run
)
