"""Reads word2vec's binary format: a header, and then each key, a space and its raw floats."""

import reprlib
from collections.abc import Iterator
from itertools import chain

import numpy as np

from ...basics.errors import CutShortError, InputError
from ...files.reading import Decoding, Location
from .rows import Header, Rows

MAX_KEY_BYTES = 2**20  # or a file with no space in it would be gathered whole


def read_binary(
    path: Location, pieces: Iterator[bytes], limit: int | None, decoding: Decoding
) -> Rows:
    first = next(pieces)
    header = Header.of(first)
    if header is None:
        raise InputError(
            f"{path}: not in word2vec's binary format, whose first line gives the numbers of "
            "vectors and of dimensions"
        )
    rows = Rows(path, header.width, header.n_rows, limit)
    rest = b""
    for piece in chain([first[header.n_bytes :]], pieces):
        rest = _take_rows(rest + piece, rows, decoding)
        if not rows.room:
            return rows
        if len(rest) > MAX_KEY_BYTES + 4 * rows.width + 2:
            break
    if rest.strip():
        raise CutShortError(
            f"{path}: vector {len(rows) + 1:,} of {header.n_rows:,} is incomplete; the file is cut "
            "short or damaged"
        )
    return rows


def _take_rows(data: bytes, rows: Rows, decoding: Decoding) -> bytes:
    """Adds the whole rows, and returns what is left."""
    keys: list[str] = []
    vectors = []
    start, room, size = 0, rows.room, 4 * rows.width
    while len(keys) < room and 0 <= (space := data.find(b" ", start)) < len(data) - size:
        key = data[start:space].lstrip(b"\n")  # word2vec.c ends each row with one; others do not
        keys.append(decode_key(rows.path, key, len(rows) + len(keys) + 1, decoding))
        start = space + 1 + size
        vectors.append(data[space + 1 : start])
    values = np.frombuffer(b"".join(vectors), "<f4").astype(np.float32, copy=False)
    rows.add(keys, values.reshape(-1, rows.width))
    return data[start:]


def decode_key(path: Location, key: bytes, number: int, decoding: Decoding) -> str:
    try:
        return key.decode(decoding.encoding, decoding.errors)
    except UnicodeError as error:
        raise InputError(
            f"{path}: key {number:,}, {reprlib.repr(key)}, is not valid {decoding.encoding}; "
            "word2vec.c cuts long words even inside a character, so pass errors='replace', or "
            "name the file's encoding"
        ) from error
