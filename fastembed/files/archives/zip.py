"""zip archives, in which each member can be reached directly."""

import os
import re
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import BinaryIO, cast
from zipfile import BadZipFile, ZipFile, ZipInfo

from ..locations import Location
from .archive import Archive, Entry, Extent
from .limits import require_within_limits

# Only the zip64 end record can count more than 65,535 members. A comment may follow it.
_ZIP64_COUNT = re.compile(rb"PK\x06\x06.{28}(.{8}).{16}PK\x06\x07", re.DOTALL)
_TAIL_BYTES = 2**16 + 128
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # bits of a member's flags
_UNIX = 3


class ZipArchive(Archive):
    def _entries(self, file: BinaryIO) -> Iterator[Entry]:
        with _within_limits(self.location, file) as archive:
            for index, header in enumerate(archive.infolist()):
                if not (name := _name(header)).endswith("/"):
                    yield Entry(name, Extent(index, header.file_size), fault=_fault(header))

    def _opener(self, file: BinaryIO) -> Callable[[Extent], BinaryIO]:
        archive = self._resources.enter_context(ZipFile(file))
        return lambda extent: cast(BinaryIO, archive.open(archive.infolist()[extent.start]))


def require_zip_within_limits(location: Location, file: BinaryIO) -> None:
    """For formats that are zip files, such as .xlsx. Their own readers explain damage."""
    with suppress(BadZipFile, NotImplementedError, UnicodeError):
        _within_limits(location, file).close()


def _within_limits(location: Location, file: BinaryIO) -> ZipFile:
    """Counts the members first, since `ZipFile` reads all their headers at once."""
    size = file.seek(0, os.SEEK_END)
    file.seek(max(0, size - _TAIL_BYTES))
    if count := _ZIP64_COUNT.search(file.read()):
        require_within_limits(location, size, n_members=int.from_bytes(count[1], "little"))
    archive = ZipFile(file)
    n_bytes = sum(header.file_size for header in archive.infolist())
    require_within_limits(location, size, n_members=len(archive.infolist()), n_bytes=n_bytes)
    return archive


def _name(header: ZipInfo) -> str:
    name = header.filename
    if header.create_system == _UNIX and not header.flag_bits & _UTF8_NAME:
        # zip and Finder store a name's bytes as they are, and zipfile takes them for cp437.
        name = header.orig_filename.encode("cp437").decode("utf-8", "surrogateescape")
    return name.replace("\\", "/")  # as some Windows programs write it


def _fault(header: ZipInfo) -> str:
    if header.flag_bits & _ENCRYPTED:
        return "is encrypted with a password"
    return "is a symbolic link" if stat.S_ISLNK(header.external_attr >> 16) else ""
