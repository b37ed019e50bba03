"""Applies any saved model to new documents."""

import argparse
import io
from typing import Any

from ..basics.errors import InputError
from ..classify import TextClassifier
from ..corpus import Corpus
from ..corpus.corpus import origin_of
from ..files.reading import to_utf8
from ..files.table import write_csv
from ..files.writing import open_output
from ..loading.load import MODELS, load
from ..models.model import fitted_of
from ..phrases.phrases import Phrases, keeping_stop_words
from ..topics.mixture_model import MixtureModel
from .classifiers import is_fasttext_file
from .command import Command, Result
from .documents import declare_documents, declare_split
from .extensions import warn_unless_csv
from .fit_arguments import declare_data, read_for
from .flags import declare_output, declare_threads
from .overwriting import check_output
from .results import written


def _declare(parser: argparse.ArgumentParser) -> None:
    help = "A model that one of these commands saved, or a classifier of fastText's."
    parser.add_argument("model", metavar="MODEL", help=help)
    declare_documents(parser)
    declare_split(parser)
    declare_data(parser)
    help = "The file to write instead of standard output. It is CSV, or text for a phrases model."
    declare_output(parser, "FILE", help)
    declare_threads(parser)


def _run(arguments: argparse.Namespace) -> Result:
    if is_fasttext_file(arguments.model):
        model: Any = TextClassifier.read(arguments.model)
    else:
        model = load(arguments.model, mmap=True, verify=True)
    if type(model) not in MODELS.values():
        raise InputError(
            f"{arguments.model}: holds a {type(model).__name__}, which this command cannot apply"
        )
    if isinstance(model, Phrases):  # which gives text for text, and so may work in place
        check_output(arguments.output, arguments.model)
    else:
        check_output(arguments.output, arguments.model, arguments.data, *arguments.sources)
        warn_unless_csv(arguments.output)
    model.set_params(threads=arguments.threads, progress=None)
    rules = fitted_of(model).rules
    if isinstance(model, Phrases):
        rules = keeping_stop_words(rules)
    corpus = read_for(model, rules, arguments)
    if isinstance(model, Phrases):
        return _write_documents(model.transform(corpus), arguments)
    if isinstance(model, MixtureModel):
        table = model.document_table(corpus)
    else:
        features = zip(model.get_feature_names_out(), model.transform(corpus).T, strict=True)
        ids = {"id": corpus.ids or range(len(corpus))}
        table = origin_of(corpus).metadata.table(ids, dict(features))

    if arguments.output:
        table.to_csv(arguments.output)
        return written(arguments.output, len(table), "documents")
    if arguments.json:
        return Result(list(table), [])
    text = io.StringIO()
    write_csv(table, text)
    return Result(None, text.getvalue().removesuffix("\r\n").split("\r\n"))


def _write_documents(corpus: Corpus, arguments: argparse.Namespace) -> Result:
    """As text with a document on each line, which the other commands read."""
    lines = (" ".join(map(str, tokens)) for tokens in corpus)
    if not arguments.output:
        return Result(list(corpus), []) if arguments.json else Result(None, list(lines))
    with open_output(arguments.output) as file:
        file.writelines(to_utf8(f"{line}\n") for line in lines)
    return written(arguments.output, len(corpus), "documents")


COMMAND = Command(
    "transform", "Write each document's vector, topics or scores as a row of CSV.", _declare, _run
)
