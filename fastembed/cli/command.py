"""What a subcommand is made of."""

import argparse
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real
from os import PathLike
from typing import Any

from ..basics.options import Option, Rule


@dataclass(frozen=True)
class Result:
    """The same facts for programs (`--json`) and for people."""

    data: Any
    lines: list[str]


@dataclass(frozen=True)
class Command:
    name: str
    help: str
    declare: Callable[[argparse.ArgumentParser], object]
    run: Callable[[argparse.Namespace], Result | None]
    """It gives None if it has written its result already."""


def add_flags(parser: argparse.ArgumentParser, title: str, options: Iterable[Option]) -> None:
    """A flag for each option. One that is not given stays out of the parsed arguments."""
    group = parser.add_argument_group(title, argument_default=argparse.SUPPRESS)
    options = [option for option in options if option.rule.parse]
    for option in options:
        flag, help = flag_for(option.name), shell_help(option, options) + _default(option)
        if option.rule.parse is bool:
            group.add_argument(flag, action=argparse.BooleanOptionalAction, help=help)
        else:
            parse = partial(_parse, option.rule)
            group.add_argument(flag, type=parse, metavar=_placeholder(option.rule), help=help)


def flag_for(name: str) -> str:
    return "--" + name.replace("_", "-")


def shell_help(option: Option, beside: Iterable[Option] = ()) -> str:
    """The option's text as the shell would write it: `min_df=5` becomes `--min-df 5`."""
    names = {other.name for other in beside} - set(option.rule.choices)

    def as_flag(mention: re.Match[str]) -> str:
        name, value = mention[1], mention[2]
        if name not in names:
            return mention[0]
        if value is None or value == "True":
            return f"`{flag_for(name)}`"
        return f"`{flag_for('no_' + name)}`" if value == "False" else f"`{flag_for(name)} {value}`"

    text = re.sub(r"`(\w+)(?:=([^`]+))?`", as_flag, option.help)
    text = re.sub(r"""(?<=[` ])(["'])([\w-]+)\1`""", r"\2`", text)  # a word needs no quotes there
    return text.replace("%", "%%")


def _default(option: Option) -> str:
    default = option.default
    if isinstance(default, bool):
        default = "on" if default else "off"
    elif isinstance(default, tuple):
        default = ",".join(map(str, default)) or None
    return "" if default is None else f" The default is {default}."


def _placeholder(rule: Rule) -> str:
    if rule.choices:
        return "{" + ",".join(rule.choices) + "}"
    if Real in rule.types or (Integral in rule.types and str not in rule.types):
        return "N"
    return "NAME" if str in rule.types or PathLike in rule.types else "A,B,..."


def _parse(rule: Rule, text: str) -> Any:
    try:
        return rule.parse and rule.parse(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"must be {rule.expects}, not {text!r}") from None


def given(arguments: argparse.Namespace, options: Iterable[Option]) -> dict[str, Any]:
    """The options that the command line sets."""
    return {o.name: getattr(arguments, o.name) for o in options if o.name in arguments}
