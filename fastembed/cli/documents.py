"""The arguments that name a command's documents, and say how they are prepared."""

import argparse
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..basics.errors import InputError, warn
from ..basics.options import Option, options_of
from ..corpus import Corpus
from ..corpus.corpus import origin_of, read_corpus, warn_of_misreading
from ..corpus.filtering import Filter
from ..corpus.readers.files import Files
from ..corpus.readers.options import FileOptions
from ..corpus.tokenizers import TextRules
from ..files.atomic import CAN_REPLACE_MAPPED
from ..loading.load import load
from ..storage import is_model_file
from .command import add_flags, given

SOURCE_HELP = (
    "The documents may be given as files, folders, archives, patterns such as `'*.txt'`, URLs or a "
    "saved corpus, or as `-` for standard input."
)


def declare_documents(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help=SOURCE_HELP)
    declare_reading(parser)


def declare_reading(parser: argparse.ArgumentParser) -> None:
    add_flags(parser, "reading", options_of(FileOptions))


def declare_split(parser: argparse.ArgumentParser) -> None:
    help = "Cut the documents into passages of about N tokens, before any filter applies."
    parser.add_argument("--split", type=int, metavar="N", help=help)


def declare_preparing(parser: argparse.ArgumentParser, taken: Iterable[Option] = ()) -> None:
    """Without the flags that a model has `taken` for options of its own."""
    declare_split(parser)
    names = {option.name for option in taken}
    filters = [option for option in options_of(Filter) if option.name not in names]
    add_flags(parser, "filtering words", filters)
    parser.set_defaults(filters=filters)


def read_documents(
    arguments: argparse.Namespace,
    rules: TextRules,
    threads: int | None,
    progress: bool | None,
    columns: Sequence[str] = (),
    label_prefix: str | None = None,
) -> Corpus:
    """Only files need the rules, `columns` to keep beside --metadata, and a default prefix."""
    if (corpus := saved_corpus(arguments)) is not None:
        return corpus
    options: dict[str, Any] = {"label_prefix": label_prefix} | given(
        arguments, options_of(FileOptions)
    )
    if columns:
        options["metadata"] = list(dict.fromkeys([*options.get("metadata", ()), *columns]))
    files = Files(arguments.sources, FileOptions(**options))
    corpus = read_corpus(files, rules, threads, progress)
    warn_of_misreading(corpus, rules)
    return corpus


def saved_corpus(arguments: argparse.Namespace) -> Corpus | None:
    """The corpus that the source names, if it names one."""
    if len(arguments.sources) != 1 or not is_model_file(arguments.sources[0]):
        return None
    may_be_replaced = os.path.exists(getattr(arguments, "output", None) or "")
    corpus = load(arguments.sources[0], mmap=CAN_REPLACE_MAPPED or not may_be_replaced)
    if not isinstance(corpus, Corpus):
        raise InputError(f"{arguments.sources[0]}: holds a model, not documents")
    if given(arguments, options_of(FileOptions)):
        warn("a saved corpus has been read already, so the flags for reading have no effect")
    return corpus


def prepared(corpus: Corpus, arguments: argparse.Namespace) -> Corpus:
    corpus = corpus if arguments.split is None else corpus.split(arguments.split)
    return corpus.filter(**filters) if (filters := given_filters(arguments)) else corpus


def given_filters(arguments: argparse.Namespace) -> dict[str, Any]:
    return given(arguments, getattr(arguments, "filters", ()))


def read_texts(arguments: argparse.Namespace, corpus: Corpus) -> Iterator[str]:
    """Without flags for reading, as the corpus was read."""
    options = given(arguments, options_of(FileOptions)) or origin_of(corpus).reading or {}
    return Files(arguments.sources, FileOptions(**options)).texts()
