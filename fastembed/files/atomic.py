"""Replaces a file all at once or not at all."""

import errno
import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..basics.errors import naming_file


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yields a draft beside `path`, which takes its place if the block ends well.

    A link is followed, and the permissions of an earlier file are kept.
    """
    with _draft_for(path) as (draft, target):
        mode = stat.S_IMODE((target if target.exists() else draft).stat().st_mode)
        yield draft
        _flush(draft)
        draft.chmod(mode)
        draft.replace(target)
        _flush(target.parent)


def require_writable(path: str | os.PathLike[str]) -> None:
    """Fails now, and not after hours of training, if `replacing(path)` cannot work."""
    with _draft_for(path):
        pass


@contextmanager
def _draft_for(path: str | os.PathLike[str]) -> Iterator[tuple[Path, Path]]:
    with naming_file(path):
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise OSError(errno.EINVAL, "not a regular file, so it cannot be replaced")
        extension = Path(path).suffix[:8]  # which tells a writer whether to compress
        draft = target.with_name(f".fastembed-{secrets.token_hex(8)}.tmp{extension}")
        draft.touch(exist_ok=False)
        try:
            yield draft, target
        finally:
            draft.unlink(missing_ok=True)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
