"""Temporary files, which go when they are closed or the process ends."""

import os
import tempfile
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import BinaryIO, cast

from ..basics.errors import naming_file


def scratch_file() -> BinaryIO:
    with naming_scratch_folder():
        return cast(BinaryIO, tempfile.TemporaryFile())


def append_to(scratch: BinaryIO, pieces: Iterable[bytes]) -> int:
    """Returns where the pieces start."""
    start = scratch.seek(0, os.SEEK_END)
    for piece in pieces:
        with naming_scratch_folder():
            scratch.write(piece)
            scratch.flush()
    return start


def naming_scratch_folder() -> AbstractContextManager[None]:
    remedy = "fastembed needs a large temporary file there; set TMPDIR to a folder with room"
    return naming_file(tempfile.gettempdir(), remedy)
