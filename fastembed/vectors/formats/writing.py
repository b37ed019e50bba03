"""Writes other tools' formats. Every key is checked before any file is touched."""

import os
from pathlib import Path

from ...basics.errors import InputError
from ...files.compression import plain_suffix
from ...files.vector_rows import keyed_rows, text_rows
from ...files.writing import open_output, write_folder
from ..matrices import Matrix
from .fasttext_writing import write_fasttext
from .model2vec import write_model2vec
from .rows import PROJECTOR_KEYS, PROJECTOR_VECTORS, Parts
from .spellings import checked_keys

_BY_SUFFIX = {".bin": "word2vec-binary", ".vec": "word2vec-text", ".txt": "word2vec-text"}
_PROJECTOR_CONFIG = (
    f'embeddings {{ tensor_path: "{PROJECTOR_VECTORS}" metadata_path: "{PROJECTOR_KEYS}" }}\n'
)


def write_vectors(
    path: str | os.PathLike[str], format: str | None, parts: Parts, tokenizer: object = None
) -> None:
    format = format or _BY_SUFFIX.get(plain_suffix(path))
    if format is None:
        raise InputError(
            f"{path}: the extension does not say which format to write; pass format=, or end the "
            f"name in one of {', '.join(_BY_SUFFIX)}"
        )
    if tokenizer is not None and format != "model2vec":
        raise InputError(f"only the model2vec format holds a tokenizer, and {format} does not")
    if format == "model2vec":
        write_model2vec(Path(path), parts, "whitespace" if tokenizer is None else tokenizer)
    elif format == "fasttext":
        write_fasttext(path, parts)
    else:
        spellings = [key.encode() for key in checked_keys(parts.vocabulary, format)]
        if format == "projector":
            _write_projector(Path(path), spellings, parts.matrix)
        else:
            _write_lines(path, format, spellings, parts.matrix)


def _write_lines(
    path: str | os.PathLike[str], format: str, spellings: list[bytes], matrix: Matrix
) -> None:
    with open_output(path) as file:
        if format != "glove":
            file.write(b"%d %d\n" % matrix.shape)
        file.writelines(keyed_rows(spellings, matrix, format == "word2vec-binary"))


def _write_projector(folder: Path, spellings: list[bytes], matrix: Matrix) -> None:
    files = {
        PROJECTOR_VECTORS: (row + b"\n" for row in text_rows(matrix, b"\t")),
        PROJECTOR_KEYS: (key + b"\n" for key in spellings),
        "projector_config.pbtxt": iter([_PROJECTOR_CONFIG.encode()]),
    }
    write_folder(folder, files)
