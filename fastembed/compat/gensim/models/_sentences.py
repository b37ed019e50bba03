"""Sentences in files, and how the engine reads any sentences as seldom as it can."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from .... import Corpus
from ....basics.arrays import checksum, slices
from ....basics.errors import InputError, InputTypeError
from .. import utils
from .._bags import in_chunks
from ._tokens import NumberedCorpus

MAX_WORDS_IN_BATCH = 10_000

logger = logging.getLogger("gensim.models.word2vec")

_PIECE_BYTES = 2**16
_LONG_SENTENCE = 1_000  # so few windows would meet a cut that the engine reads lines whole
TABLES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson"}  # which the engine would not take for text
_PLAIN_DATA = ("builtins", "collections", "itertools", "numpy", "pandas", "polars")


class LineSentence:
    """Each line of a UTF-8 file, which may be compressed or open, split at white space.

    Blank lines are left out, and long ones are cut. `limit` is the number of lines to read.
    """

    def __init__(
        self, source: Any, max_sentence_length: int = MAX_WORDS_IN_BATCH, limit: int | None = None
    ) -> None:
        self.source, self.max_sentence_length, self.limit = source, max_sentence_length, limit

    def __iter__(self) -> Iterator[list[str]]:
        return _sentences_in(self.source, self.max_sentence_length, self.limit)


class PathLineSentences:
    """As `LineSentence`, for each file of a folder in the order of their names."""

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
    """The words of a file in runs of `max_sentence_length`, whatever its lines."""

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


def read_sentences(source: Any, threads: int) -> Corpus:
    if files := _plain_files(source):
        document = "file" if isinstance(source, Text8Corpus) else "line"
        return Corpus(files, document=document, threads=threads, progress=False)
    if isinstance(source, Corpus):
        return source
    if isinstance(source, np.ndarray) and source.dtype.kind in "iu":
        return Corpus(source, threads=threads, progress=False)
    try:
        return Corpus(_token_lists(source), threads=threads, progress=False)
    except InputTypeError as error:
        if isinstance(source, Iterator):
            raise
        try:
            corpus = NumberedCorpus(source, threads)
        except TypeError:
            raise error from None
    kinds = ", ".join(sorted({type(token).__name__ for token in corpus.originals}))
    logger.warning("the tokens are of the types %s; all str or all int are read far sooner", kinds)
    return corpus


def _token_lists(sentences: Iterable[Any]) -> Iterator[Any]:
    has_warned = False
    for sentence in sentences:
        if not isinstance(sentence, str):
            yield list(sentence) if isinstance(sentence, dict) else sentence
            continue
        if sentence and not has_warned:
            has_warned = True
            logger.warning(
                "the sentence %.30r is a string, so each character counts as a word; to learn "
                "words, pass a list of tokens for each sentence",
                sentence,
            )
        yield list(sentence)


def _plain_files(source: Any) -> list[Path]:
    """The files of one of the classes above, if the engine's reader finds the same in them."""
    iterate = getattr(type(source), "__iter__", None)  # which a subclass may have changed
    if iterate is LineSentence.__iter__:
        files = [source.source]
    elif iterate is PathLineSentences.__iter__:
        files = source.input_files
    elif iterate is Text8Corpus.__iter__:
        files = [source.fname]
    else:
        return []
    if getattr(source, "limit", None) is not None or source.max_sentence_length < _LONG_SENTENCE:
        return []
    paths = [Path(file) for file in files if isinstance(file, str | os.PathLike)]
    are_text = all(path.is_file() and TABLES.isdisjoint(path.suffixes) for path in paths)
    return paths if are_text and len(paths) == len(files) else []


class Passes:
    """Reads a source for each pass over it, until it is known to give the same each time.

    Files and plain data do, and an iterator has only one pass to give. Any other iterable may
    shuffle or sample, so it has to give the same twice in a row.
    """

    def __init__(self, source: Any, read: Callable[[Any], Corpus], mark: int | None) -> None:
        """`mark` is that of an earlier pass."""
        if not (isinstance(source, Iterable) or hasattr(source, "__getitem__")):
            raise InputTypeError(f"expected an iterable of sentences, not {type(source).__name__}")
        self.source, self.mark, self._read = source, mark, read
        is_plain = type(source).__module__.partition(".")[0] in _PLAIN_DATA
        self.is_steady = is_plain or isinstance(source, Corpus) or bool(_plain_files(source))
        self._latest: Corpus | None = None

    def __iter__(self) -> Iterator[Any]:
        yield from self.source

    def expect_changes(self) -> None:
        """Such as a callback that shuffles the list."""
        if isinstance(self.source, list) or not self.is_steady:
            self.is_steady, self.mark = False, None

    def read(self) -> Corpus:
        if self._latest is None or not self.is_steady:
            self._latest = corpus = self._read(self.source)
            if not self.is_steady:
                before, self.mark = self.mark, checksum([corpus.tokens, corpus.offsets])
                self.is_steady = before == self.mark
        return self._latest

    def count(self, corpus: Corpus) -> int:
        """The sentences that iterating the source gives."""
        if not _plain_files(self.source):
            return len(corpus)
        return int(np.ceil(np.diff(corpus.offsets) / self.source.max_sentence_length).sum())
