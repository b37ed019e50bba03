"""Writing files for other tools: compressed by their extension, and whole or not at all."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..basics.errors import InputError, naming_file
from .archives import is_archive
from .atomic import replacing
from .compression import missing_package


@contextmanager
def open_output(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    import smart_open

    if is_archive(path):
        raise InputError(
            f"{path}: archives are read but not written; to compress the file, end its name in "
            ".gz or .zst, with no .tar or .zip"
        )
    with replacing(path) as draft:
        try:
            opened = smart_open.open(os.fspath(draft), "wb")
        except ImportError as error:
            raise missing_package(path, error) from error
        with opened as file:
            yield file


def write_folder(folder: Path, files: Mapping[str, Iterable[bytes | memoryview]]) -> None:
    """No file takes its place until all are written. Others in the folder stay."""
    with naming_file(folder):
        is_new = not folder.exists()
        folder.mkdir(exist_ok=True)
    try:
        with ExitStack() as drafts:
            for name, pieces in files.items():
                with drafts.enter_context(replacing(folder / name)).open("wb") as file:
                    file.writelines(pieces)
    except BaseException:
        if is_new:
            with suppress(OSError):
                folder.rmdir()
        raise
