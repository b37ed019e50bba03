"""A large plain file of UTF-8, in parts that threads read and check for themselves."""

import os
import re
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from ..._native.lines import abridge_ascii, with_line_feeds
from ...basics.errors import naming_file
from ...files.locations import PIECE_BYTES, ByteRange, Location, changed_while_read, version_of
from ...files.positions import read_at
from ...files.reading import Decoding, is_plain_file, without_marks
from ...files.signatures import HEAD_BYTES, require_text

_CUT = re.compile(rb"[ \n]|\r(?=[^\n])")
_PROBE_BYTES = 2**10


def is_large(location: Location, size: int) -> bool:
    """Whether it is a plain file of more than `size` bytes."""
    with naming_file(location):
        return is_plain_file(location) and Path(location).stat().st_size > size


class LargeFile:
    """It stays open until its last part has been read, so a rename over it does no harm."""

    def __init__(self, location: Location, decoding: Decoding) -> None:
        self._location, self._decoding = location, decoding
        with naming_file(location):
            self._file = Path(location).open("rb", buffering=0)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._version = version_of(self._file)
        self._start, self._stop = 0, os.fstat(self._file.fileno()).st_size
        if isinstance(location, ByteRange):
            self._start, self._stop = location.start, min(location.stop, self._stop)

    def parts(self, size: int) -> Iterator[Callable[[], bytes]]:
        """Each gives about `size` bytes of whole words. Lines end in line feeds, the last too."""
        start = self._start
        if not start:
            require_text(self._location, self._bytes(0, HEAD_BYTES), self._decoding.encoding)
        with naming_file(self._location):
            while start < self._stop:
                stop = self._next_cut(start + size)
                yield partial(self._text, start, stop)
                start = stop

    def find_fault(self) -> None:
        """Only reading from the start can tell the line."""
        starts = range(self._start, self._stop, PIECE_BYTES)
        pieces = (self._bytes(start, start + PIECE_BYTES) for start in starts)
        deque(self._decoding.recode(pieces, self._location), maxlen=0)
        raise changed_while_read(self._location)

    def _next_cut(self, position: int) -> int:
        for start in range(position, self._stop, _PROBE_BYTES):
            if cut := _CUT.search(read_at(self._file.fileno(), _PROBE_BYTES + 1, start)):
                return min(start + cut.end(), self._stop)
        return self._stop

    def _text(self, start: int, stop: int) -> bytes:
        text = self._bytes(start, stop)
        try:
            outline = abridge_ascii(text).decode()
        except UnicodeDecodeError:
            raise _BadBytesError(self) from None
        text = with_line_feeds(text)
        if "\ufeff" in outline:
            starts_line = start == self._start or self._bytes(start - 1, start) in b"\r\n"
            text = without_marks(text, starts_line=starts_line)
        return text + b"\n" if stop == self._stop and text and not text.endswith(b"\n") else text

    def _bytes(self, start: int, stop: int) -> bytes:
        data, stop = b"", min(stop, self._stop)
        with naming_file(self._location):
            while start < stop and (more := read_at(self._file.fileno(), stop - start, start)):
                data, start = data + more, start + len(more)
        if version_of(self._file) != self._version:
            raise changed_while_read(self._location)
        return data


class _BadBytesError(Exception):
    def __init__(self, file: LargeFile) -> None:
        super().__init__("a part of the file is not valid UTF-8")
        self.file = file


@contextmanager
def locating_bad_bytes() -> Iterator[None]:
    """For the calling thread, since the search may be long and Ctrl-C must be able to end it."""
    try:
        yield
    except _BadBytesError as error:
        file = error.file
    else:
        return
    file.find_fault()
