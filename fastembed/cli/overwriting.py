"""Keeps a command from writing its output over one of its inputs."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..basics.errors import FastembedError, InputError
from ..files.archives import Member
from ..files.atomic import require_writable
from ..files.finding import files_at
from ..files.locations import Location, is_url
from ..storage import is_model_file


def check_output(output: str | None, *inputs: str | None) -> None:
    """Fails before any work is done, if there is a file to write."""
    if output:
        require_writable(output)
        refuse_overwriting(output, *inputs)


def refuse_overwriting(output: str, *inputs: str | None) -> None:
    """An input may also be a folder, a pattern or `-`."""
    if not Path(output).exists():
        return
    written = Path(output).stat()
    for source in filter(None, inputs):
        if any(_is_same(file, written) for file in _files_on_disk(source)):
            alias = "" if source == output else f" (as {source})"
            raise InputError(
                f"{output}: is also an input{alias}, and would be overwritten; give -o another file"
            )


def files_of_options(arguments: argparse.Namespace) -> list[str]:
    """The stop list and the initial vectors, unless those are a model that is trained further."""
    stop_words, vectors = (getattr(arguments, n, None) for n in ("stop_words", "initial_vectors"))
    files = [os.fspath(stop_words)] if isinstance(stop_words, os.PathLike) else []
    return [*files, vectors] if vectors and not is_model_file(vectors) else files


def _files_on_disk(source: str) -> Iterator[Location]:
    yield source
    if is_url(source) or os.path.isfile(source):
        return
    with suppress(FastembedError):  # reading reports what is wrong with it
        for file in files_at(source):
            yield file.archive.location if isinstance(file, Member) else file


def _is_same(file: Location, written: os.stat_result) -> bool:
    with suppress(AttributeError, OSError, ValueError):
        status = os.fstat(sys.stdin.fileno()) if file == "-" else Path(file).stat()
        return os.path.samestat(status, written)
    return False
