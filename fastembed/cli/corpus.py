"""Reads and prepares documents once, for any number of later commands."""

import argparse

from ..basics.options import options_of
from ..corpus import Corpus
from ..corpus.corpus import origin_of
from ..corpus.tokenizers import TextRules
from ..files.atomic import require_writable
from ..models.model import Model
from ..storage import is_model_file
from .command import Command, Result, add_flags, given
from .documents import declare_documents, declare_preparing, prepared, read_documents
from .flags import declare_output
from .overwriting import files_of_options, refuse_overwriting

_OPTIONS = [o for o in options_of(Model) if o.name in ("tokenizer", "stop_words", "threads")]


def declare_tokens(parser: argparse.ArgumentParser) -> None:
    add_flags(parser, "splitting into tokens", _OPTIONS)
    declare_preparing(parser)


def corpus_from(arguments: argparse.Namespace) -> Corpus:
    options = given(arguments, _OPTIONS)
    rules = TextRules.of(options.get("tokenizer", "whitespace"), options.get("stop_words"))
    corpus = read_documents(arguments, rules, options.get("threads"), progress=None)
    if "tokenizer" in options and origin_of(corpus).form == "text":
        rules.require_same_tokenizer(corpus.tokenizer)
    if "stop_words" in options:  # which a saved corpus may still hold
        corpus = Corpus(corpus, stop_words=options["stop_words"])
    return prepared(corpus, arguments)


def _declare(parser: argparse.ArgumentParser) -> None:
    declare_documents(parser)
    declare_output(parser, "CORPUS", "The file to save the corpus in.", required=True)
    declare_tokens(parser)


def _run(arguments: argparse.Namespace) -> Result:
    require_writable(arguments.output)
    # A saved corpus may be split or filtered in place.
    texts = (source for source in arguments.sources if not is_model_file(source))
    refuse_overwriting(arguments.output, *texts, *files_of_options(arguments))
    corpus = corpus_from(arguments)
    corpus.save(arguments.output)
    sizes = {"documents": len(corpus), "tokens": corpus.n_tokens, "words": len(corpus.vocabulary)}
    listed = ", ".join(f"{count:,} {name}" for name, count in sizes.items())
    return Result({"output": arguments.output, **sizes}, [f"{arguments.output}: {listed}"])


COMMAND = Command(
    "corpus", "Read, split and filter documents, and save them for other commands.", _declare, _run
)
