"""tar archives, plain or compressed."""

import io
import posixpath
import tarfile
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO, cast

from ..compression import decompressed
from ..locations import PIECE_BYTES, pieces_of
from ..scratch import append_to, scratch_file
from ..signatures import HEAD_BYTES, wrapper_of
from .archive import Archive, Entry, Extent
from .limits import require_within_limits

_MOST_HEADER_BYTES = 2**24


class TarArchive(Archive):
    def _entries(self, file: BinaryIO) -> Iterator[Entry]:
        stream = _Headers(self._unpacked(file))
        with tarfile.TarFile(fileobj=cast(BinaryIO, stream)) as archive:
            for n_members, header in enumerate(iter(archive.next, None), start=1):
                cast(Any, archive).members.clear()  # it would keep every header
                end = header.offset_data + header.size
                require_within_limits(self.location, self.size, n_members=n_members, n_bytes=end)
                if not header.isdir():
                    yield _entry(header)
        # tarfile takes a bad header for the end, and a codec's checksum comes only after that.
        if len(stream.last) < tarfile.BLOCKSIZE:
            raise EOFError("its end is missing")
        while stream.last:
            if stream.last.strip(b"\0"):
                raise tarfile.ReadError("a header is invalid, or several archives were joined")
            require_within_limits(self.location, self.size, n_bytes=stream.tell())
            stream.read(PIECE_BYTES)

    def _opener(self, file: BinaryIO) -> Callable[[Extent], BinaryIO]:
        stream, stored = self._unpacked(file), sorted(set(self.wanted))
        if stream is file or stored == self.wanted:
            return lambda extent: _window(stream, *extent)
        # Each step back in a compressed stream would decompress it again from its start.
        copy = self._resources.enter_context(scratch_file())
        starts = {extent: append_to(copy, pieces_of(_window(stream, *extent))) for extent in stored}
        return lambda extent: _window(copy, starts[extent], extent.size)

    def _unpacked(self, file: BinaryIO) -> BinaryIO:
        """The contents name the codec, since browsers decompress a .tgz and keep its name."""
        suffix = wrapper_of(file.read(HEAD_BYTES))
        file.seek(0)
        if suffix in ("", ".tar", ".zip"):
            return file
        return self._resources.enter_context(decompressed(file, suffix))


def _entry(header: tarfile.TarInfo) -> Entry:
    name, extent = header.name, Extent(header.offset_data, header.size)
    if header.islnk():
        return Entry(name, extent, header.linkname)
    if header.issym():
        return Entry(name, extent, posixpath.join(posixpath.dirname(name), header.linkname))
    if header.issparse() or not header.isreg():
        return Entry(name, extent, fault="is a device, a pipe or a sparse file")
    return Entry(name, extent)


class _Headers:
    """The stream as tarfile sees it. Remembers the last read, and refuses a huge one."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self.seek, self.tell = stream, stream.seek, stream.tell
        self.last = b""

    def read(self, size: int) -> bytes:
        if not 0 <= size <= _MOST_HEADER_BYTES:
            raise tarfile.ReadError(f"a header claims to have {size:,} bytes")
        self.last = self._stream.read(size)
        return self.last


class _Window(io.BufferedIOBase):
    """A stretch of a stream that others read too."""

    def __init__(self, stream: BinaryIO, start: int, size: int) -> None:
        self._stream, self._position, self._left = stream, start, size

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> bytes:
        size = self._left if size is None or size < 0 else min(size, self._left)
        if not size:
            return b""
        self._stream.seek(self._position)
        if len(data := self._stream.read(size)) < size:
            raise EOFError("it ends within a member")
        self._position, self._left = self._position + size, self._left - size
        return data


def _window(stream: BinaryIO, start: int, size: int) -> BinaryIO:
    return cast(BinaryIO, _Window(stream, start, size))
