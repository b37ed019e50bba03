"""The arguments that name a command's documents."""

import argparse
from collections.abc import Iterator
from typing import Any

from ..basics.errors import InputError
from ..basics.options import options_of
from ..corpus import Corpus
from ..corpus.readers.files import FileOptions, Files
from ..loading.load import load
from ..storage import is_model_file
from .command import add_flags, given


def declare_documents(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources", nargs="+", metavar="SOURCE", help="a file, a folder, a saved corpus, or -"
    )
    declare_reading(parser)


def declare_reading(parser: argparse.ArgumentParser) -> None:
    add_flags(parser, "reading", options_of(FileOptions))


def read_documents(arguments: argparse.Namespace, **options: Any) -> Corpus:
    if len(arguments.sources) == 1 and is_model_file(arguments.sources[0]):
        corpus = load(arguments.sources[0], mmap=True)
        if not isinstance(corpus, Corpus):
            raise InputError(f"{arguments.sources[0]}: holds a model, not documents")
        return corpus
    return Corpus(_files(arguments), **options)


def read_texts(arguments: argparse.Namespace) -> Iterator[str]:
    return _files(arguments).texts()


def _files(arguments: argparse.Namespace) -> Files:
    return Files(arguments.sources, FileOptions(**given(arguments, options_of(FileOptions))))
