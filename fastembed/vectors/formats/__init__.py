"""Other tools' files of vectors (docs/how-to/formats.md)."""

from .reading import read_vectors
from .rows import FORMATS, Parts
from .tokenizer_writing import TOKENIZERS
from .writing import write_vectors

__all__ = ["FORMATS", "TOKENIZERS", "Parts", "read_vectors", "write_vectors"]
