"""The subcommands that read a saved topic model."""

import argparse
from typing import Any

from ..basics.errors import InputError
from ..corpus.metadata import column_of_cells
from ..models.model import fitted_of
from ..topics import DynamicLDA
from ..topics.mixture_model import MixtureModel
from ..topics.topic_model import TopicModel
from . import topic_runs
from .command import Command, Result
from .documents import declare_reading, read_texts
from .extensions import warn_unless_csv
from .labels import read_labels
from .overwriting import check_output
from .saved_topics import open_topics, require_mixture
from .tables import table_result


def declare_labels(parser: argparse.ArgumentParser) -> None:
    help = "a name for each topic, or the CSV file of names that the report exports"
    parser.add_argument("--labels", nargs="+", metavar="NAME", help=help)


def list_topics(model: TopicModel[Any], topn: int, relevance: float, time: Any = None) -> Result:
    if time is not None and not isinstance(model, DynamicLDA):
        raise InputError(f"--time needs a DynamicLDA, not a {type(model).__name__}")
    if relevance != 1:
        require_mixture(model, "--relevance")
    result, learned = Result([], []), fitted_of(model).learned
    labels = getattr(learned, "topic_names", None)
    for topic in range(learned.n_features):
        if isinstance(model, DynamicLDA):
            name, words = (
                "probability",
                model.top_words(topic, topn, relevance=relevance, time=time),
            )
        elif isinstance(model, MixtureModel):
            name, words = "probability", model.top_words(topic, topn, relevance=relevance)
        else:
            name, words = "weight", model.top_words(topic, topn)
        listed = [{"word": word, name: value} for word, value in words]
        naming = {"topic": topic, "label": labels[topic]} if labels else {"topic": topic}
        result.data.append(naming | {"words": listed})
        cells = *naming.values(), " ".join(str(word) for word, _ in words)
        result.lines.append("\t".join(map(str, cells)))
    return result


def _declare_topics(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("--topn", type=int, default=10, metavar="N", help="how many (default: 10)")
    parser.add_argument(
        "--relevance",
        type=float,
        default=1.0,
        metavar="N",
        help="from 0, the most distinctive words, to 1, the most frequent (default: 1)",
    )
    parser.add_argument("--time", metavar="TIME", help="of a dynamic-lda: a number or a date")
    help = "add each topic's prevalence, FREX words, coherence and exclusivity"
    parser.add_argument("--table", action="store_true", help=help)
    parser.add_argument("-o", "--output", metavar="CSV", help="the file to write the table to")
    declare_labels(parser)


def _topics(arguments: argparse.Namespace) -> Result:
    model = open_topics(arguments.model)
    if not arguments.table:
        if arguments.output or arguments.labels:
            raise InputError("--output and --labels are for the table; add --table")
        time = arguments.time and column_of_cells([arguments.time]).values[0]
        return list_topics(model, arguments.topn, arguments.relevance, time)
    if arguments.time:
        raise InputError("the table is of all times together; leave out --time or --table")
    if arguments.relevance != 1:
        raise InputError("the table has FREX words in place of --relevance; leave one flag out")
    check_output(arguments.output, arguments.model)
    warn_unless_csv(arguments.output)
    model = require_mixture(model, "--table").set_params(threads=None)
    table = model.topic_table(arguments.topn, labels=read_labels(arguments.labels))
    if not arguments.output:
        return table_result(table)
    table.to_csv(arguments.output)
    facts = {"output": arguments.output, "topics": len(table)}
    return Result(facts, [f"{arguments.output}: {len(table):,} topics"])


def _declare_report(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("-o", "--output", required=True, metavar="PAGE", help="the file to write")
    parser.add_argument(
        "--texts", dest="sources", nargs="+", metavar="SOURCE", help="the training files, to quote"
    )
    declare_labels(parser)
    declare_reading(parser)


def _report(arguments: argparse.Namespace) -> Result:
    model = require_mixture(open_topics(arguments.model), "the report")
    check_output(arguments.output, arguments.model, *arguments.sources or ())
    corpus = fitted_of(model).learned.corpus
    texts = read_texts(arguments, corpus) if arguments.sources else None
    model.report(arguments.output, texts=texts, labels=read_labels(arguments.labels))
    return Result({"output": arguments.output}, [arguments.output])


COMMANDS = [
    Command("topics", "list the top words of each topic", _declare_topics, _topics),
    Command("report", "write a page about the topics", _declare_report, _report),
    *topic_runs.COMMANDS,
]
