"""Writes a command's text. Words and names come from files, and must not drive a terminal."""

import errno
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from ..basics.errors import naming_file
from ..files.terminal import escape_controls


def standardise_output() -> None:
    """Windows would write to a file or pipe in a code page that lacks most scripts, with CRLF."""
    if sys.platform == "win32" and isinstance(sys.stdout, io.TextIOWrapper):
        encoding = None if os.environ.get("PYTHONIOENCODING") else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, newline="\n")


def print_lines(lines: list[str], stream: TextIO) -> None:
    if stream.isatty():
        # A line may open with a break, to set a heading apart. Any other break is a user's text.
        lines = [escape_controls(part) for line in lines for part in re.split(r"^\n", line)]
    encoding = stream.encoding or "utf-8"
    text = "\n".join(lines).encode(encoding, "backslashreplace").decode(encoding)
    with _writing():
        print(text, file=stream, flush=True)


def as_bytes(text: str) -> bytes:
    """UTF-8, with the bytes that `--errors surrogateescape` let through as they were."""
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:  # half a pair, as JSON can spell it
        return text.encode("utf-8", "backslashreplace")


def write_now(lines: bytes) -> None:
    """To standard output, for a command that streams. Each line ends in a line feed."""
    if not lines:
        return
    if sys.stdout.isatty():
        print_lines(lines.decode("utf-8", "surrogateescape").split("\n")[:-1], sys.stdout)
        return
    with _writing():
        sys.stdout.buffer.write(lines)
        sys.stdout.buffer.flush()


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # its word for a broken pipe
            raise BrokenPipeError from error
        with naming_file("standard output"):
            raise
