"""Replaces a file all at once or not at all."""

import errno
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..basics.errors import ForbiddenFileError, naming_file

CAN_REPLACE_MAPPED = sys.platform != "win32"
"""Whether a file that is open or mapped can be replaced. If not, read one that will be."""

# On Windows, a file from a private folder would stay private after it has moved.
_FOLDER_MODE = 0o777 if sys.platform == "win32" else stat.S_IRWXU


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yields an empty draft, which takes the place of `path` if the block ends well.

    A link is followed, and the POSIX permissions of an earlier file are kept.
    """
    with _draft_for(path) as (draft, target):
        mode = stat.S_IMODE((target if target.exists() else draft).stat().st_mode)
        yield draft
        _flush(draft, os.O_WRONLY)  # Windows flushes only what is open for writing
        if sys.platform == "win32":
            with _explaining_refusal(path):
                draft.replace(target)
        else:
            draft.chmod(mode)
            draft.replace(target)
            with suppress(OSError):  # the file is in place, and some folders cannot be flushed
                _flush(target.parent, os.O_RDONLY)


def require_writable(path: str | os.PathLike[str]) -> None:
    """Fails now, and not after hours of training, if `replacing(path)` cannot work."""
    with _draft_for(path):
        pass


@contextmanager
def _draft_for(path: str | os.PathLike[str]) -> Iterator[tuple[Path, Path]]:
    """The draft has the file's own name, in a private folder beside it.

    The name tells a writer whether to compress, and gzip records it. The folder hides the draft
    from other users, along with any temporary file that a writer puts next to it.
    """
    with naming_file(path):
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise OSError(errno.EINVAL, "not a regular file; give the name of a file to write")
        folder = target.with_name(f".fastembed-{secrets.token_hex(8)}.tmp")
        try:
            folder.mkdir(_FOLDER_MODE)
            if not folder.stat().st_mode & stat.S_IXUSR:  # as under umask 177
                folder.chmod(stat.S_IRWXU)
            draft = folder / Path(path).name
            draft.touch(exist_ok=False)
            yield draft, target
        finally:
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _explaining_refusal(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except PermissionError as error:
        reason = (
            "Windows cannot replace a file that is read-only, open in a program, or loaded with "
            "mmap=True; close it, or save under another name"
        )
        raise ForbiddenFileError(error.errno, reason, os.fspath(path)) from error


def _flush(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
