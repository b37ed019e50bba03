"""What tar and zip share: names, links, and one open file for all members that are read."""

import os
import posixpath
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from ..compression import explaining_errors
from ..locations import (
    Location,
    Version,
    absolute_location,
    changed_while_read,
    is_url,
    open_stored,
    pieces_of,
    version_of,
)
from ..scratch import append_to, scratch_file
from .limits import require_within_limits

_MOST_LINKS = 40  # in a row, as on Linux


class Extent(NamedTuple):
    """Where a member's bytes are: `start` is a position in a tar, and an index in a zip."""

    start: int
    size: int


class Entry(NamedTuple):
    """A member as its header describes it."""

    name: str
    extent: Extent
    target: str | None = None
    """Of a link, as a name from the top of the archive."""
    fault: str = ""


@dataclass(frozen=True, slots=True)
class Member:
    """A file in an archive, as a `Location` for `raw_pieces`."""

    archive: "Archive"
    name: str
    extent: Extent
    fault: str = ""
    """Why it cannot be read, which matters only if it is wanted."""

    def __fspath__(self) -> str:
        return f"{os.fspath(self.archive.location)}/{self.name}"

    __str__ = __fspath__


class Archive(ABC):
    """Open from the first member that is read until the last that is wanted. For one thread."""

    def __init__(self, location: Location) -> None:
        self.location = location
        self.wanted: list[Extent] = []
        self.last_wanted = ""
        self.version: Version | None = None
        self.download: _Download | None = None
        self._opened: tuple[BinaryIO, Callable[[Extent], BinaryIO]] | None = None
        self._n_expanded = 0
        self._resources = ExitStack()
        weakref.finalize(self, self._resources.close)

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the version, since a file's time may differ between machines."""
        state = {"wanted": self.wanted, "last_wanted": self.last_wanted}
        return type(self), (self.location,), state

    @property
    def size(self) -> int:
        return self.version[0] if self.version else 0

    @abstractmethod
    def _entries(self, file: BinaryIO) -> Iterable[Entry]:
        """All but folders, as they are stored. Checks the limits on the way."""

    @abstractmethod
    def _opener(self, file: BinaryIO) -> Callable[[Extent], BinaryIO]:
        """A function that opens any wanted member."""

    def members(self) -> list[Member]:
        entries: dict[str, Entry] = {}
        with explaining_errors(self.location, is_archive=True), self._resources:
            for entry in self._entries(self._open_file()):
                name = _normal(entry.name)
                if name not in entries:
                    entries[name] = entry
                elif entry.target is None:  # a file that tar is given twice comes again as a link
                    entries[name] = entry._replace(fault="is in the archive more than once")
        members = [Member(self, name, *_followed(name, entries)) for name in entries if name]
        n_bytes = sum(member.extent.size for member in members)  # links count again
        require_within_limits(self.location, self.size, n_bytes=n_bytes)
        return members

    @contextmanager
    def open(self, member: Member) -> Iterator[BinaryIO]:
        try:
            if self._opened is None:
                stored = self._open_file()
                self._opened, self._n_expanded = (stored, self._opener(stored)), 0
            stored, open_member = self._opened
            try:
                with open_member(member.extent) as file:
                    yield file
            finally:  # a change is also the true cause of a codec's error
                if not stored.closed and version_of(stored) != self.version:
                    raise changed_while_read(self.location)
        finally:
            if member.name == self.last_wanted:  # a folder may hold more than can be open at once
                self._opened = None
                self._resources.close()

    def count_expansion(self, n_bytes: int) -> None:
        """For members that are themselves compressed, whose full size no header tells."""
        self._n_expanded += n_bytes
        require_within_limits(self.location, self.size, n_bytes=self._n_expanded)

    def _open_file(self) -> BinaryIO:
        if is_url(self.location):
            self.download = self.download or _Download(self.location)
            file = self.download.file
        else:
            file = self._resources.enter_context(Path(self.location).open("rb"))  # noqa: SIM115
        self.version = self.version or version_of(file)
        if version_of(file) != self.version:
            raise changed_while_read(self.location)
        file.seek(0)
        return file


class _Download:
    """A copy of a URL, which listing and reading share."""

    def __init__(self, url: Location) -> None:
        self.file = scratch_file()
        weakref.finalize(self, self.file.close)
        with explaining_errors(url), open_stored(url) as source:
            append_to(self.file, pieces_of(source))


def read_together(files: Iterable[Location], *, absolute: bool = False) -> list[Location]:
    """The same files, with each archive told which members will be read, in order.

    A compressed tar can then be read in one pass, and any archive closed after its last member.
    """
    readers: dict[Archive, Archive] = {}

    def wanted(member: Member) -> Member:
        listed = member.archive
        if listed not in readers:
            location = listed.location
            reader = type(listed)(absolute_location(location) if absolute else location)
            reader.version, reader.download = listed.version, listed.download
            readers[listed] = reader
        reader = readers[listed]
        reader.wanted.append(member.extent)
        reader.last_wanted = member.name
        return Member(reader, member.name, member.extent)

    return [wanted(file) if isinstance(file, Member) else file for file in files]


def _normal(name: str) -> str:
    """Where unpacking would put it."""
    return "/".join(part for part in name.split("/") if part not in ("", ".", ".."))


def _followed(name: str, entries: dict[str, Entry]) -> tuple[Extent, str]:
    entry = entries[name]
    for _ in range(_MOST_LINKS):
        if entry.fault or entry.target is None:
            return entry.extent, entry.fault
        entry = entries.get(posixpath.normpath(entry.target), entry)
    return entry.extent, "is a link that does not lead to a file in the archive"
