"""Flags that several subcommands declare."""

import argparse

from ..basics.options import options_of
from ..corpus.options import RunOptions
from .command import shell_help

DEFAULT = " The default is %(default)s."


def help_of(declared: type, name: str) -> str:
    """An option's text, for a flag that stands for it."""
    return next(shell_help(option) for option in options_of(declared) if option.name == name)


def declare_output(
    parser: argparse.ArgumentParser, metavar: str, help: str, *, required: bool = False
) -> None:
    parser.add_argument("-o", "--output", required=required, metavar=metavar, help=help)


def declare_threads(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--threads", type=int, metavar="N", help=help_of(RunOptions, "threads"))


def declare_topn(parser: argparse.ArgumentParser) -> None:
    help = "How many words to list." + DEFAULT
    parser.add_argument("--topn", type=int, default=10, metavar="N", help=help)


def declare_plot(parser: argparse.ArgumentParser) -> None:
    help = "Draw the result in this PNG, SVG or PDF file."
    parser.add_argument("--plot", metavar="FILE", help=help)


def integers(text: str) -> list[int]:
    try:
        return [int(number) for number in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"must be whole numbers with commas, such as 3,7 or 10,20,40, not {text!r}"
        ) from None
