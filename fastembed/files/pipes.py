"""Whole lines from a file, or from a pipe as soon as they arrive."""

import os
import select
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ..basics.arrays import slices
from ..basics.errors import naming_file
from .archives import Member
from .compression import is_packed
from .locations import PIECE_BYTES, Location, is_url, open_stored
from .reading import Decoding

_PATIENCE_SECONDS = 0.002  # in which a fast writer refills the pipe
_LONGEST_DELAY_SECONDS = 0.2  # for a trickle that never pauses


class Run(NamedTuple):
    lines: bytes
    """In UTF-8, each with a line feed. A run that is due may have none."""
    is_due: bool
    """Whether all lines so far should be answered now, since the next may be long in coming."""


def runs_of_lines(location: Location, decoding: Decoding, size: int) -> Iterator[Run]:
    """Runs of about `size` bytes, or of what a slow pipe has brought."""
    if not is_pipe(location):
        yield from _runs(decoding.pieces(location), size, lambda: False)
        return
    with naming_file(location), open_stored(location) as opened:
        pipe: Any = opened
        raw = iter(partial(pipe.read1, PIECE_BYTES), b"")
        yield from _runs(decoding.recode(raw, location, head_bytes=1), size, _Pauses(pipe).is_due)


def is_pipe(location: Location) -> bool:
    """Or a socket or a terminal, whose bytes are read as they are."""
    if is_url(location) or isinstance(location, Member) or is_packed(location):
        return False
    with suppress(AttributeError, OSError, ValueError):
        status = os.fstat(sys.stdin.fileno()) if location == "-" else Path(location).stat()
        return not stat.S_ISREG(status.st_mode)
    return False


class _Pauses:
    def __init__(self, pipe: Any) -> None:
        self._pipe, self._last = pipe, time.monotonic()

    def is_due(self) -> bool:
        is_late = time.monotonic() > self._last + _LONGEST_DELAY_SECONDS
        if not is_late and _has_more_soon(self._pipe):
            return False
        self._last = time.monotonic()
        return True


def _has_more_soon(pipe: Any) -> bool:
    if sys.platform == "win32":  # where `select` takes only sockets
        import _winapi
        import msvcrt

        with suppress(OSError):  # of a console, or of a pipe that has ended
            handle = msvcrt.get_osfhandle(pipe.fileno())
            if not _winapi.PeekNamedPipe(handle)[0]:
                time.sleep(_PATIENCE_SECONDS)
            return bool(_winapi.PeekNamedPipe(handle)[0])
        return False
    return bool(select.select([pipe], [], [], _PATIENCE_SECONDS)[0])


def _runs(pieces: Iterable[bytes], size: int, is_due: Callable[[], bool]) -> Iterator[Run]:
    whole: list[bytes] = []
    unfinished: list[bytes] = []
    length = 0
    for piece in (long[span] for long in pieces for span in slices(len(long), size)):
        if cut := piece.rfind(b"\n") + 1:
            whole += [*unfinished, piece[:cut]]
            unfinished = []
        unfinished.append(piece[cut:])
        length += len(piece)
        if (due := is_due()) or (length >= size and whole):
            yield Run(b"".join(whole), due)
            whole, length = [], 0
    if rest := b"".join([*whole, *unfinished]):
        yield Run(rest if rest.endswith(b"\n") else rest + b"\n", False)
