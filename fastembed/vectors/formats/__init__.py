"""Other tools' files of vectors (docs/formats.md)."""

from .reading import read_vectors
from .rows import FORMATS, READ_FORMATS
from .writing import write_vectors

__all__ = ["FORMATS", "READ_FORMATS", "read_vectors", "write_vectors"]
