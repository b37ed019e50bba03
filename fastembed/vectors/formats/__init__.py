"""Other tools' files of vectors (docs/formats.md)."""

from .reading import read_vectors
from .rows import FORMATS
from .writing import write_vectors

__all__ = ["FORMATS", "read_vectors", "write_vectors"]
