"""Opens a classifier for a command, from our file or from fastText's."""

import argparse
from pathlib import Path

from ..basics.errors import InputError, naming_file
from ..classify import TextClassifier
from ..files.reading import is_plain_file
from ..loading.load import load
from ..storage import is_model_file
from ..vectors.formats.fasttext import MAGIC


def declare_classifier(parser: argparse.ArgumentParser) -> None:
    help = "A saved text classifier, or a `.bin` or `.ftz` model of fastText's."
    parser.add_argument("model", metavar="MODEL", help=help)


def is_fasttext_file(path: str) -> bool:
    if not is_plain_file(path):
        return False
    with naming_file(path), Path(path).open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def open_classifier(path: str) -> TextClassifier:
    if not (is_model_file(path) or path.endswith(".safetensors")):
        return TextClassifier.read(path)
    model = load(path, mmap=True, verify=True)
    if not isinstance(model, TextClassifier):
        raise InputError(
            f"{path}: holds a {type(model).__name__}, not a TextClassifier; train one with "
            "fastembed text-classifier"
        )
    return model
