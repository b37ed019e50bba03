"""The methods by which vectors come from other tools and go to them."""

import os
from typing import Any, TypeVar

from ..basics.arrays import Floats
from ..basics.options import LOCATION, SWITCH, integer, one_of
from ..corpus import Vocabulary
from ..files.reading import Decoding, Location
from .formats import FORMATS, READ_FORMATS, read_vectors, write_vectors
from .handover import EmbeddingTable, embedding_table_of, from_keyed_vectors, to_keyed_vectors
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
        """Opens another tool's file, which may be compressed (docs/formats.md).

        Args:
            format: one that `export` takes, or "fasttext"; by default, the file's contents decide.
            limit: read only this many rows.
            encoding, errors: how keys are decoded, as for `open`.
        """
        LOCATION.check("path", path)
        one_of(*READ_FORMATS).or_none().check("format", format)
        integer(0).or_none().check("limit", limit)
        rows, subwords = read_vectors(path, format, limit, Decoding(encoding, errors))
        keys, matrix = rows.finish()
        return cls._of(Vocabulary(keys), matrix, subwords)

    @classmethod
    def from_gensim(cls: type[_Self], keyed_vectors: Any) -> _Self:
        """A copy of gensim's `KeyedVectors`, with their counts."""
        return cls(*from_keyed_vectors(keyed_vectors))

    def export(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Writes "word2vec-binary", "word2vec-text", "glove" or "projector". All of it or nothing.

        By default .bin is the first, and .vec and .txt the second. The projector gets a folder.
        """
        LOCATION.check("path", path)
        one_of(*FORMATS).or_none().check("format", format)
        write_vectors(path, format, list(map(str, self)), self._matrix)

    def to_gensim(self) -> Any:
        """A copy as gensim's `KeyedVectors`."""
        return to_keyed_vectors(self._vocabulary, self._matrix)

    def embedding_table(self, *, padding: bool = False, unknown: bool = False) -> EmbeddingTable:
        """A copy for `torch.nn.Embedding`, with rows for padding and unknown keys if asked."""
        SWITCH.check("padding", padding)
        SWITCH.check("unknown", unknown)
        return embedding_table_of(self._vocabulary, self._matrix, bool(padding), bool(unknown))

    def unit_matrix(self) -> Floats:
        """A copy with rows of length one, whose inner products are cosines, as FAISS needs."""
        return unit_rows(self._matrix)
