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
from .overwriting import check_output


def _declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    declare_documents(parser)
    declare_split(parser)
    declare_data(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="by default, standard output")
    parser.add_argument("--threads", type=int, metavar="N")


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
        return _written(arguments.output, len(table))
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
    return _written(arguments.output, len(corpus))


def _written(path: str, n_documents: int) -> Result:
    return Result(
        {"output": path, "documents": n_documents}, [f"{path}: {n_documents:,} documents"]
    )


COMMAND = Command("transform", "write a row of features for each document", _declare, _run)
