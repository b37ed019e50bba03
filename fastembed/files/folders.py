"""Walks folders, on disk and in archives alike, and skips the files that other programs leave."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from ..basics.errors import InputError, naming_file
from .archives import Member, is_archive, members_of
from .locations import Location, with_slashes

_SIDE_FILE = re.compile(
    r"""
    # Spark, Hadoop and Databricks
    _SUCCESS | _temporary | _(common_|spark_)?metadata | _(started|committed)_(vacuum)?\d+
    | .*_\$folder\$ | .*\._COPYING_
    # macOS, Windows, Office, file servers and Python
    | __MACOSX | Icon\r | (?i: (eh)?thumbs\.db | desktop\.ini | \$recycle\.bin ) | ~\$.*
    | System\ Volume\ Information | .*:Zone\.Identifier | @eaDir | lost\+found | __pycache__
    """,
    re.VERBOSE,
)
_TABLE_LOGS = {"_delta_log": "Delta", ".hoodie": "Hudi"}
_WILDCARD = re.compile(r"[*?]|\[.+\]")


@dataclass
class _ArchivedFolder:
    name: str
    children: dict[str, "_ArchivedFolder | Member"] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.name


_Node = Path | _ArchivedFolder | Member
_Above = frozenset[str]
"""The folders that a walk is within, by their real paths."""


def is_pattern(name: str) -> bool:
    return bool(_WILDCARD.search(name))


def files_below(folder: Location) -> list[Location]:
    """Of a folder or an archive, in order of their names."""
    is_folder = os.path.isdir(folder)
    return list(_below(Path(folder) if is_folder else _tree_of(folder), frozenset()))


def files_matching(pattern: Path) -> list[Location]:
    """All that it names or that lies below what it names, each once and in order of their names."""
    parts = pattern.parts[bool(pattern.anchor) :]
    found = {os.fspath(file): file for file in _matching(Path(pattern.anchor), parts, frozenset())}
    return [found[name] for name in sorted(found, key=lambda name: with_slashes(name).split("/"))]


def _below(node: _Node, above: _Above) -> Iterator[Location]:
    node = _entered(node)
    if isinstance(node, Member) or (isinstance(node, Path) and not _is_folder(node)):
        yield node
    elif (within := _within(node, above)) is not None:
        for _, child in _listed(node):
            yield from _below(child, within)


def _matching(node: _Node, parts: Sequence[str], above: _Above) -> Iterator[Location]:
    if not parts or tuple(parts) == ("**",):
        yield from _below(node, above) if not parts or _is_folder(node) else ()
        return
    part, *rest = parts
    if (named := _child(node, part)) is not None:
        children = [named]
    elif not is_pattern(part) or not _is_folder(node):
        return
    elif part == "**":
        if (within := _within(node, above)) is not None:
            yield from _matching(node, rest, above)
            for _, child in _listed(node):
                yield from _matching(child, parts, within)
        return
    else:
        listed = _listed(node, hidden=part.startswith("."))
        children = [child for name, child in listed if fnmatchcase(name, part)]
    for child in children:  # "*.zip/*.txt" leads into archives, but "*/*.txt" does not
        yield from _matching(_entered(child) if is_archive(part) else child, rest, above)


def _within(folder: _Node, above: _Above) -> _Above | None:
    """None for a link back to a folder above, whose files are found anyway."""
    if not isinstance(folder, Path):
        return above
    real = os.path.realpath(folder)
    return None if real in above else above | {real}


def _is_folder(node: _Node) -> bool:
    if isinstance(node, Path):
        return os.path.isdir(node)
    return isinstance(node, _ArchivedFolder)


def _child(node: _Node, name: str) -> _Node | None:
    if isinstance(node, Path):
        return node / name if os.path.lexists(node / name) else None
    return node.children.get(name) if isinstance(node, _ArchivedFolder) else None


def _children(node: _Node) -> dict[str, _Node]:
    if isinstance(node, Path) and _is_folder(node):
        with naming_file(node):
            return {child.name: child for child in node.iterdir()}
    return dict(node.children) if isinstance(node, _ArchivedFolder) else {}


def _listed(folder: _Node, *, hidden: bool = False) -> list[tuple[str, _Node]]:
    children = _children(folder)
    for log in _TABLE_LOGS.keys() & children.keys():
        raise InputError(
            f"{folder}: is a {_TABLE_LOGS[log]} table, whose folder also holds files that were "
            "replaced or deleted; open it with its own library, and pass the Arrow table that "
            "it gives"
        )
    return [
        (name, children[name])
        for name in sorted(children)
        if (hidden or not name.startswith(".")) and not _SIDE_FILE.fullmatch(name)
    ]


def _entered(node: _Node) -> _Node:
    """An archive on disk as a folder, and anything else as it is."""
    if isinstance(node, Path) and is_archive(node) and not _is_folder(node):
        return _tree_of(node)
    return node


def _tree_of(archive: Location) -> _ArchivedFolder:
    top = _ArchivedFolder(os.fspath(archive))
    for member in members_of(archive):
        *folders, name = member.name.split("/")
        node: _ArchivedFolder | Member = top
        for part in folders:
            if isinstance(node, _ArchivedFolder):
                node = node.children.setdefault(part, _ArchivedFolder(f"{node}/{part}"))
        if isinstance(node, Member) or node.children.setdefault(name, member) is not member:
            raise InputError(
                f"{member}: the archive has a file and a folder of one name; unpack it, and read "
                "what it holds"
            )
    return top
