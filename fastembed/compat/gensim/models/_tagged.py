"""Tagged documents: reading them, and giving their tags rows in `dv`.

As in gensim, a tag that is an integer is its own row, and the other tags follow the highest.
"""

import logging
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .... import Corpus
from ....basics.arrays import Longs, offsets_of
from ....basics.errors import InputError, InputTypeError
from .. import utils
from ._keyed_store import prep_vectors
from ._passes import is_text_file
from ._sentences import lines_of
from .keyedvectors import KeyedVectors

logger = logging.getLogger("gensim.models.doc2vec")

_MAX_ROWS = 2**31 - 1
_PIECE_BYTES = 2**20
_ONE_STRING = "document %i's %s are one string, so each character counts as one; pass a list"


class TaggedDocument(NamedTuple):
    """A document for `Doc2Vec`: its tokens, and the tags whose vectors learn from them."""

    words: Any
    tags: Any

    def __str__(self) -> str:
        return f"{type(self).__name__}<{self.words}, {self.tags}>"


class TaggedLineDocument:
    """Reads a UTF-8 file with one document on each line, and tags each with its line number.

    The numbers start at 0. The file may be compressed or already open.
    """

    def __init__(self, source: Any) -> None:
        self.source = source

    def __iter__(self) -> Iterator[TaggedDocument]:
        for number, line in enumerate(lines_of(self.source)):
            yield TaggedDocument(line.split(), [number])


class TaggedCorpus(Corpus):
    """The documents' words, with their tags beside them."""

    def __init__(self, documents: Iterable[Any], threads: int) -> None:
        self.tags: list[Any] = []
        """Those of all documents, end to end."""
        if path := _plain_file(documents):
            super().__init__(path, threads=threads, progress=False)
            self.tags, self.tag_offsets = list(range(len(self))), np.arange(len(self) + 1)
        else:
            ends = [0]
            super().__init__(self._words_of(documents, ends), threads=threads, progress=False)
            self.tag_offsets = np.array(ends)

    def add_tags_to(self, dv: KeyedVectors, seed: int) -> None:
        """Counts them too. The rows of new names await `resize_vectors`."""
        positions = (int(tag) for tag in self.tags if _is_position(tag))
        _make_positions(dv, max(positions, default=-1) + 1, len(self.tags), seed)
        for tag in dict.fromkeys(self.tags):
            if not (_is_position(tag) or tag in dv.key_to_index):
                dv.key_to_index[tag] = len(dv.index_to_key)
                dv.index_to_key.append(tag)
        dv.allocate_vecattrs(["doc_count", "word_count"], [np.int64, np.int64])
        rows = self._rows_in(dv)
        lengths = np.repeat(np.diff(self.offsets), np.diff(self.tag_offsets))
        dv.expandos["doc_count"] += np.bincount(rows, minlength=len(dv))
        dv.expandos["word_count"] += np.bincount(rows, lengths, len(dv)).astype(np.int64)

    def rows_by_document(self, dv: KeyedVectors) -> Longs | list[list[int]]:
        """Without the tags that `dv` lacks."""
        rows, offsets = self._rows_in(dv), self.tag_offsets
        if (is_known := rows >= 0).all():
            if (np.diff(offsets) == 1).all():
                return rows
        else:
            logger.warning(
                "tags such as %r have no vector, so they learn nothing; add them with "
                "build_vocab(documents, update=True)",
                self.tags[is_known.argmin()],
            )
        known, bounds = rows[is_known].tolist(), offsets_of(is_known)[offsets].tolist()
        return [known[start:stop] for start, stop in pairwise(bounds)]

    def _rows_in(self, dv: KeyedVectors) -> Longs:
        return np.fromiter((dv.get_index(tag, -1) for tag in self.tags), np.int64, len(self.tags))

    def _words_of(self, documents: Iterable[Any], ends: list[int]) -> Iterator[list[Any]]:
        strings = set()
        for number, document in enumerate(documents):
            try:
                words, tags = document.words, document.tags
            except AttributeError:
                raise NotTaggedError(
                    f"document {number} is a {type(document).__name__}, which has no words and "
                    "tags; pass TaggedDocument(words, [tag]) for each"
                ) from None
            if type(words) is not list or type(tags) is not list:
                for name, value in (("words", words), ("tags", tags)):
                    if not isinstance(value, Iterable):
                        raise InputTypeError(
                            f"document {number}'s {name} must be a list: {value!r}"
                        )
                    if isinstance(value, str) and len(value) > 1 and name not in strings:
                        strings.add(name)
                        logger.warning(_ONE_STRING, number, name)
                words = list(words)
            self.tags.extend(tags)
            ends.append(len(self.tags))
            yield words


class NotTaggedError(InputTypeError, AttributeError):
    """gensim raises the second."""


def _plain_file(documents: Any) -> Path | None:
    """One that the engine can read itself."""
    if getattr(type(documents), "__iter__", None) is not TaggedLineDocument.__iter__:
        return None
    if not is_text_file(documents.source):
        return None
    path = Path(documents.source)
    with utils.open_file(path) as file:
        while piece := file.read(_PIECE_BYTES) + file.readline():
            if b"\r" in piece and piece.count(b"\r") > piece.count(b"\r\n"):
                return None  # a line would end there, and all later tags would be one too high
    return path


def _is_position(tag: Any) -> bool:
    return isinstance(tag, int | np.integer) and bool(tag >= 0)


def _make_positions(dv: KeyedVectors, count: int, n_tags: int, seed: int) -> None:
    """Moves the named tags back, so that this many rows come before them."""
    have = len(dv) - len(dv.key_to_index)
    if count <= have:
        return
    if count > _MAX_ROWS:
        raise InputError(f"an integer tag is a row, and {count - 1} is too high; pass str(tag)")
    if count - have > n_tags:
        logger.warning(
            "an integer tag is a row, so most of %i will be unused; pass str(tag)", count
        )
    names = dv.index_to_key[have:]
    dv.index_to_key = list(chain(range(count), names))
    dv.key_to_index = {name: row for row, name in enumerate(names, count)}
    places = np.full(count - have, have)
    dv.expandos = {name: np.insert(column, places, 0) for name, column in dv.expandos.items()}
    if len(dv.vectors):
        new = prep_vectors((len(places), dv.vector_size), seed=seed + have)
        dv.vectors = np.concatenate([dv.vectors[:have], new, dv.vectors[have:]])
