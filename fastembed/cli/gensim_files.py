"""What `convert` does with a file that gensim saved."""

import os
from contextlib import closing
from typing import Any

from ..basics.errors import InputError
from ..files.reading import raw_pieces
from ..files.signatures import is_pickle
from ..vectors import Vectors


def is_pickle_file(path: str) -> bool:
    """Looks only at regular files, since reading from a pipe would use it up."""
    if not os.path.isfile(path):
        return False
    with closing(raw_pieces(path)) as pieces:
        return is_pickle(next(pieces, b""))


def open_gensim_file(path: str) -> Any:
    """The compatibility layer's object. No code in the file is run."""
    from ..compat.gensim.utils import SaveLoad  # only now, since it imports SciPy

    return SaveLoad.load(path)


def vectors_in(model: Any, path: str, documents: bool) -> Vectors:
    keyed = getattr(model, "dv", None) if documents else getattr(model, "wv", model)
    if not hasattr(keyed, "index_to_key"):
        raise InputError(
            f"{path}: holds a {type(model).__name__}, which has no "
            f"{'document' if documents else 'word'} vectors; to convert all of it, give only -o "
            "and a name that ends in .safetensors"
        )
    vectors: Vectors = keyed.to_native()  # type: ignore[union-attr]
    return vectors
