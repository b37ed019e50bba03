"""Tells the formats apart by what they hold, since their extensions are used loosely."""

import re
from contextlib import closing
from itertools import chain, islice
from pathlib import Path

from ...basics.errors import InputError, warn
from ...files.reading import Decoding, Location, raw_pieces
from ...files.signatures import is_pickle, pickle_refusal
from ...storage import starts_model_file
from . import fasttext
from .binary import read_binary
from .model2vec import is_model2vec, read_model2vec
from .rows import PROJECTOR_VECTORS, Header, Parts
from .text import read_projector, read_text

_HEAD_PIECES = 16
_NUMERIC = re.compile(rb"[-+.,0-9eE]+|[-+]?(nan|inf\w*)", re.IGNORECASE)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")


def read_vectors(
    path: Location, format: str | None, limit: int | None, decoding: Decoding
) -> Parts:
    if format is None and (folder := Path(path)).is_dir():
        is_projector = (folder / PROJECTOR_VECTORS).exists() or not is_model2vec(folder)
        if is_projector and (folder / "tokenizer.json").exists():
            warn(f"{path}: is read as the projector's, but also has a model; pass format=")
        format = "projector" if is_projector else "model2vec"
    if format == "projector":
        return read_projector(Path(path), limit, decoding).parts()
    if format == "model2vec":
        return read_model2vec(Path(path), limit)
    with closing(raw_pieces(path)) as rest:
        head = b"".join(islice(rest, _HEAD_PIECES))
        _refuse_models(path, head)
        pieces = chain([head], rest)
        if format == "fasttext" or head.startswith(fasttext.MAGIC):
            return fasttext.read_fasttext(path, pieces, limit, decoding)
        if format == "word2vec-binary" or (format is None and _is_binary(head)):
            return read_binary(path, pieces, limit, decoding).parts()
        has_header = None if format is None else format == "word2vec-text"
        lines = decoding.recode(pieces, path, keys=True)
        return read_text(path, lines, limit, has_header).parts()


def _refuse_models(path: Location, head: bytes) -> None:
    if starts_model_file(head):
        raise InputError(
            f"{path}: is a safetensors file; if fastembed saved it, use fastembed.load; if "
            "model2vec did, pass its folder"
        )
    if head.startswith(b"\x93NUMPY"):
        raise InputError(
            f"{path}: is a NumPy array, which has no keys; use Vectors(keys, numpy.load(path))"
        )
    if is_pickle(head):
        raise pickle_refusal(path)


def _is_binary(head: bytes) -> bool:
    header = Header.of(head)
    if header is None or not (body := head[header.n_bytes :].lstrip()):
        return False
    fields = body.splitlines()[0].split()[1:]
    numbers = sum(bool(_NUMERIC.fullmatch(field)) for field in fields)
    # A row of the wrong length is still text, and gets the message that says so.
    return numbers < header.width and bool(not numbers or _CONTROL.search(body))
