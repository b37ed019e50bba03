"""Reading users' files: their bytes, their text, and errors that name the file and line."""

import codecs
import os
import re
import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from .._native.lines import abridge_ascii, count_line_feeds, with_line_feeds
from ..basics.errors import InputError, naming_file
from .archives import Member, require_zip_within_limits
from .compression import decompressed, explaining_errors, is_packed, suffixes_of
from .finding import only_file_at
from .locations import (
    PIECE_BYTES,
    ByteRange,
    changed_while_read,
    is_url,
    open_stored,
    version_of,
)
from .locations import Location as Location
from .scratch import append_to, scratch_file
from .signatures import HEAD_BYTES, require_text, require_unpacked

_MARKED_LINE = re.compile(b"\n(?:%s)+" % codecs.BOM_UTF8)


def raw_pieces(location: Location) -> Generator[bytes, None, None]:
    """The file's bytes, decompressed according to its extension. All are of one version of it."""
    location = only_file_at(location)
    with closing(_pieces(location)) as pieces:
        if first := next(pieces, b""):
            if _is_from_start(location):
                require_unpacked(location, first)
            yield first
            yield from pieces


@contextmanager
def seekable(location: Location) -> Iterator[BinaryIO]:
    """The bytes of `raw_pieces`, for formats that are not read in order, such as Parquet."""
    location = only_file_at(location)
    with naming_file(location), _on_disk(location) as file:
        head = file.read(HEAD_BYTES)
        if head.startswith(b"PK"):  # a workbook is a zip file, and can expand like any other
            require_zip_within_limits(location, file)
        else:
            require_unpacked(location, head)
        file.seek(0)
        yield file


@contextmanager
def _on_disk(location: Location) -> Iterator[BinaryIO]:
    """The file itself, or else a temporary copy."""
    if not is_plain_file(location):
        with scratch_file() as copy, closing(_pieces(location)) as pieces:
            copy.seek(append_to(copy, pieces))
            yield copy
        return
    with Path(location).open("rb") as file:
        version = version_of(file)
        try:
            yield file
        finally:  # a change is also the true cause of a parser's error
            if version_of(file) != version:
                raise changed_while_read(location)


def is_plain_file(location: Location) -> bool:
    """Whether its bytes lie on disk as they are read, so that any part can be read alone."""
    if location == "-" or is_url(location) or isinstance(location, Member) or is_packed(location):
        return False
    return os.path.isfile(location)


def _pieces(location: Location) -> Generator[bytes, None, None]:
    member = location if isinstance(location, Member) else None
    with explaining_errors(location, is_archive=bool(member)), ExitStack() as opened:
        file = opened.enter_context(
            member.archive.open(member) if member else open_stored(location)
        )
        stored, version, size, n_bytes = file, version_of(file), sys.maxsize, 0
        if codec := suffixes_of(location)[1]:
            file = opened.enter_context(decompressed(file, codec))
        if isinstance(location, ByteRange):
            size = location.stop - file.seek(location.start)
        while True:
            try:
                piece = file.read(min(PIECE_BYTES, size - n_bytes))
            finally:  # a change is also the true cause of a codec's error
                if version and version_of(stored) != version:
                    raise changed_while_read(location)
            if not piece:
                return
            n_bytes += len(piece)
            if member and codec:
                member.archive.count_expansion(len(piece))
            yield piece


def _is_from_start(location: Location) -> bool:
    return not (isinstance(location, ByteRange) and location.start)


