"""Reading users' files: decompression, decoding, and errors that name the file and line."""

import codecs
import os
import stat
import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from .._native.lexicon import abridge_ascii, count_line_feeds, with_line_feeds
from ..basics.errors import FastembedError, FileError, InputError, naming_file

Location = str | os.PathLike[str]
"""A path, a URL that smart_open knows, or "-" for standard input."""

# Decoding larger pieces fragments glibc's heap by about the size of the file.
PIECE_BYTES = 2**16

# No codec has these. Importing smart_open to ask would take as long as reading 30 MB of text.
_PLAIN_SUFFIXES = ("", ".txt", ".csv", ".tsv", ".jsonl")


@dataclass(frozen=True)
class ByteRange:
    """A part of a plain file, as a `Location` for `raw_pieces`."""

    path: Path
    start: int
    stop: int

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    def __str__(self) -> str:
        return f"{self.path} from byte {self.start:,}" if self.start else str(self.path)


def raw_pieces(location: Location) -> Generator[bytes, None, None]:
    """The file's bytes, decompressed according to its extension. All are of one version of it."""
    with naming_file(location), _explaining_errors(location), _open(location) as file:
        version, left = version_of(file), sys.maxsize
        if isinstance(location, ByteRange):
            left = location.stop - file.seek(location.start)
        while True:
            try:
                piece = file.read(min(PIECE_BYTES, left))
            finally:  # a change is also the true cause of a codec's error
                if version_of(file) != version:
                    raise changed_while_read(location)
            if not piece:
                return
            left -= len(piece)
            yield piece


def _open(location: Location) -> AbstractContextManager[BinaryIO]:
    if location == "-":
        return nullcontext(sys.stdin.buffer)
    if not is_url(location) and not is_packed(location):
        return Path(location).open("rb")
    import smart_open

    # smart_open would take a relative name with a colon in it for a URL.
    name = location if is_url(location) else os.fspath(Path(location).absolute())
    file: BinaryIO = smart_open.open(name, "rb")
    return file


def version_of(file: BinaryIO) -> tuple[int, int] | None:
    """Of the open file, which a rename over its path does not disturb. A stream has none."""
    with suppress(AttributeError, OSError):
        status = os.fstat(file.fileno())
        if stat.S_ISREG(status.st_mode):
            return status.st_size, status.st_mtime_ns
    return None


@contextmanager
def _explaining_errors(location: Location) -> Iterator[None]:
    """Each codec and transport raises errors of its own, with no base class in common."""
    try:
        yield
    except (FastembedError, MemoryError):
        raise
    except ImportError as error:
        raise missing_package(location, error) from error
    except NotImplementedError as error:  # a URL of an unknown kind
        raise InputError(f"{location}: cannot be opened ({error})") from error
    except Exception as error:
        if isinstance(error, OSError) and error.errno:  # the system's, and clear as it is
            raise
        if is_url(location):
            reason = f"the download failed, or is cut short or damaged ({error})"
        elif is_packed(location):
            reason = (
                f"cannot be decompressed ({error}); it is cut short, damaged, or not compressed "
                "as its extension says"
            )
        else:
            raise
        if isinstance(error, OSError):
            raise FileError(None, reason, os.fspath(location)) from error
        raise InputError(f"{location}: {reason}") from error


def is_packed(location: Location) -> bool:
    """Whether reading decompresses it. Only smart_open knows, since its releases add codecs."""
    suffix = Path(os.fspath(location).lower()).suffix
    if suffix in _PLAIN_SUFFIXES:
        return False
    from smart_open.compression import get_supported_extensions

    return suffix in get_supported_extensions()


def plain_suffix(location: Location) -> str:
    """The extension in lower case, under any that names a compression."""
    path = Path(os.fspath(location).lower())
    return Path(path.stem).suffix if is_packed(path) else path.suffix


def is_url(location: Location) -> bool:
    return isinstance(location, str) and "://" in location[:16]


def changed_while_read(location: Location) -> InputError:
    return InputError(
        f"{location}: the file changed while it was being read; wait until nothing writes to it, "
        "or read a copy"
    )


def missing_package(location: Location, error: ImportError) -> InputError:
    return InputError(
        f"{location}: this kind of file or URL needs a package that is not installed ({error}); "
        "install it, or run pip install 'smart_open[all]'"
    )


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

    def pieces(self, location: Location) -> Iterator[bytes]:
        """The text in UTF-8, cut anywhere, with no byte-order mark and only line feeds as ends."""
        return self.recode(raw_pieces(location), location)

    def recode(self, raw: Iterable[bytes], location: Location) -> Iterator[bytes]:
        decoder = codecs.getincrementaldecoder(self.encoding)(self.errors)
        unchanged = self.is_strict_utf8
        line, after_return, mark = 1, False, codecs.BOM_UTF8
        if isinstance(location, ByteRange) and location.start:
            mark = b""
        for data in chain(filter(None, raw), [b""]):
            try:
                text = decoder.decode(abridge_ascii(data) if unchanged else data, final=not data)
            except UnicodeError as error:
                raise self._undecodable(location, line, error) from error
            piece = (data if unchanged else to_utf8(text)).removeprefix(mark)
            if after_return:
                piece = piece.removeprefix(b"\n")
            mark, after_return = b"", piece.endswith(b"\r")
            piece = with_line_feeds(piece)
            line += count_line_feeds(piece)
            yield piece

    def text(self, location: Location) -> str:
        return from_utf8(b"".join(self.pieces(location)))

    def lines(self, location: Location) -> Iterator[str]:
        """The lines, without their ends."""
        for run in cut_after(self.pieces(location), b"\n"):
            yield from from_utf8(run).removesuffix("\n").split("\n")

    def _undecodable(self, location: Location, line: int, error: UnicodeError) -> InputError:
        if isinstance(error, UnicodeDecodeError):
            before = error.object[: error.start].decode(error.encoding, "replace")
            line += with_line_feeds(to_utf8(before)).count(b"\n")
        return InputError(
            f"{location}, line {line}: not valid {self.encoding}; name the file's encoding, such "
            "as encoding='cp1252' or 'utf-16', or pass errors='replace'"
        )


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


def to_utf8(text: str) -> bytes:
    """Any `str` survives the round trip, even the lone surrogates of errors="surrogateescape"."""
    return text.encode("utf-8", "surrogatepass")


def from_utf8(data: bytes) -> str:
    return data.decode("utf-8", "surrogatepass")
