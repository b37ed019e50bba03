"""How the engine reads any sentences, and as seldom as it can."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from .... import Corpus
from ....basics.arrays import checksum
from ....basics.errors import InputTypeError
from ._sentences import LineSentence, PathLineSentences, Text8Corpus
from ._tokens import NumberedCorpus

logger = logging.getLogger("gensim.models.word2vec")

_LONG_SENTENCE = 1_000  # so few windows would meet a cut that the engine reads lines whole
_TABLE_SUFFIXES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson"}
_PLAIN_DATA = ("builtins", "collections", "itertools", "numpy", "pandas", "polars")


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
    logger.warning("the tokens are of the types %s; all str or all int would be faster", kinds)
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
    """The files of one of gensim's readers, if the engine's reader finds the same in them."""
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
    return list(map(Path, files)) if all(map(is_text_file, files)) else []


def is_text_file(source: Any) -> bool:
    """Whether it names a local file that the engine would read as text, and not as a table."""
    if not isinstance(source, str | os.PathLike):
        return False
    return Path(source).is_file() and _TABLE_SUFFIXES.isdisjoint(Path(source).suffixes)


class Passes:
    """Reads a source for each pass over it, until it is known to give the same each time.

    Files and plain data do, and an iterator has only one pass to give. Any other iterable may
    shuffle or sample, so it has to give the same twice in a row.
    """

    def __init__(self, source: Any, read: Callable[[Any], Corpus], fingerprint: int | None) -> None:
        """`fingerprint` is the checksum of an earlier pass, if there was one."""
        if not (isinstance(source, Iterable) or hasattr(source, "__getitem__")):
            raise InputTypeError(f"expected an iterable of sentences, not {type(source).__name__}")
        self.source, self.fingerprint, self._read = source, fingerprint, read
        is_plain = type(source).__module__.partition(".")[0] in _PLAIN_DATA
        self.is_steady = is_plain or isinstance(source, Corpus) or bool(_plain_files(source))
        self._latest: Corpus | None = None

    def __iter__(self) -> Iterator[Any]:
        yield from self.source

    def expect_changes(self) -> None:
        """Stops trusting a list to stay the same, since a callback may shuffle it."""
        if isinstance(self.source, list) or not self.is_steady:
            self.is_steady, self.fingerprint = False, None

    def read(self) -> Corpus:
        if self._latest is None or not self.is_steady:
            self._latest = corpus = self._read(self.source)
            if not self.is_steady:
                fingerprint = checksum([corpus.tokens, corpus.offsets])
                self.is_steady, self.fingerprint = fingerprint == self.fingerprint, fingerprint
        return self._latest

    def count(self, corpus: Corpus) -> int:
        """The sentences that iterating the source gives."""
        if not _plain_files(self.source):
            return len(corpus)
        return int(np.ceil(np.diff(corpus.offsets) / self.source.max_sentence_length).sum())
