"""Documents in files: a line each, a file each, or a cell each."""

import errno
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from .._errors import InputError, MissingFileError, naming_file
from .._files import Decoding, Location, is_url
from .._options import TEXT, one_of, option


@dataclass(frozen=True)
class FileOptions:
    """The options of `Corpus` that say how files are read."""

    encoding: str = option("utf-8", TEXT, "of the files")
    errors: str = option("strict", TEXT, "what to do with undecodable bytes, such as replace")
    document: str = option("line", one_of("line", "file"), "what one document is: line or file")


class Files:
    """All are found before any is read. Names of documents, if they have any, collect in `ids`."""

    def __init__(self, locations: Iterable[Location], options: FileOptions) -> None:
        self._options, self._decoding = options, Decoding(options.encoding, options.errors)
        self._files = [file for location in locations for file in _files_at(location)]
        self.ids: list[Any] = (
            [os.fspath(file) for file in self._files] if options.document == "file" else []
        )

    def texts(self) -> Iterator[str]:
        if self._options.document == "file":
            return map(self._decoding.text, self._files)
        return chain.from_iterable(map(self._decoding.lines, self._files))

    def stream(self) -> Iterator[bytes]:
        """The same documents as lines of UTF-8, in pieces, so that none need fit in memory."""
        read = _as_one_line if self._options.document == "file" else _as_whole_lines
        return chain.from_iterable(read(self._decoding.pieces(file)) for file in self._files)


def _as_one_line(pieces: Iterable[bytes]) -> Iterator[bytes]:
    yield from (piece.replace(b"\n", b" ") for piece in pieces)
    yield b"\n"


def _as_whole_lines(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """So that a last line without an end does not run on into the next file."""
    last = b"\n"
    for last in filter(None, pieces):
        yield last
    if not last.endswith(b"\n"):
        yield b"\n"


def _files_at(location: Location) -> list[Location]:
    """A file itself, or all below a folder that are not hidden, in order of their names."""
    if location == "-" or is_url(location):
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
