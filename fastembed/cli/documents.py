"""The arguments that name a command's documents."""

import argparse
from pathlib import Path
from typing import Any

from .._options import options_of
from ..corpus import Corpus
from ..corpus.sources import FileOptions
from .command import add_flags, given


def declare_documents(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources", nargs="+", metavar="SOURCE", help="a file, a folder, or - for standard input"
    )
    add_flags(parser, "reading", options_of(FileOptions))


def read_documents(arguments: argparse.Namespace, **options: Any) -> Corpus:
    # As a Path, neither "-" nor a URL would keep its meaning.
    first, *others = arguments.sources
    source = list(map(Path, arguments.sources)) if others else first
    return Corpus(source, **given(arguments, options_of(FileOptions)), **options)
