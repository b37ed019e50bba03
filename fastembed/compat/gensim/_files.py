"""gensim takes a path or an open file almost everywhere, and the engine takes only paths."""

import io
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from ...basics.errors import naming_file
from ...files.locations import is_url
from ...files.writing import open_output

FilePath = str | os.PathLike[str]


@contextmanager
def readable(source: Any) -> Iterator[Any]:
    """Gives a path to read from. An open file is copied to a temporary one."""
    if not hasattr(source, "read"):
        yield source
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "stream")
        is_text = isinstance(source, io.TextIOBase)
        with path.open("w", encoding="utf-8", newline="") if is_text else path.open("wb") as copy:
            shutil.copyfileobj(source, copy)
        yield path


@contextmanager
def writable(target: FilePath | IO[bytes], append: bool = False) -> Iterator[IO[bytes]]:
    """Gives a file to write to, for a path, a URL or a file that is open already."""
    import smart_open

    if not isinstance(target, str | os.PathLike):
        yield target
    elif append or is_url(target):
        with naming_file(target), smart_open.open(target, "ab" if append else "wb") as file:
            yield file
    else:
        with open_output(target) as file:
            yield file
