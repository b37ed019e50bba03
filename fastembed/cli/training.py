"""One subcommand for each model, with the model's own options as its flags."""

import argparse
import time
from dataclasses import asdict
from functools import partial
from typing import Any

from .._loading import MODELS
from .._model import Model
from .._options import options_of
from ..embeddings import Doc2Vec
from ..storage.atomic import require_writable
from .command import Command, Result, add_flags, given
from .documents import declare_documents, read_documents


def _declare(model_class: type[Model[Any]], parser: argparse.ArgumentParser) -> None:
    declare_documents(parser)
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the file to write")
    add_flags(parser, "training", options_of(model_class))


def _run(model_class: type[Model[Any]], arguments: argparse.Namespace) -> Result:
    start = time.perf_counter()
    model = model_class(**given(arguments, options_of(model_class)))
    model._check_before_reading()
    require_writable(arguments.output)
    corpus = read_documents(
        arguments,
        tokenizer=model.tokenizer or "whitespace",
        stop_words=model.stop_words,
        threads=model.threads,
        progress=model.progress,
    )
    if isinstance(model, Doc2Vec):
        model.fit(corpus, tags=corpus.ids)
    else:
        model.fit(corpus)
    model.save(arguments.output)
    seconds = time.perf_counter() - start
    facts = {
        "output": arguments.output,
        "documents": len(corpus),
        "tokens": corpus.n_tokens,
        "words": len(model.vocabulary_),
        "seconds": seconds,
        "history": [asdict(epoch) for epoch in model.history_],
    }
    summary = (
        f"{arguments.output}: {len(model.vocabulary_):,} words from {corpus.n_tokens:,} tokens "
        f"in {seconds:.1f} s; loss {model.history_[-1].loss:.4f}"
    )
    return Result(facts, [summary])


COMMANDS = [
    Command(
        kind, f"train {model.__name__} and save it", partial(_declare, model), partial(_run, model)
    )
    for kind, model in MODELS.items()
]
