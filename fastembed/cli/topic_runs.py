"""The subcommands that fit a topic model several times, and compare the runs."""

import argparse

from ..basics.options import options_of
from ..files.atomic import require_writable
from ..files.plots import require_picture, save_picture
from ..files.table import Table
from ..models.model import checked_rules, fitted_of
from ..topics import LDA, compare_topic_counts
from ..topics.stability import stability_on_own_documents
from .command import Command, Result, add_flags, given
from .documents import declare_documents, declare_preparing, prepared, read_documents
from .flags import DEFAULT, declare_output, declare_plot, integers
from .results import table_result
from .saved_topics import declare_topic_model, open_topics, require_mixture

_SHARED_OPTIONS = [o for o in options_of(LDA) if o.name not in ("n_topics", "checkpoint")]


def _declare_stability(parser: argparse.ArgumentParser) -> None:
    declare_topic_model(parser)
    help = "How many times to train the model again, each time with another seed." + DEFAULT
    parser.add_argument("--runs", type=int, default=5, metavar="N", help=help)
    declare_output(parser, "MODEL", "Save the most typical run, whose topics are those listed.")
    help = "The number of threads. By default, the model's own setting is used."
    parser.add_argument("--threads", type=int, metavar="N", help=help)


def _stability(arguments: argparse.Namespace) -> Result:
    model = require_mixture(open_topics(arguments.model, mmap=False), "stability")
    if arguments.output:
        require_writable(arguments.output)
    if arguments.threads is not None:
        model.set_params(threads=arguments.threads)
    result = stability_on_own_documents(model, arguments.runs)
    if arguments.output:
        result.model.save(arguments.output)
    # The numbers are those of the typical run, so only the words say which topic is meant.
    topics = result.table["topic"]
    words = [", ".join(str(w) for w, _ in result.model.top_words(topic)) for topic in topics]
    labels = fitted_of(result.model).learned.topic_names
    naming = {"topic": topics, "label": labels} if labels else {"topic": topics}
    listed = table_result(Table(naming | {"stability": result.table["stability"], "words": words}))
    facts = {"output": arguments.output, "seed": result.model.seed, "topics": listed.data}
    return Result(facts, listed.lines)


def _declare_comparison(parser: argparse.ArgumentParser) -> None:
    declare_documents(parser)
    help = "The numbers of topics to try, such as `10,20,40`."
    parser.add_argument("--n-topics", type=integers, required=True, metavar="A,B,...", help=help)
    help = "The share of the documents that is held out to measure perplexity." + DEFAULT
    parser.add_argument("--held-out", type=float, default=0.1, metavar="N", help=help)
    help = "Add the topics' mean stability over N runs with different seeds."
    parser.add_argument("--stability-runs", type=int, metavar="N", help=help)
    declare_plot(parser)
    add_flags(parser, "training", _SHARED_OPTIONS)
    declare_preparing(parser, taken=_SHARED_OPTIONS)


def _compare(arguments: argparse.Namespace) -> Result:
    model = LDA(n_topics=min(arguments.n_topics), **given(arguments, _SHARED_OPTIONS))
    rules = checked_rules(model)
    if arguments.plot:
        require_picture(arguments.plot)
    table = compare_topic_counts(
        prepared(read_documents(arguments, rules, model.threads, model.progress), arguments),
        arguments.n_topics,
        model=model,
        held_out=arguments.held_out,
        stability_runs=arguments.stability_runs,
    )
    if arguments.plot:
        save_picture(table.plot()[0], arguments.plot)
    return table_result(table)


COMMANDS = [
    Command(
        "stability", "Find which topics come back with other seeds.", _declare_stability, _stability
    ),
    Command(
        "compare-topics", "Score LDA with several numbers of topics.", _declare_comparison, _compare
    ),
]
