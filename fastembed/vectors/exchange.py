"""The methods by which vectors come from other tools and go to them."""

import os
from typing import Any, TypeVar

from ..basics.arrays import Floats
from ..basics.options import LOCATION, SWITCH, integer, one_of
from ..files.reading import Decoding, Location
from .formats import FORMATS, Parts, read_vectors, write_vectors
from .gensim_vectors import from_keyed_vectors, subwords_of_keyed_vectors, to_keyed_vectors
from .handover import EmbeddingTable, embedding_table_of
from .keyed import KeyedMatrix
from .search import unit_rows

_Self = TypeVar("_Self", bound="Exchange")


class Exchange(KeyedMatrix):
    @classmethod
    def read(
        cls: type[_Self],
        path: Location,
        *,
        format: str | None = None,
        limit: int | None = None,
        encoding: str = "utf-8",
        errors: str = "strict",
    ) -> _Self:
        """Opens another tool's folder, or its file, which may be compressed (docs/how-to/formats.md).

        Args:
            format: one that `export` takes; by default, the contents decide.
            limit: read only this many rows.
            encoding, errors: how keys are decoded, as for `open`.
        """
        LOCATION.check("path", path)
        one_of(*FORMATS).or_none().check("format", format)
        integer(0).or_none().check("limit", limit)
        return cls._of(*read_vectors(path, format, limit, Decoding(encoding, errors)))

    @classmethod
    def from_gensim(cls: type[_Self], keyed_vectors: Any) -> _Self:
        """A copy of gensim's `KeyedVectors`, with their counts, and a FastText model's n-grams."""
        vectors = cls(*from_keyed_vectors(keyed_vectors))
        vectors._subwords = subwords_of_keyed_vectors(keyed_vectors)
        return vectors

    def export(
        self,
        path: str | os.PathLike[str],
        format: str | None = None,
        *,
        tokenizer: str | None = None,
    ) -> None:
        """Writes another tool's file or folder (docs/how-to/formats.md). All of it or nothing.

        Args:
            format: "word2vec-binary" (the default for .bin), "word2vec-text" (for .vec and .txt),
                "glove" or "fasttext"; or, for a folder, "projector" or "model2vec".
            tokenizer: how a model2vec folder splits text: "whitespace" (the default), "words" or
                "fasttext". Name the one that the vectors were trained with.
        """
        LOCATION.check("path", path)
        one_of(*FORMATS).or_none().check("format", format)
        write_vectors(path, format, self._parts(), tokenizer)

    def to_gensim(self) -> Any:
        """A copy as gensim's `KeyedVectors`; with subwords, as its `FastTextKeyedVectors`."""
        return to_keyed_vectors(self._parts())

    def embedding_table(self, *, padding: bool = False, unknown: bool = False) -> EmbeddingTable:
        """A copy for `torch.nn.Embedding`, with rows for padding and unknown keys if asked."""
        SWITCH.check("padding", padding)
        SWITCH.check("unknown", unknown)
        return embedding_table_of(self._vocabulary, self._matrix, bool(padding), bool(unknown))

    def unit_matrix(self) -> Floats:
        """A copy with rows of length one, whose inner products are cosines, as FAISS needs."""
        return unit_rows(self.matrix)

    def _parts(self) -> Parts:
        return Parts(self._vocabulary, self._matrix, self._subwords)
