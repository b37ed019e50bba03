"""The option by which a model is given word vectors to start from."""

import os

from ..basics.options import Rule
from ..vectors import Vectors
from ..vectors.vectors import open_word_vectors

InitialVectors = Vectors | str | os.PathLike[str] | None

INITIAL_VECTORS = Rule("Vectors or a path", (Vectors, str, os.PathLike), parse=str).or_none()


def opened(source: InitialVectors) -> Vectors | None:
    return source if source is None or isinstance(source, Vectors) else open_word_vectors(source)
