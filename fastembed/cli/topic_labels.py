"""The topics' names that `--labels` gives: one for each topic, or a table that the report saved."""

import argparse
import os
import re

from ..basics.errors import InputError
from ..corpus.readers.files import Files
from ..corpus.readers.options import FileOptions
from ..files.compression import plain_suffix

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
_TOPIC = re.compile(r"([0-9]{1,9})(?:[.,]0{1,2})?")  # a spreadsheet may add decimals
# The apostrophes with which the report's export.js keeps a spreadsheet from running a name.
_FORMULA_GUARD = re.compile(r"""(^|[;\t\r\n])'(?=['"\s]*[-=+@])""")


def declare_labels(parser: argparse.ArgumentParser) -> None:
    help = (
        "A name for each topic, or a table with the columns `topic` and `label`, such as the CSV "
        "file that the report exports."
    )
    parser.add_argument("--labels", nargs="+", metavar="NAME", help=help)


def read_labels(values: list[str] | None) -> list[str] | dict[int, str] | None:
    """The names as they are; or by topic, if the one value is a file of `topic,label` rows."""
    if not (values and labels_file(values)):
        return values
    labels: dict[int, str] = {}
    for number, label in _rows(values[0]):
        if not (number or label):
            continue
        if not (match := _TOPIC.fullmatch(number)):
            raise InputError(
                f"{values[0]}: the topic of the label {label!r} is {number!r}; "
                "it must be a topic's number, such as 0"
            )
        if (topic := int(match[1])) in labels:
            raise InputError(f"{values[0]}: topic {topic} has two rows; keep one")
        labels[topic] = _FORMULA_GUARD.sub(r"\1", label)
    return {topic: label for topic, label in labels.items() if label}


def labels_file(values: list[str] | None) -> str | None:
    """A table that does not exist counts too, so that its name does not become a label."""
    if values is None or len(values) != 1:
        return None
    is_file = os.path.isfile(values[0]) or plain_suffix(values[0]) in _TABLE_SUFFIXES
    return values[0] if is_file else None


def _rows(path: str) -> list[tuple[str, str]]:
    table = Files([path], FileOptions(column="label", id_column="topic"))
    try:
        labels = [_text(cell) for cell in table.texts()]
    except InputError as error:
        if isinstance(error.__cause__, UnicodeError):  # --labels has no flag for the encoding
            raise InputError(f"{path}: is not UTF-8; save it as 'CSV UTF-8' or as .xlsx") from error
        raise
    return list(zip(map(_text, table.columns.ids), labels, strict=True))


def _text(cell: object) -> str:
    return "" if cell is None else str(cell).strip()
