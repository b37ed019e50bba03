"""Scores a classifier on labelled documents."""

import argparse
from dataclasses import fields

from ..classify import TextClassifier
from ..classify.evaluation import evaluation_lines
from ..files.table import Table
from ..models.model import fitted_of
from .classifiers import MODEL_HELP, open_classifier
from .command import Command, Result
from .documents import declare_documents
from .fit_arguments import declare_fit_arguments, fit_arguments, read_for
from .tables import or_none, table_result


def _declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    declare_documents(parser)
    declare_fit_arguments(TextClassifier, parser)
    parser.add_argument("--threads", type=int, metavar="N")
    parser.set_defaults(split=None)


def _run(arguments: argparse.Namespace) -> Result:
    model = open_classifier(arguments.model)
    model.set_params(threads=arguments.threads, progress=None)
    corpus = read_for(model, fitted_of(model).rules, arguments)
    evaluation = model.evaluate(corpus, **fit_arguments(model, corpus, arguments))
    facts = {
        field.name: table_result(value).data if isinstance(value, Table) else or_none(value)
        for field in fields(evaluation)
        for value in [getattr(evaluation, field.name)]
    }
    return Result(facts, evaluation_lines(evaluation))


COMMAND = Command("test", "score a classifier on labelled documents", _declare, _run)
