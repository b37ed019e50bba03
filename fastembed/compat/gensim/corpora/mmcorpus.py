"""A corpus in a Matrix Market file, with a row for each document."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from .... import Corpus
from ....basics.arrays import Array
from ....basics.errors import InputError, PositionError
from ....basics.lazy import lazy
from ....files.reading import Decoding, cut_after
from ....files.scratch import scratch_file
from ....files.writing import open_output
from .._bags import Bow, bag_of
from .._files import FilePath
from .._saving import Record
from .._unsupported import unsupported
from ..interfaces import CorpusABC

__all__ = ["MmCorpus"]

_BANNER = "%%MatrixMarket matrix coordinate real general"
_ENTRY = np.dtype([("document", np.int64), ("word", np.int64), ("value", np.float64)])
_LEAST_VALUE = 1e-12


class MmCorpus(CorpusABC):
    """A corpus of bags of words in a Matrix Market file, which `serialize` writes.

    Iterating streams the file. The first `corpus[position]` reads it all into memory.

    Attributes:
        num_docs, num_terms, num_nnz: the numbers of documents, words and entries.
    """

    def __init__(self, fname: FilePath) -> None:
        if hasattr(fname, "read"):
            raise unsupported("MmCorpus of an open file", "pass its path, even if it is compressed")
        self.input = os.fspath(fname)
        lines = enumerate(Decoding().lines(self.input), start=1)
        banner = next((line for _, line in lines if line.strip()), "").lower().split()
        if [*banner[:3], *banner[4:]] != ["%%matrixmarket", "matrix", "coordinate", "general"]:
            raise InputError(f"{fname}: not a sparse Matrix Market file, which starts {_BANNER!r}")
        self._header_lines, sizes = next(((n, s) for n, s in lines if _has_data(s)), (0, ""))
        if len(sizes.split()) != 3 or not all(map(str.isdecimal, sizes.split())):
            raise InputError(
                f"{fname}: expected the numbers of documents, words and entries, not {sizes[:80]!r}"
            )
        self.num_docs, self.num_terms, self.num_nnz = map(int, sizes.split())

    def __len__(self) -> int:
        return self.num_docs

    def __str__(self) -> str:
        return (
            f"MmCorpus({self.num_docs} documents, {self.num_terms} features, "
            f"{self.num_nnz} non-zero entries)"
        )

    def __iter__(self) -> Iterator[Bow]:
        position, bag = 1, list[tuple[int, float]]()
        for entries in self._blocks():
            documents, starts = np.unique(entries["document"], return_index=True)
            for document, part in zip(documents, np.split(entries, starts[1:]), strict=True):
                while position < document:
                    yield bag
                    position, bag = position + 1, []
                bag += _as_bag(part)
        for _ in range(position, self.num_docs + 1):
            yield bag
            bag = []

    def __getitem__(self, docno: Any) -> Any:
        """A document; or a list of them, for a slice or several positions."""
        if isinstance(docno, slice):
            docno = range(len(self))[docno]
        if isinstance(docno, Iterable):
            return [self[position] for position in docno]
        if not -len(self) <= docno < len(self):
            raise PositionError(f"{self.input} has {len(self):,} documents, so none at {docno}")
        entries, offsets = self._in_memory
        position = docno % len(self)
        return _as_bag(entries[offsets[position] : offsets[position + 1]])

    @staticmethod
    def serialize(
        fname: FilePath,
        corpus: Iterable[Bow],
        id2word: Mapping[int, str] | None = None,
        index_fname: FilePath | None = None,
        progress_cnt: int | None = None,
        labels: Any = None,
        metadata: bool = False,
    ) -> None:
        """Writes the corpus, which it reads once. No index is needed, so none is written."""
        if index_fname is not None:
            raise unsupported("serialize(index_fname=...)", "leave it out, as no index is needed")
        if labels is not None or metadata:
            raise unsupported("serialize with labels or metadata", "save those separately")
        with scratch_file() as entries:
            n_documents, n_words, n_entries = 0, 0, 0
            for n_documents, bag in enumerate(corpus, start=1):
                kept = sorted(pair for pair in bag if abs(pair[1]) > _LEAST_VALUE)
                lines = [f"{n_documents} {int(word) + 1} {value!s}\n" for word, value in kept]
                entries.write("".join(lines).encode())
                n_words = max(n_words, int(kept[-1][0]) + 1 if kept else 0)
                n_entries += len(kept)
            n_words = max(n_words, 0 if id2word is None else len(id2word))
            entries.seek(0)
            with open_output(fname) as file:
                file.write(f"{_BANNER}\n{n_documents} {n_words} {n_entries}\n".encode())
                shutil.copyfileobj(entries, file)
        Path(f"{fname}.index").unlink(missing_ok=True)  # gensim's, of the file that was replaced

    @staticmethod
    def save_corpus(
        fname: FilePath,
        corpus: Iterable[Bow],
        id2word: Mapping[int, str] | None = None,
        progress_cnt: int = 1000,
        metadata: bool = False,
    ) -> None:
        """The same as `serialize`."""
        MmCorpus.serialize(fname, corpus, id2word, metadata=metadata)

    def to_native(self) -> Corpus:
        """With the words' ids for keys. It holds weights unless all values are whole."""
        from scipy import sparse

        entries, offsets = self._in_memory
        shape = self.num_docs, self.num_terms
        matrix = sparse.csr_matrix((entries["value"], entries["word"] - 1, offsets), shape)
        return (
            Corpus.from_weights(matrix) if (matrix.data % 1).any() else Corpus.from_counts(matrix)
        )

    def _to_saved(self) -> tuple[None, dict[str, Any]]:
        return None, {"input": self.input}

    @classmethod
    def _from_saved(cls, native: Any, state: dict[str, Any]) -> "MmCorpus":
        return cls(state["input"])

    @classmethod
    def _from_gensim(cls, record: Record) -> "MmCorpus":
        return cls(record["input"])

    @lazy
    def _in_memory(self) -> tuple[Array, Array]:
        entries = np.concatenate([np.zeros(0, _ENTRY), *self._blocks()])
        return entries, np.searchsorted(entries["document"], np.arange(self.num_docs + 1) + 1)

    def _blocks(self) -> Iterator[Array]:
        """The file's entries, checked."""
        n_lines, n_entries, latest = 0, 0, 1
        for run in cut_after(Decoding().pieces(self.input), b"\n"):
            lines = run.decode().removesuffix("\n").split("\n")
            first, n_lines = max(n_lines, self._header_lines), n_lines + len(lines)
            lines = lines[len(lines) - max(0, n_lines - first) :]
            if not any(map(_has_data, lines)):
                continue
            entries = self._parsed(lines, first + 1)
            documents, words = entries["document"], entries["word"]
            if (np.diff(documents, prepend=latest) < 0).any() or documents[-1] > self.num_docs:
                raise InputError(
                    f"{self.input}: documents must come in order, from 1 to {self.num_docs:,}; "
                    "fastembed.Corpus.read_counts takes any order"
                )
            if words.min() < 1 or words.max() > self.num_terms:
                raise InputError(f"{self.input}: words must be from 1 to {self.num_terms:,}")
            n_entries, latest = n_entries + len(entries), documents[-1]
            yield entries
        if n_entries < self.num_nnz:
            raise InputError(
                f"{self.input}: its header promises {self.num_nnz:,} entries, but it has "
                f"{n_entries:,}; it is cut short"
            )

    def _parsed(self, lines: list[str], first: int) -> Array:
        try:
            return np.loadtxt(lines, _ENTRY, comments="%", ndmin=1)
        except ValueError:
            if len(lines) == 1:
                raise InputError(
                    f"{self.input}, line {first}: expected a document, a word and a value, "
                    f"not {lines[0][:80]!r}"
                ) from None
            numbered = [(n, line) for n, line in enumerate(lines, first) if _has_data(line)]
            return np.concatenate([self._parsed([line], n) for n, line in numbered])


def _has_data(line: str) -> bool:
    return line.lstrip()[:1] not in "%"


def _as_bag(entries: Array) -> list[tuple[int, float]]:
    return bag_of(entries["word"] - 1, entries["value"])
