"""Where bytes are stored, and opening them there."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from ..basics.errors import InputError

Location = str | os.PathLike[str]
"""A path, a URL that smart_open knows, or "-" for standard input."""

# Decoding larger pieces fragments glibc's heap by about the size of the file.
PIECE_BYTES = 2**16

Version = tuple[int, int]
"""A file's size and time of modification."""


@dataclass(frozen=True)
class ByteRange:
    """Whole lines of a plain file, as a `Location` for `raw_pieces`."""

    path: Path
    start: int
    stop: int

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    def __str__(self) -> str:
        return f"{self.path} from byte {self.start:,}" if self.start else str(self.path)


def is_url(location: Location) -> bool:
    return isinstance(location, str) and "://" in location[2:16]  # "C://data" is on a drive


def with_slashes(path: str) -> str:
    """With "/" between its parts, where Windows also has backslashes."""
    return path.replace(os.sep, "/")


def absolute_location(location: Location) -> Location:
    return location if is_url(location) else Path(location).absolute()


def open_stored(location: Location) -> AbstractContextManager[BinaryIO]:
    """The bytes as they are stored, whatever the extension."""
    if location == "-":
        return nullcontext(sys.stdin.buffer)
    if not is_url(location):
        return Path(location).open("rb")
    import smart_open

    file: BinaryIO = smart_open.open(location, "rb", compression="disable")
    return file


def pieces_of(file: BinaryIO) -> Iterator[bytes]:
    return iter(lambda: file.read(PIECE_BYTES), b"")


def version_of(file: BinaryIO) -> Version | None:
    """Of the open file, which a rename over its path does not disturb. A stream has none."""
    with suppress(AttributeError, OSError):
        status = os.fstat(file.fileno())
        if stat.S_ISREG(status.st_mode):
            return status.st_size, status.st_mtime_ns
    return None


def changed_while_read(location: Location) -> InputError:
    return InputError(
        f"{location}: the file changed while it was being read; wait until nothing writes to it, "
        "or read a copy"
    )
