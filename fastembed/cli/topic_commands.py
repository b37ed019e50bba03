"""The subcommands that read a saved topic model."""

import argparse
from typing import Any

from ..basics.errors import InputError
from ..corpus.metadata import column_of_cells
from ..models.model import fitted_of
from ..topics import DynamicLDA
from ..topics.mixture_model import MixtureModel
from ..topics.topic_model import TopicModel
from .command import Command, Result
from .documents import declare_reading, read_texts
from .extensions import warn_unless_csv
from .flags import DEFAULT, declare_output, declare_topn
from .overwriting import check_output
from .results import table_result, written
from .saved_topics import declare_topic_model, open_topics, require_mixture
from .topic_labels import declare_labels, labels_file, read_labels


def list_topics(model: TopicModel[Any], topn: int, relevance: float, time: Any = None) -> Result:
    if time is not None and not isinstance(model, DynamicLDA):
        raise InputError(f"--time needs a DynamicLDA, not a {type(model).__name__}")
    options: dict[str, Any] = {} if time is None else {"time": time}
    if relevance != 1:
        require_mixture(model, "--relevance")
        options["relevance"] = relevance
    name = "probability" if isinstance(model, MixtureModel) else "weight"
    result, learned = Result([], []), fitted_of(model).learned
    labels = getattr(learned, "topic_names", None)
    for topic in range(learned.n_features):
        words = model.top_words(topic, topn, **options)
        listed = [{"word": word, name: value} for word, value in words]
        naming = {"topic": topic, "label": labels[topic]} if labels else {"topic": topic}
        result.data.append(naming | {"words": listed})
        cells = *naming.values(), " ".join(str(word) for word, _ in words)
        result.lines.append("\t".join(map(str, cells)))
    return result


def _declare_topics(parser: argparse.ArgumentParser) -> None:
    declare_topic_model(parser)
    declare_topn(parser)
    help = "How to rank words, from 0, the most distinctive, to 1, the most frequent." + DEFAULT
    parser.add_argument("--relevance", type=float, default=1.0, metavar="N", help=help)
    help = "List the words that a `dynamic-lda` model has at this time, a number or a date."
    parser.add_argument("--time", metavar="TIME", help=help)
    help = (
        "Give a table that adds each topic's mean share, its frequent and exclusive (FREX) words, "
        "its coherence and its exclusivity."
    )
    parser.add_argument("--table", action="store_true", help=help)
    declare_output(parser, "CSV", "With `--table`, write the table to this CSV file.")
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
    check_output(arguments.output, arguments.model, labels_file(arguments.labels))
    warn_unless_csv(arguments.output)
    model = require_mixture(model, "--table").set_params(threads=None)
    table = model.topic_table(arguments.topn, labels=read_labels(arguments.labels))
    if not arguments.output:
        return table_result(table)
    table.to_csv(arguments.output)
    return written(arguments.output, len(table), "topics")


def _declare_report(parser: argparse.ArgumentParser) -> None:
    declare_topic_model(parser)
    declare_output(parser, "PAGE", "The HTML file to write.", required=True)
    help = "The files that the model was trained on, so that the page can quote their wording."
    parser.add_argument("--texts", dest="sources", nargs="+", metavar="SOURCE", help=help)
    declare_labels(parser)
    declare_reading(parser)


def _report(arguments: argparse.Namespace) -> Result:
    model = require_mixture(open_topics(arguments.model), "the report")
    inputs = arguments.model, labels_file(arguments.labels), *(arguments.sources or ())
    check_output(arguments.output, *inputs)
    corpus = fitted_of(model).learned.corpus
    texts = read_texts(arguments, corpus) if arguments.sources else None
    model.report(arguments.output, texts=texts, labels=read_labels(arguments.labels))
    return Result({"output": arguments.output}, [arguments.output])


COMMANDS = [
    Command("topics", "List the top words of each topic.", _declare_topics, _topics),
    Command("report", "Write a web page for exploring the topics.", _declare_report, _report),
]
