"""Writes other tools' formats. Every key is checked before any file is touched."""

import os
from collections.abc import Iterator
from pathlib import Path

from ...basics.arrays import row_runs, slices
from ...basics.errors import InputError
from ...files.compression import plain_suffix
from ...files.writing import open_output, write_folder
from ..matrices import Matrix, values_of
from .fasttext_writing import write_fasttext
from .model2vec import write_model2vec
from .rows import PROJECTOR_KEYS, PROJECTOR_VECTORS, Parts
from .spellings import checked_keys

_BY_SUFFIX = {".bin": "word2vec-binary", ".vec": "word2vec-text", ".txt": "word2vec-text"}
_BLOCK_FLOATS = 2**16
# Nine digits hold every float32, and with the point no row can be taken for a header.
_NUMBER = b"%#.9g"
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
        rows = _raw_rows(matrix) if format == "word2vec-binary" else _text_rows(matrix, b" ")
        file.writelines(b"%b %b\n" % pair for pair in zip(spellings, rows, strict=True))


def _raw_rows(matrix: Matrix) -> Iterator[bytes]:
    for rows in row_runs(values_of(matrix)):
        yield from (row.tobytes() for row in matrix[rows].astype("<f4", copy=False))


def _text_rows(matrix: Matrix, separator: bytes) -> Iterator[bytes]:
    template = separator.join([_NUMBER] * matrix.shape[1])
    for rows in slices(len(matrix), _BLOCK_FLOATS // matrix.shape[1]):
        yield from (template % tuple(row) for row in matrix[rows].tolist())


def _write_projector(folder: Path, spellings: list[bytes], matrix: Matrix) -> None:
    files = {
        PROJECTOR_VECTORS: (row + b"\n" for row in _text_rows(matrix, b"\t")),
        PROJECTOR_KEYS: (key + b"\n" for key in spellings),
        "projector_config.pbtxt": iter([_PROJECTOR_CONFIG.encode()]),
    }
    write_folder(folder, files)
