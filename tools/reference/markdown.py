"""Turns a docstring into Markdown."""

import inspect
import re
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"

_TABLES = {
    "Args": ("Argument", "Meaning"),
    "Attributes": ("Attribute", "Meaning"),
    "Options": ("Option", "Default", "Meaning"),
    "Raises": ("Error", "Cause"),
    "Results": ("Attribute", "Meaning"),
}
_SECTION = re.compile(r"^([A-Z][a-z]+):\n((?: {4}.*\n?)+)", re.MULTILINE)
_EXAMPLE = re.compile(r"^>>> .*(?:\n.+)*", re.MULTILINE)
_CODE = re.compile(r"(`[^`]+`)")


def from_docstring(documented: object, heading: str = "") -> str:
    """Sections get headings that begin with `heading`, such as "##". Without one they get none."""
    text = inspect.getdoc(documented) or ""
    parts, done = [], 0
    blocks = sorted([*_SECTION.finditer(text), *_EXAMPLE.finditer(text)], key=re.Match.start)
    for block in blocks:
        parts.append(prose(text[done : block.start()]))
        title = block[1] if block.re is _SECTION else "Example"
        if heading and f"{heading} {title}" not in parts:
            parts.append(f"{heading} {title}")
        parts.append(_section(title, block[2]) if block.re is _SECTION else _example(block[0]))
        done = block.end()
    return paragraphs([*parts, prose(text[done:])])


def paragraphs(parts: Iterable[str]) -> str:
    return "\n\n".join(part.strip("\n") for part in parts if part.strip())


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in line) + " |"
        for line in lines
    )


def prose(text: str) -> str:
    """Makes links of the pages that it names, and escapes what Markdown would take for markup."""
    parts = _CODE.split(text)
    for n in range(0, len(parts), 2):
        plain = re.sub(r"\*|\b_+(?=\w)", _escaped, parts[n]).replace("<", "&lt;")
        parts[n] = re.sub(r"docs/([\w/-]+\.md)(#[\w-]+)?", _link, plain)
    return "".join(parts)


def _link(mention: re.Match[str]) -> str:
    title = (DOCS / mention[1]).read_text("utf-8").partition("\n")[0].removeprefix("# ")
    return f"[{title}](../{mention[1]}{mention[2] or ''})"


def _escaped(marks: re.Match[str]) -> str:
    return "".join("\\" + mark for mark in marks[0])


def _section(title: str, body: str) -> str:
    body = textwrap.dedent(body)
    if title not in _TABLES:
        return f"**{title}:** {prose(body)}"
    rows = []
    for entry in re.split(r"\n(?=\S)", body):
        head, meaning = re.split(r":\s+", entry + " ", maxsplit=1)
        names, _, default = head.partition("=")
        cells = [", ".join(f"`{name}`" for name in names.split(", ")), prose(meaning)]
        if "Default" in _TABLES[title]:
            cells.insert(1, f"`{default}`")
        rows.append(cells)
    return table(_TABLES[title], rows)


def _example(text: str) -> str:
    shown = re.sub(r" *# doctest:.*", "", text)
    return f"```pycon\n{shown}\n```"
