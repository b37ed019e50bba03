"""Parses the command line, runs a command, and turns its result or error into text."""

import argparse
import json
import os
import re
import sys
import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any, NoReturn

from .._version import __version__
from ..basics.errors import FastembedError
from . import (
    convert,
    corpus,
    demo,
    info,
    predict,
    scoring,
    study_commands,
    topic_commands,
    topic_runs,
    training,
    transform,
    vector_commands,
)
from .command import Command
from .output import print_lines, standardise_output
from .remedies import shell_message, with_flags

COMMANDS: list[Command] = [
    corpus.COMMAND,
    *training.COMMANDS,
    *vector_commands.COMMANDS,
    *topic_commands.COMMANDS,
    *topic_runs.COMMANDS,
    *study_commands.COMMANDS,
    scoring.COMMAND,
    predict.COMMAND,
    transform.COMMAND,
    convert.COMMAND,
    info.COMMAND,
    demo.COMMAND,
]

_BAD_INPUT, _BAD_USAGE, _INTERRUPTED, _BROKEN_PIPE = 1, 2, 130, 141


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviated flag would stop working as soon as a later release added a similar one.
        settings.update(allow_abbrev=False, add_help=False)
        super().__init__(**settings)
        self.add_argument("-h", "--help", action="help", help="Show this help and exit.")

    def error(self, message: str) -> NoReturn:
        print_lines([f"{self.prog}: {message} (see --help)"], sys.stderr)
        self.exit(_BAD_USAGE)


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="fastembed", description="Learn vectors, topics and labels from text.")
    help = "Show the version and exit."
    parser.add_argument("--version", action="version", version=__version__, help=help)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in COMMANDS:
        own = commands.add_parser(command.name, help=command.help, description=command.help)
        command.declare(own)
        own.add_argument("--json", action="store_true", help="Print the result as JSON.")
        own.set_defaults(run=command.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    standardise_output()
    arguments = build_parser().parse_args(argv)
    try:
        with warnings.catch_warnings():
            complain_once = cache(_complain)
            warnings.showwarning = lambda message, *_: complain_once(
                with_flags(f"warning: {message}")
            )
            result = arguments.run(arguments)
        if result is not None:
            print_lines([json.dumps(result.data)] if arguments.json else result.lines, sys.stdout)
    except FastembedError as error:
        _complain(shell_message(error, arguments))
        return _BAD_INPUT
    except MemoryError:
        _complain("out of memory")
        return _BAD_INPUT
    except KeyboardInterrupt:
        _complain("interrupted")
        return _INTERRUPTED
    except BrokenPipeError:  # as after `| head`; Python would fail again when it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    return 0


def _complain(message: str) -> None:
    print_lines(["fastembed: " + re.sub(r"\s*[\r\n]\s*", " ", message)], sys.stderr)