@dataclass(frozen=True)
class Decoding:
    encoding: str = "utf-8"
    errors: str = "strict"

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding)
            codecs.lookup(self.encoding)
            codecs.lookup_error(self.errors)
        except (LookupError, TypeError) as error:
            raise InputError(
                f"cannot read text with encoding={self.encoding!r} and errors={self.errors!r} "
                f"({error}); use names that open() takes, such as 'utf-8' and 'replace'"
            ) from None

    @property
    def is_strict_utf8(self) -> bool:
        return codecs.lookup(self.encoding).name == "utf-8" and self.errors == "strict"

    def pieces(self, location: Location, *, keys: bool = False) -> Iterator[bytes]:
        """The text in UTF-8, cut between any two characters, with only line feeds as ends.

        Joined files have a byte-order mark at the start of a later line, and it is dropped like
        the first. Where lines start with `keys`, which may hold one, that is done only in a file
        that starts with a mark.
        """
        return self.recode(raw_pieces(location), location, keys=keys)

    def recode(
        self,
        raw: Iterable[bytes],
        location: Location,
        *,
        keys: bool = False,
        head_bytes: int = HEAD_BYTES,
    ) -> Iterator[bytes]:
        """As `pieces`, for bytes that are being read already. It first waits for `head_bytes`."""
        decoder = codecs.getincrementaldecoder(self.encoding)(self.errors)
        unchanged = self.is_strict_utf8
        line, last, after_return, unfinished = 1, b"", False, b""
        for data in chain(self._checked(filter(None, raw), location, head_bytes), [b""]):
            try:
                text = decoder.decode(abridge_ascii(data) if unchanged else data, final=not data)
            except UnicodeError as error:
                raise self._undecodable(location, line, after_return, error) from error
            if unchanged:
                piece, unfinished = unfinished + data, decoder.getstate()[0]
                piece = piece[: len(piece) - len(unfinished)]
            else:
                piece = to_utf8(text)
            if not piece:
                continue
            if after_return:
                piece = piece.removeprefix(b"\n")
            after_return = piece.endswith(b"\r")
            piece = with_line_feeds(piece)
            if not last and piece.startswith(codecs.BOM_UTF8):
                keys = False
            if not keys and "\ufeff" in text:
                piece = without_marks(piece, starts_line=last in b"\n")
            line, last = line + count_line_feeds(piece), piece[-1:] or last
            yield piece

    def text(self, location: Location, *, keys: bool = False) -> str:
        return from_utf8(b"".join(self.pieces(location, keys=keys)))

    def lines(self, location: Location, *, keys: bool = False) -> Iterator[str]:
        """The lines, without their ends."""
        for run in cut_after(self.pieces(location, keys=keys), b"\n"):
            yield from lines_in(run)

    def _checked(self, raw: Iterator[bytes], location: Location, size: int) -> Iterator[bytes]:
        """The same pieces, once the first of them have shown that they can be text."""
        head: list[bytes] = []
        if _is_from_start(location):
            length = 0
            while length < size and (piece := next(raw, b"")):
                head.append(piece)
                length += len(piece)
            require_text(location, b"".join(head), self.encoding)
        return chain(head, raw)

    def _undecodable(
        self, location: Location, line: int, after_return: bool, error: UnicodeError
    ) -> InputError:
        if isinstance(error, UnicodeDecodeError):
            before = to_utf8(error.object[: error.start].decode(error.encoding, "replace"))
            line += with_line_feeds(before).count(b"\n")
            line -= after_return and before.startswith(b"\n")
        return InputError(
            f"{location}, line {line}: not valid {self.encoding}; name the file's encoding, such "
            "as encoding='cp1252' or 'utf-16', or pass errors='replace'"
        )


def without_marks(text: bytes, *, starts_line: bool) -> bytes:
    """Drops the byte-order marks at the starts of lines."""
    return _MARKED_LINE.sub(b"\n", (b"\n" if starts_line else b" ") + text)[1:]


def cut_after(pieces: Iterable[bytes], marks: bytes, size: int = 0) -> Iterator[bytes]:
    """The same text in runs of about `size`, cut only after one of the marks."""
    run: list[bytes] = []
    length = 0
    for piece in pieces:
        length += len(piece)
        if length >= size and (cut := max(map(piece.rfind, marks)) + 1):
            yield b"".join([*run, piece[:cut]])
            run, length, piece = [], len(piece) - cut, piece[cut:]
        run.append(piece)
    if length:
        yield b"".join(run)


def lines_in(utf8: bytes) -> list[str]:
    """The lines without their line feeds. The last need not have one."""
    lines = from_utf8(utf8).split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def to_utf8(text: str) -> bytes:
    """Any `str` survives the round trip, even the lone surrogates of errors="surrogateescape"."""
    return text.encode("utf-8", "surrogatepass")


def from_utf8(data: bytes) -> str:
    return data.decode("utf-8", "surrogatepass")
