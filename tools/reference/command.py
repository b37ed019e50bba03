"""The page of the `fastembed` command."""

# ruff: noqa: SLF001 (argparse has no public way to list its arguments)

import argparse
from collections.abc import Iterator

from fastembed.cli.main import COMMANDS, build_parser

from .markdown import paragraphs, prose, table

_INTRODUCTION = """# The command

`fastembed COMMAND --help` prints the same text. For examples, see
[Use the command](../how-to/command.md)."""


def command_page() -> str:
    summary = [[f"[`{c.name}`](#{c.name})", prose(c.help)] for c in COMMANDS]
    parts = [_INTRODUCTION, table(["Command", "What it does"], summary)]
    (subcommands,) = (a for a in build_parser()._actions if a.nargs == argparse.PARSER)
    first_with: dict[str, str] = {}
    for name, parser in subcommands.choices.items():
        parts += [f"## {name}", prose(parser.description), f"```text\n{_usage(parser)}\n```"]
        for title, rows in _groups(parser):
            flags = table(["Argument", "Meaning"], rows)
            if not title:
                parts.append(flags)
            elif (first := first_with.setdefault(flags, name)) == name:
                parts += [f"**{title}**", flags]
            else:
                parts.append(f"**{title}:** the same flags as [`{first}`](#{first}).")
    return paragraphs(parts)


def _usage(parser: argparse.ArgumentParser) -> str:
    needed = [a for a in parser._actions if a.required or not a.option_strings]
    return " ".join([parser.prog, *(_written(a).split(", ")[0] for a in needed), "[flags]"])


def _groups(parser: argparse.ArgumentParser) -> Iterator[tuple[str, list[list[str]]]]:
    positional, own, *titled = parser._action_groups
    groups = [("", positional._group_actions + own._group_actions[1:])]  # the first is --help
    groups += [(g.title[0].upper() + g.title[1:], g._group_actions) for g in titled]
    for title, actions in groups:
        shown = [action for action in actions if action.help != argparse.SUPPRESS]
        if shown:
            yield title, [[f"`{_written(a)}`", prose((a.help or "") % vars(a))] for a in shown]


def _written(action: argparse.Action) -> str:
    value = action.metavar or (
        "{" + ",".join(map(str, action.choices)) + "}" if action.choices else action.dest.upper()
    )
    value = " ".join(value) if isinstance(value, tuple) else value
    value = {"+": f"{value}...", "*": f"[{value}...]", "?": f"[{value}]", 0: ""}.get(
        action.nargs, value
    )
    return ", ".join(f"{flag} {value}".strip() for flag in action.option_strings) or value
