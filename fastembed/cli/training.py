"""One subcommand for each model, with the model's own options as its flags."""

import argparse
import time
from dataclasses import asdict
from functools import partial
from typing import Any

from ..basics.errors import InputError
from ..basics.options import options_of
from ..classify import TextClassifier
from ..corpus.readers.options import FileOptions
from ..embeddings import Word2Vec
from ..files.atomic import require_writable
from ..loading.load import MODELS
from ..models.model import AnyModel, checked_rules, fitted_of
from ..topics import LDA
from .command import Command, Result, add_flags, given
from .documents import declare_documents, declare_preparing, given_filters
from .fit_arguments import declare_fit_arguments, fit_arguments, read_for
from .flags import declare_output
from .overwriting import files_of_options, refuse_overwriting


def _declare(model_class: type[AnyModel], parser: argparse.ArgumentParser) -> None:
    declare_documents(parser)
    declare_output(parser, "MODEL", "The file to save the model in.", required=True)
    if model_class is Word2Vec:
        help = "Start from the best options known, instead of the usual defaults."
        parser.add_argument("--recommended", action="store_true", help=help)
    if model_class is TextClassifier:
        help = "Save a much smaller model, which cannot be trained further."
        parser.add_argument("--quantize", action="store_true", help=help)
    declare_fit_arguments(model_class, parser)
    add_flags(parser, "training", options_of(model_class))
    declare_preparing(parser, taken=options_of(model_class))
    if model_class in (Word2Vec, LDA):
        _declare_cluster(model_class, parser)


def _declare_cluster(model_class: type[AnyModel], parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("on a Ray cluster")
    help = "Train on Ray, in this many worker processes."
    group.add_argument("--workers", type=int, metavar="N", help=help)
    help = "The cluster to join. By default it is the one in `RAY_ADDRESS`, or a new local one."
    group.add_argument("--ray-address", metavar="ADDRESS", help=help)
    if model_class is LDA:
        help = "Fetch the documents and their topics from the workers, and save them in the model."
        group.add_argument("--gather", action="store_true", help=help)


def _run(model_class: type[AnyModel], arguments: argparse.Namespace) -> Result:
    start = time.perf_counter()
    make = Word2Vec.recommended if getattr(arguments, "recommended", False) else model_class
    model = make(**given(arguments, options_of(model_class)))
    checked_rules(model)
    inputs = *arguments.sources, getattr(arguments, "data", None), *files_of_options(arguments)
    require_writable(arguments.output)
    refuse_overwriting(arguments.output, *inputs)
    on_cluster = getattr(arguments, "workers", None) is not None
    sizes = (_fit_on_cluster if on_cluster else _fit_here)(model, arguments)
    labels = ""
    if isinstance(model, TextClassifier):
        model = model.quantize() if arguments.quantize else model
        is_multi_label = fitted_of(model).learned.classes.is_multi_label
        sizes |= {"labels": len(model.classes_), "multi_label": is_multi_label}
        labels = f"{len(model.classes_):,} labels{' (multi-label)' * is_multi_label} and "
    model.save(arguments.output)
    seconds = time.perf_counter() - start
    facts = {
        "output": arguments.output,
        **sizes,
        "words": len(model.vocabulary_),
        "seconds": seconds,
        "history": [asdict(epoch) for epoch in model.history_],
    }
    summary = (
        f"{arguments.output}: {labels}{len(model.vocabulary_):,} words from "
        f"{sizes['tokens']:,} tokens in {seconds:.1f} s; loss {model.history_[-1].loss:.4f}"
    )
    return Result(facts, [summary])


def _fit_here(model: AnyModel, arguments: argparse.Namespace) -> dict[str, int]:
    if getattr(arguments, "ray_address", None):
        raise InputError("--ray-address needs --workers")
    corpus = read_for(model, checked_rules(model), arguments)
    model.fit(corpus, **fit_arguments(model, corpus, arguments))
    return {"documents": len(corpus), "tokens": corpus.n_tokens}


def _fit_on_cluster(model: Any, arguments: argparse.Namespace) -> dict[str, int]:
    if arguments.split is not None or given_filters(arguments):
        raise InputError("workers neither split nor filter; leave out those flags, or --workers")
    if "label_prefix" in arguments:
        raise InputError("workers do not read labels; leave out --label-prefix, or --workers")
    from .. import distributed  # only now, since it imports Ray

    distributed.fit(
        model,
        arguments.sources,
        workers=arguments.workers,
        address=arguments.ray_address,
        gather=getattr(arguments, "gather", False),
        **given(arguments, options_of(FileOptions)),
    )
    return {"tokens": model.history_[-1].tokens}


COMMANDS = [
    Command(
        kind,
        f"Train {model.__name__} and save the model.",
        partial(_declare, model),
        partial(_run, model),
    )
    for kind, model in MODELS.items()
]
