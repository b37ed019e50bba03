"""The options of `Corpus` that say how files and tables are read."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from ...basics.errors import InputError
from ...basics.options import TEXT, Rule, check_options, one_of, option, options_of

Name = str | int
"""A column's or a sheet's name, or its position from 0."""


def _is_name(name: object) -> bool:
    return isinstance(name, str) or (isinstance(name, Integral) and int(name) >= 0)


_NAME = Rule("a name, or a position from 0", (str, Integral), _is_name, str).or_none()
_NAMES = Rule(
    "a list of columns' names, or a dict or data frame with a value for each document",
    (Sequence,),
    lambda names: all(map(_is_name, names)),
    lambda text: [name.strip() for name in text.split(",")],
).or_none()
_DELIMITER = Rule(
    "one character, such as ';' or a tab",
    (str,),
    lambda mark: len(mark) == 1 and mark not in '"\r\n\0 ',
    lambda argument: argument.replace("\\t", "\t"),
).or_none()
_PREFIX = Rule(
    "a string without white space, such as '__label__'",
    (str,),
    lambda prefix: prefix.split() == [prefix] and "\0" not in prefix,
    str,
).or_none()


@dataclass(frozen=True)
class FileOptions:
    encoding: str = option(
        "utf-8", TEXT, 'The encoding of text files, such as `"cp1252"`. It is never guessed.'
    )
    errors: str = option(
        "strict",
        TEXT,
        'What to do with bytes that cannot be decoded. `"strict"` raises an error that names the '
        'line, and `"replace"` reads on. The names are those of Python\'s `open`.',
    )
    document: str = option(
        "line", one_of("line", "file"), "Whether each line or each whole file is one document."
    )
    column: Name | None = option(
        None,
        _NAME,
        "The column of a table that holds the text. Use a position if the table has no header. By "
        "default, a text file is not read as a table.",
    )
    id_column: Name | None = option(
        None, _NAME, "The column of a table that holds each document's name.", saved=False
    )
    delimiter: str | None = option(
        None,
        _DELIMITER,
        "What separates the cells of a CSV or TSV file. By default, it is the tab, comma, "
        "semicolon or bar that is found in the header.",
    )
    metadata: Sequence[Name] | None = option(
        None,
        _NAMES,
        "Further columns of a table to keep with the documents, such as their year and author.",
        saved=False,
    )
    sheet: Name | None = option(
        None,
        _NAME,
        "The sheet of an Excel workbook to read. By default, it is the one that has the column.",
    )
    label_prefix: str | None = option(
        None,
        _PREFIX,
        "The prefix that marks labels in the lines of a text file, as in fastText's files. The "
        'labels are taken out of the text, and become the metadata\'s column `"label"`.',
    )

    def __post_init__(self) -> None:
        check_options(self)
        if self.column is None and (self.id_column is not None or self.delimiter or self.metadata):
            raise InputError(
                "id_column=, metadata= and delimiter= need column= too, to say which column holds "
                "the text; for a source without columns, give metadata a dict of names and values"
            )
        if self.column is not None and self.document == "file":
            raise InputError(
                "pass column= to read a document from each row, or document='file' to read one "
                "from each file, but not both"
            )
        if self.label_prefix is not None and self.column is not None:
            raise InputError(
                "label_prefix= is for files of lines, not for tables; leave it out, and keep the "
                "labels' column with metadata="
            )
        if self.label_prefix is not None and self.document == "file":
            raise InputError(
                "label_prefix= reads the labels of each line, so it cannot go with document='file'"
            )

    @property
    def metadata_names(self) -> list[Name]:
        names = self.metadata or []
        return [names] if isinstance(names, str) else list(dict.fromkeys(names))

    def to_values(self) -> dict[str, Any]:
        """Those that it takes to read the same texts again."""
        values = ((o, getattr(self, o.name)) for o in options_of(self) if o.saved)
        return {o.name: value for o, value in values if value != o.default}
