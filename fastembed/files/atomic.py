"""Replaces a file all at once or not at all."""

import errno
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..basics.errors import naming_file


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yields an empty draft, which takes the place of `path` if the block ends well.

    A link is followed, and the permissions of an earlier file are kept.
    """
    with _draft_for(path) as (draft, target):
        mode = stat.S_IMODE((target if target.exists() else draft).stat().st_mode)
        yield draft
        _flush(draft)
        draft.chmod(mode)
        draft.replace(target)
        with suppress(OSError):  # the file is in place, and some folders cannot be flushed
            _flush(target.parent)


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
            folder.mkdir(stat.S_IRWXU)
            if not folder.stat().st_mode & stat.S_IXUSR:  # as under umask 177
                folder.chmod(stat.S_IRWXU)
            draft = folder / Path(path).name
            draft.touch(exist_ok=False)
            yield draft, target
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
