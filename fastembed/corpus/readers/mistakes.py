"""Sources that can be read as they are, but were probably meant as something else."""

import glob
import os
import re
import reprlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...basics.errors import InputError, warn
from ...files.locations import Location, with_slashes
from ..symptoms import is_sentence
from .count_files import is_matrix_market

_FILE_NAME = re.compile(r"[^\n\0]{1,250}\.[A-Za-z*][\w*]{0,7}|[^\s\0]{1,250}/[^\s\0]*")
_MOST_NAME_WORDS = 6
_MOST_CELLS = 30  # of a row that is taken for a list of tokens

_HEAD_BYTES = 2**10
_LDA_C = rb"\d+(?: \d+:\d+){9}|(?:\d+(?: \d+:\d+)+ ?(?:\n|[\d: ]*\Z)){2}"
_UCI = rb"(?:\d+ *\n){3}1 \d+ \d+\n(?:\d+ \d+ \d+\n)*[\d ]*\Z"
_NOT_PROSE = {
    re.compile(_LDA_C + b"|" + _UCI): "counts; Corpus.read_counts(path) reads lda-c and UCI files",
    re.compile(rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:'): "JSON; name the text's field with column=",
    re.compile(rb"\s*<(\?xml|!DOCTYPE html|html)\b", re.IGNORECASE): (
        "XML or HTML; take the text out of the markup first"
    ),
}


def check_strings(head: Sequence[Any]) -> None:
    """Warns if the first documents are all spelt like files, and one of those exists."""
    for text in head:
        if not (isinstance(text, str) and ("." in text or "/" in with_slashes(text))):
            return  # sooner than the pattern would tell
    if all(_FILE_NAME.fullmatch(with_slashes(text)) for text in head):
        for name in list(filter(_is_found, head))[:1]:
            warn(
                f"{name!r} is read as a document, since strings in a list are documents; "
                "to read files, pass Path objects, as in [Path(name) for name in names]"
            )


def _is_found(name: str) -> bool:
    """Or is misspelt in a folder that exists, or is a pattern."""
    if os.path.exists(name) or "**/" in with_slashes(name):
        return True
    folder = os.path.dirname(name)  # noqa: PTH120 (Path would give "." for none)
    is_path = folder != "/" and " " not in name  # unlike "/index.html" and "/bin/sh run.sh"
    if is_path and "." in name and os.path.isdir(folder):
        return True
    return "*" in name and any(glob.iglob(name))  # noqa: PTH207


def check_token_lists(head: Sequence[Any]) -> None:
    """Warns if the first documents look like a table's rows, with whole texts in one column."""
    if len(head) == 1 and type(head[0]) is list and len(head[0]) != 1:  # one row makes no table
        return
    if not head or not all(isinstance(row, list | tuple | np.ndarray) for row in head):
        return
    if len(widths := set(map(len, head))) > 1 or not 0 < (width := widths.pop()) <= _MOST_CELLS:
        return
    if not any(map(_may_hold_text, head[: (len(head) + 1) // 2])):
        return  # a column of texts has them in most rows
    spaced = [_are_texts(column) for column in zip(*head, strict=True)]
    if spaced == [True]:
        warn(
            f"the text looks unsplit: {reprlib.repr(head[0])} is a document of one token; "
            "pass strings, or split them into tokens"
        )
    elif len(head) > 1 and any(spaced) and not all(spaced):
        warn(
            f"{reprlib.repr(head[0])} is read as a document of {width} tokens, but looks like a "
            f"row with an unsplit text in it; pass column={spaced.index(True)} to Corpus, or pass "
            "the texts alone, and any tags or labels separately"
        )


def _may_hold_text(row: Sequence[Any]) -> bool:
    """One look at all its cells, since text has white space unless its script has none."""
    spelt = "".join([cell for cell in row if isinstance(cell, str)])
    return not (spelt.isascii() and spelt.isprintable()) or " " in spelt


def _are_texts(cells: Sequence[Any]) -> bool:
    return sum(isinstance(cell, str) and _is_text(cell) for cell in cells) > len(cells) / 2


def _is_text(cell: str) -> bool:
    """As against a word, or a name such as "Lord of the Rings"."""
    words = cell.split(maxsplit=_MOST_NAME_WORDS)
    if len(words) < 3:
        return is_sentence(cell)
    return len(words) > _MOST_NAME_WORDS or not (words[0].istitle() and words[-1].istitle())


def warn_unless_prose(path: Location, head: bytes) -> bool:
    """Judges a file that is to be read as plain text by its first bytes. Says whether it warned."""
    head = head[:_HEAD_BYTES]
    if is_matrix_market(head):
        raise InputError(
            f"{path}: holds counts in the Matrix Market format, not text; read it with "
            "fastembed.Corpus.read_counts(path, vocabulary)"
        )
    for pattern, remedy in _NOT_PROSE.items():
        if pattern.match(head):
            warn(f"{path}: is read as plain text, but looks like {remedy}")
            return True
    return False
