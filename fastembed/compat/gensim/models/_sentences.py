"""gensim's classes that read sentences from files."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ....basics.arrays import slices
from ....basics.errors import InputError
from .. import utils
from .._bags import in_chunks

MAX_WORDS_IN_BATCH = 10_000

_PIECE_BYTES = 2**16


class LineSentence:
    """Reads a UTF-8 file with one sentence on each line, and splits each at white space.

    The file may be compressed or already open. Blank lines are left out, and long ones are cut.
    `limit` is the number of lines to read.
    """

    def __init__(
        self, source: Any, max_sentence_length: int = MAX_WORDS_IN_BATCH, limit: int | None = None
    ) -> None:
        self.source, self.max_sentence_length, self.limit = source, max_sentence_length, limit

    def __iter__(self) -> Iterator[list[str]]:
        return _sentences_in(self.source, self.max_sentence_length, self.limit)


class PathLineSentences:
    """Reads each file of a folder as `LineSentence` does, in the order of their names."""

    def __init__(
        self, source: Any, max_sentence_length: int = MAX_WORDS_IN_BATCH, limit: int | None = None
    ) -> None:
        self.source, self.max_sentence_length, self.limit = source, max_sentence_length, limit
        if not (path := Path(source)).exists():
            raise InputError(f"{source}: there is no such file or folder")
        self.input_files = sorted(map(str, path.iterdir() if path.is_dir() else [path]))

    def __iter__(self) -> Iterator[list[str]]:
        for file in self.input_files:
            yield from _sentences_in(file, self.max_sentence_length, self.limit)


class Text8Corpus:
    """Reads the words of a file in runs of `max_sentence_length`, ignoring its line ends."""

    def __init__(self, fname: Any, max_sentence_length: int = MAX_WORDS_IN_BATCH) -> None:
        self.fname, self.max_sentence_length = fname, max_sentence_length

    def __iter__(self) -> Iterator[list[str]]:
        return in_chunks(chain.from_iterable(self._pieces()), self.max_sentence_length)

    def _pieces(self) -> Iterator[list[str]]:
        with utils.open_file(self.fname) as file:
            rest, encoding = b"", "utf-8-sig"
            while piece := file.read(_PIECE_BYTES):
                data = rest + piece
                end = max(data.rfind(b" "), data.rfind(b"\n")) + 1
                yield data[:end].decode(encoding).split()
                rest, encoding = data[end:], "utf-8" if end else encoding
            yield rest.decode(encoding).split()


def lines_of(source: Any, limit: int | None = None) -> Iterator[str]:
    """Of a path or an open file, without a byte order mark. Only a line feed ends one."""
    with utils.open_file(source) as file:
        for number, line in enumerate(map(utils.to_unicode, islice(file, limit))):
            yield line if number else line.removeprefix("\ufeff")


def _sentences_in(source: Any, longest: int, limit: int | None) -> Iterator[list[str]]:
    for line in lines_of(source, limit):
        for words in map(str.split, line.split("\r")):
            yield from (words[run] for run in slices(len(words), longest))
