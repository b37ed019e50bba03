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
    """The methods of `Vectors` that take them from other tools and give them to others."""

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
        """Opens a file or folder of vectors that another tool wrote.

        It reads the formats of word2vec, GloVe, fastText, model2vec and TensorBoard's projector,
        and tables from pandas, R or a spreadsheet. To open what `save` wrote, use `fastembed.load`.
        See docs/how-to/formats.md.

        Args:
            path: A file, a folder or a URL. A file may be compressed.
            format: One of the formats of `export`. By default, the contents decide.
            limit: Read only this many of the first rows.
            encoding: The encoding of the keys.
            errors: What to do with bytes that are not valid in it, as for `open`.
        """
        LOCATION.check("path", path)
        one_of(*FORMATS).or_none().check("format", format)
        integer(0).or_none().check("limit", limit)
        return cls._of(*read_vectors(path, format, limit, Decoding(encoding, errors)))

    @classmethod
    def from_gensim(cls: type[_Self], keyed_vectors: Any) -> _Self:
        """Copies gensim's `KeyedVectors`, such as `model.wv`, with any counts and subwords."""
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
        """Writes the vectors in another tool's format.

        If writing fails, an earlier file of that name stays as it was. See docs/how-to/formats.md.

        Args:
            path: The file or folder to write. An extension such as `.gz` compresses a file.
            format: `"word2vec-binary"` (the default for `.bin`), `"word2vec-text"` (for `.vec` and
                `.txt`), `"glove"` or `"fasttext"`. For a folder, `"projector"` or `"model2vec"`.
            tokenizer: How a model2vec folder splits text: `"whitespace"` (the default), `"words"`
                or `"fasttext"`. Name the one that the vectors were trained with.
        """
        LOCATION.check("path", path)
        one_of(*FORMATS).or_none().check("format", format)
        write_vectors(path, format, self._parts(), tokenizer)

    def to_gensim(self) -> Any:
        """A copy as gensim's `KeyedVectors`, or with subwords as its `FastTextKeyedVectors`.

        It needs gensim to be installed.
        """
        return to_keyed_vectors(self._parts())

    def embedding_table(self, *, padding: bool = False, unknown: bool = False) -> EmbeddingTable:
        """Copies the vectors into a table for `torch.nn.Embedding.from_pretrained`.

        Args:
            padding: Whether to add a row of zeros, for padding.
            unknown: Whether to add a row for unknown keys, which is the mean of all vectors.

        Returns:
            An `EmbeddingTable`, with the matrix and a way to find the rows of keys.
        """
        SWITCH.check("padding", padding)
        SWITCH.check("unknown", unknown)
        return embedding_table_of(self._vocabulary, self._matrix, bool(padding), bool(unknown))

    def unit_matrix(self) -> Floats:
        """A copy of `matrix` with rows of length one, whose inner products are cosines.

        This is the form that FAISS needs. A row of zeros stays zero.
        """
        return unit_rows(self.matrix)

    def _parts(self) -> Parts:
        return Parts(self._vocabulary, self._matrix, self._subwords)
