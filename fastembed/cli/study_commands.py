"""The subcommands that relate a saved model's topics to its documents' metadata."""

import argparse
import json
from typing import Any

from ..basics.errors import InputError
from ..corpus.origin import SOURCE_COLUMN
from ..files.plots import require_picture, save_picture
from ..files.table import Table
from ..topics.analysis.study import PERIODS
from ..topics.formula import column_names
from ..topics.mixture_model import MixtureModel
from .command import Command, Result
from .data_file import read_columns
from .extensions import warn_unless_csv
from .flags import declare_output, declare_plot, integers
from .overwriting import check_output
from .results import table_result, written
from .saved_topics import declare_topic_model, open_topics, require_mixture
from .topic_labels import declare_labels, labels_file, read_labels

_INTERVAL_OPTIONS = ("topics", "cluster", "level", "df")


def _declare_effects(parser: argparse.ArgumentParser) -> None:
    declare_topic_model(parser)
    help = "The terms to test, such as `'party + bs(year, df=5)'`, which name columns of metadata."
    parser.add_argument("formula", metavar="FORMULA", help=help)
    help = (
        "A CSV, TSV, JSON, Excel or Parquet table of columns to add to the model's metadata. It "
        "has a row for each document, in the same order. If the documents were split, it may have "
        "one for each passage instead."
    )
    parser.add_argument("--data", metavar="FILE", help=help)
    _declare_results(parser)
    parser.add_argument("--term", metavar="NAME", help="The term to plot, if there are several.")
    _declare_intervals(parser, "intervals")


def _effects(arguments: argparse.Namespace) -> Result:
    if arguments.term and not arguments.plot:
        raise InputError("--term chooses what is plotted; add --plot FILE")
    model, options, data = _open(arguments, "a test of effects"), _intervals(arguments), None
    if arguments.data:
        names = [*column_names(arguments.formula), *filter(None, [options.get("cluster")])]
        data = read_columns(arguments.data, names, [*model.metadata_.columns, SOURCE_COLUMN])
    table = model.effects(arguments.formula, data, labels=read_labels(arguments.labels), **options)
    if arguments.plot:
        save_picture(model.plot_effects(table, arguments.term), arguments.plot)
    return _result(table, arguments.output)


def _declare_prevalence(parser: argparse.ArgumentParser) -> None:
    declare_topic_model(parser)
    help = "The column of the training documents' metadata that puts them into groups."
    parser.add_argument("column", metavar="COLUMN", help=help)
    help = "Give the table a row for each such period, if the column holds dates."
    parser.add_argument("--period", choices=list(PERIODS), help=help)
    _declare_results(parser)
    group = _declare_intervals(parser, "the plot")
    help = "The curve's degrees of freedom; with more, it bends more. The default is 6."
    group.add_argument("--df", type=int, metavar="N", help=help)


def _prevalence(arguments: argparse.Namespace) -> Result:
    if (options := _intervals(arguments)) and not arguments.plot:
        raise InputError(
            "--topics, --merge, --cluster, --level and --df apply only to the plot; add --plot FILE"
        )
    model, labels = _open(arguments, "prevalence"), read_labels(arguments.labels)
    table = model.prevalence(arguments.column, period=arguments.period, labels=labels)
    if arguments.plot:
        ax = model.plot_prevalence(arguments.column, labels=labels, **options)
        save_picture(ax, arguments.plot)
    return _result(table, arguments.output)


def _declare_results(parser: argparse.ArgumentParser) -> None:
    declare_labels(parser)
    declare_output(parser, "FILE", "Write the table to this CSV file.")
    declare_plot(parser)


def _declare_intervals(parser: argparse.ArgumentParser, title: str) -> Any:
    """A flag that is not given stays out of the parsed arguments."""
    group = parser.add_argument_group(title, argument_default=argparse.SUPPRESS)
    help = "Use only these topics, such as `3,7`."
    group.add_argument("--topics", type=integers, metavar="A,B,...", help=help)
    help = "Use the sum of some topics under one name, such as `war=3,7`. Repeat it for more."
    group.add_argument("--merge", type=_merged, action="append", metavar="NAME=A,B,...", help=help)
    help = (
        "A column, such as the author. Documents that have the same value in it are not treated as "
        "independent. By default, passages are clustered by the document that they come from."
    )
    group.add_argument("--cluster", metavar="COLUMN", help=help)
    help = "Treat all documents and passages as independent."
    group.add_argument("--no-cluster", dest="cluster", action="store_const", const=None, help=help)
    help = "The confidence level of the intervals. The default is 0.95."
    group.add_argument("--level", type=float, metavar="N", help=help)
    return group


def _merged(text: str) -> tuple[str, list[int]]:
    name, _, topics = text.rpartition("=")
    if not name:
        raise argparse.ArgumentTypeError(f"must be like war=3,7, not {text!r}")
    return name, integers(topics)


def _intervals(arguments: argparse.Namespace) -> dict[str, Any]:
    options = {name: getattr(arguments, name) for name in _INTERVAL_OPTIONS if name in arguments}
    if "merge" in arguments:
        if "topics" in options:
            raise InputError("give --topics or --merge, not both; --merge tax=4 keeps one topic")
        options["topics"] = dict(arguments.merge)
        if len(options["topics"]) < len(arguments.merge):
            raise InputError("--merge has a name twice; list all its topics at once, as in war=3,7")
    return options


def _open(arguments: argparse.Namespace, purpose: str) -> MixtureModel[Any]:
    tables = getattr(arguments, "data", None), labels_file(arguments.labels)
    check_output(arguments.output, arguments.model, *tables)
    warn_unless_csv(arguments.output)
    if arguments.plot:
        require_picture(arguments.plot)
    return require_mixture(open_topics(arguments.model), purpose)


def _result(table: Table, output: str | None) -> Result:
    if output:
        table.to_csv(output)
        return written(output, len(table), "rows")
    listed = table_result(table)
    return Result(json.loads(json.dumps(listed.data, default=str)), listed.lines)  # for dates


COMMANDS = [
    Command("effects", "Test how topics differ with the metadata.", _declare_effects, _effects),
    Command(
        "prevalence",
        "List the topics' shares by group or by date.",
        _declare_prevalence,
        _prevalence,
    ),
]
