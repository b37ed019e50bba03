"""Scores a classifier on labelled documents."""

import argparse
from dataclasses import fields

from ..classify import TextClassifier
from ..classify.evaluation import evaluation_lines
from ..files.table import Table
from ..models.model import fitted_of
from .classifiers import declare_classifier, open_classifier
from .command import Command, Result
from .documents import declare_documents
from .fit_arguments import declare_fit_arguments, fit_arguments, read_for
from .flags import declare_threads
from .results import or_none, table_result


def _declare(parser: argparse.ArgumentParser) -> None:
    declare_classifier(parser)
    declare_documents(parser)
    declare_fit_arguments(TextClassifier, parser)
    declare_threads(parser)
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


COMMAND = Command("test", "Score a classifier on labelled documents.", _declare, _run)
