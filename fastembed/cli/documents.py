"""The arguments that name a command's documents."""

import argparse
from collections.abc import Iterator
from typing import Any

from .._options import check_options, options_of
from ..corpus import Corpus
from ..corpus.files import FileOptions, Files
from .command import add_flags, given


def declare_documents(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources", nargs="+", metavar="SOURCE", help="a file, a folder, or - for standard input"
    )
    declare_reading(parser)


def declare_reading(parser: argparse.ArgumentParser) -> None:
    add_flags(parser, "reading", options_of(FileOptions))


def read_documents(arguments: argparse.Namespace, **options: Any) -> Corpus:
    return Corpus(_files(arguments), **options)


def read_texts(arguments: argparse.Namespace) -> Iterator[str]:
    return _files(arguments).texts()


def _files(arguments: argparse.Namespace) -> Files:
    options = FileOptions(**given(arguments, options_of(FileOptions)))
    check_options(options)
    return Files(arguments.sources, options)
