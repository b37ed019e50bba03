"""Recognises what kind of source was given, and reads it as blocks."""

import errno
import os
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any, cast

import numpy as np

from .._errors import InputError, InputTypeError, MissingFileError, naming_file, warn
from .._files import Decoding, Location
from .._options import TEXT, one_of, option
from .blocks import (
    Block,
    blocks_of_rows,
    blocks_of_stream,
    blocks_of_strings,
    blocks_of_token_lists,
    not_a_document,
)
from .tokenizers import SPLITTERS, Tokenizer

Source = Location | Iterable[Any]
"""Files, strings, token lists, an integer array or a `Corpus` (docs/corpus.md)."""

_PEEK = 5


@dataclass(frozen=True)
class FileOptions:
    """The options of `Corpus` that say how files are read."""

    encoding: str = option("utf-8", TEXT, "of the files")
    errors: str = option("strict", TEXT, "what to do with undecodable bytes, such as replace")
    document: str = option("line", one_of("line", "file"), "what one document is: line or file")


@dataclass
class Reader:
    """Reads one source. Names of documents, where the source has them, collect in `ids`."""

    tokenizer: Tokenizer
    options: FileOptions
    padding: int | None
    ids: list[Any] = field(default_factory=list)

    def blocks(self, source: Any) -> Iterator[Block]:
        if isinstance(source, np.ndarray) and source.dtype.kind in "iufbc":
            return self._array(source)
        if self.padding is not None:
            raise InputError("padding applies only to a 2-D array of integers")
        if isinstance(source, str | os.PathLike):
            return self._files([source])
        if hasattr(source, "columns"):
            raise InputTypeError("a table is not a list of documents; pass one of its columns")
        if isinstance(source, bytes | Mapping) or not isinstance(source, Iterable):
            raise InputTypeError(
                f"cannot read documents from {type(source).__name__}; "
                "pass a path, strings, token lists or an array of integers"
            )
        if hasattr(source, "iloc"):
            self.ids.extend(cast(Any, source).index.tolist())
        return self._iterable(iter(source))

    def _array(self, rows: Any) -> Iterator[Block]:
        if rows.ndim != 2 or rows.dtype.kind not in "iu":
            raise InputTypeError(
                f"an array of sequences holds integers in 2 dimensions, not {rows.dtype} in "
                f"{rows.ndim}; for rows of unequal length use Corpus.from_arrays(tokens, offsets)"
            )
        return blocks_of_rows(rows, self.padding)

    def _iterable(self, items: Iterator[Any]) -> Iterator[Block]:
        # Copies, since a generator may reuse its list.
        head = [item.copy() if isinstance(item, list | np.ndarray) else item
                for item in islice(items, _PEEK)]  # fmt: skip
        items = chain(head, items)
        if head and isinstance(head[0], os.PathLike):
            return self._files(list(_all_of(os.PathLike, items, "a Path")))
        if head and (isinstance(head[0], str) or not isinstance(head[0], Iterable)):
            if all(map(_names_a_file, head)):
                warn(
                    f"{head[0]!r} is read as a document, since strings in a list are documents; "
                    "to read files, pass Path objects"
                )
            return self._strings(_all_of(str, items, "a string"))
        if head and all(map(_looks_unsplit, head)):
            warn(
                f"the text looks unsplit: {reprlib.repr(head[0])} is a document of one token; "
                "pass strings, or split them into tokens"
            )
        return blocks_of_token_lists(items)

    def _strings(self, texts: Iterable[str]) -> Iterator[Block]:
        if callable(self.tokenizer):
            return blocks_of_token_lists(map(self.tokenizer, texts))
        return blocks_of_strings(texts, SPLITTERS[self.tokenizer])

    def _files(self, locations: list[Location]) -> Iterator[Block]:
        decoding = Decoding(self.options.encoding, self.options.errors)
        files = [file for location in locations for file in _files_at(location)]
        if self.options.document == "file":
            self.ids.extend(map(os.fspath, files))
            return self._strings(map(decoding.text, files))
        if callable(self.tokenizer):
            return self._strings(chain.from_iterable(map(decoding.lines, files)))
        splitter = SPLITTERS[self.tokenizer]
        return chain.from_iterable(
            blocks_of_stream(decoding.pieces(file), splitter) for file in files
        )


def _all_of(kind: type, items: Iterable[Any], expected: str) -> Iterator[Any]:
    for position, item in enumerate(items):
        if not isinstance(item, kind):
            raise not_a_document(position, item, expected)
        yield item


def _names_a_file(text: object) -> bool:
    return isinstance(text, str) and "." in text and os.path.isfile(text)  # noqa: PTH113


def _looks_unsplit(document: object) -> bool:
    return (
        isinstance(document, list | tuple | np.ndarray)
        and len(document) == 1
        and len(str(document[0]).split()) > 2
    )


def _files_at(location: Location) -> list[Location]:
    """A file itself, or all below a folder that are not hidden, in order of their names."""
    if isinstance(location, str) and (location == "-" or "://" in location[:16]):
        return [location]
    if not os.path.exists(location):  # noqa: PTH110 (Path raises for a text too long for a name)
        remedy = "; to pass text itself, put it in a list" if isinstance(location, str) else ""
        raise MissingFileError(errno.ENOENT, f"no such file{remedy}", os.fspath(location)[:200])
    if not Path(location).is_dir():
        return [location]
    with naming_file(location):
        files = sorted(_visible_files(Path(location)))
    if not files:
        raise InputError(f"{location}: the folder holds no files")
    return list(files)


def _visible_files(folder: Path) -> Iterator[Path]:
    for entry in folder.iterdir():
        if not entry.name.startswith("."):
            yield from _visible_files(entry) if entry.is_dir() else [entry]
