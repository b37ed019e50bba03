"""The flags for what some models are told of their documents: covariates, labels and times."""

import argparse
from typing import Any

from ..basics.columns import is_missing
from ..basics.errors import InputError
from ..classify import TextClassifier
from ..corpus import Corpus
from ..corpus.corpus import origin_of
from ..corpus.origin import SOURCE_COLUMN
from ..corpus.readers.line_labels import FASTTEXT_PREFIX, LABEL_COLUMN
from ..corpus.tokenizers import TextRules
from ..embeddings import Doc2Vec
from ..models.model import AnyModel, fitted_of
from ..storage import is_model_file
from ..topics import CovariateLDA, DynamicLDA, LabeledLDA
from ..topics.formula import column_names, data_for, with_columns
from .data_file import read_columns
from .documents import prepared, read_documents


def declare_data(parser: argparse.ArgumentParser) -> None:
    help = (
        "A CSV, TSV, JSON, Excel or Parquet table of the model's covariates, times or labels, with "
        "a row for each document in the same order. By default they come from the documents' own "
        "table."
    )
    parser.add_argument("--data", metavar="FILE", help=help)


def declare_fit_arguments(model_class: type[AnyModel], parser: argparse.ArgumentParser) -> None:
    if model_class is DynamicLDA:
        help = "The column that holds each document's time, as a number or a date."
        parser.add_argument("--times", required=True, metavar="COLUMN", help=help)
    if model_class is LabeledLDA:
        help = "The column that holds the labels."
        parser.add_argument("--labels", required=True, metavar="COLUMN", help=help)
    if model_class is TextClassifier:
        help = (
            f"The column of a table that holds the labels. The default is `{LABEL_COLUMN}`. In a "
            f"file of lines, the labels are the words that start with `{FASTTEXT_PREFIX}`."
        )
        parser.add_argument("--labels", default=LABEL_COLUMN, metavar="COLUMN", help=help)
    if model_class in (LabeledLDA, TextClassifier):
        help = "The text between several labels in one cell, such as `;`."
        parser.add_argument("--label-separator", metavar="TEXT", help=help)
    if model_class in (CovariateLDA, DynamicLDA, LabeledLDA, TextClassifier):
        declare_data(parser)


def read_for(model: AnyModel, rules: TextRules, arguments: argparse.Namespace) -> Corpus:
    """The prepared documents, with the columns that the model needs."""
    if isinstance(model, TextClassifier) and _has_labelled_lines(arguments):
        return prepared(_read_labelled_lines(model, rules, arguments), arguments)
    names, path = _needed_columns(model, arguments), getattr(arguments, "data", None)
    names = [name for name in names if name != SOURCE_COLUMN or arguments.split is None]
    if path and not names:
        raise InputError(f"this {type(model).__name__} needs no columns; leave out --data")
    if names and not path and "column" not in arguments and not is_model_file(arguments.sources[0]):
        raise InputError(
            f"{type(model).__name__} needs the columns {names}; read a table with --column, or "
            "give them in --data FILE"
        )
    corpus = read_documents(arguments, rules, model.threads, model.progress, [] if path else names)
    if path:
        known = origin_of(corpus).metadata.columns
        data = read_columns(path, names, known, getattr(arguments, "labels", None))
        corpus = with_columns(corpus, data_for(corpus, data).columns)
    return prepared(corpus, arguments)


def _has_labelled_lines(arguments: argparse.Namespace) -> bool:
    """Whether a classifier needs labels, and no flag says that they are anywhere else."""
    if getattr(arguments, "labels", None) != LABEL_COLUMN or arguments.data:
        return False
    is_by_line = "column" not in arguments and getattr(arguments, "document", "line") == "line"
    return is_by_line and not is_model_file(arguments.sources[0])


def _read_labelled_lines(
    model: AnyModel, rules: TextRules, arguments: argparse.Namespace
) -> Corpus:
    corpus = read_documents(arguments, rules, model.threads, model.progress, (), FASTTEXT_PREFIX)
    if not any(origin_of(corpus).metadata.columns[LABEL_COLUMN].values):
        prefix = getattr(arguments, "label_prefix", FASTTEXT_PREFIX)
        raise InputError(
            f"{arguments.sources[0]}: no line has a label such as {prefix}spam; give another mark "
            "with --label-prefix, or read a table with --column and --labels"
        )
    return corpus


def fit_arguments(model: AnyModel, corpus: Corpus, arguments: argparse.Namespace) -> dict[str, Any]:
    origin = origin_of(corpus)
    if isinstance(model, Doc2Vec) and origin.are_ids_an_index:
        return {"tags": corpus.ids}  # a saved corpus's, even if they are integers
    if isinstance(model, DynamicLDA):
        return {"times": arguments.times}
    if isinstance(model, LabeledLDA):
        return {"labels": _labels(corpus, arguments)}
    if isinstance(model, TextClassifier):
        return {"y": _labels(corpus, arguments)}
    return {}


def _labels(corpus: Corpus, arguments: argparse.Namespace) -> Any:
    """The name of their column, or a list for each document."""
    if arguments.label_separator is None:
        return arguments.labels
    if not arguments.label_separator:
        raise InputError("--label-separator is empty; give the text between labels, as ';'")
    column = origin_of(corpus).metadata.column(arguments.labels, "labels")
    cells = column.without_merged_cells().values.tolist()
    return [_split(cell, arguments.label_separator) for cell in cells]


def _needed_columns(model: AnyModel, arguments: argparse.Namespace) -> list[str]:
    if isinstance(model, CovariateLDA):
        return column_names(str(model.formula))
    if isinstance(model, DynamicLDA):
        return [arguments.times if "times" in arguments else fitted_of(model).learned.column]
    return [arguments.labels] if "labels" in arguments else []


def _split(cell: Any, separator: str) -> Any:
    if is_missing(cell):
        return []
    if isinstance(cell, list):
        return cell
    text = f"{cell:.15g}" if isinstance(cell, float) else str(cell)
    return [label for part in text.split(separator) if (label := part.strip())]
