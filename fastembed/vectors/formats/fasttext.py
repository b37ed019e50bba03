"""Reads fastText's whole model (.bin) as far as its word and n-gram vectors."""

import struct
from collections.abc import Iterator

import numpy as np

from ...basics.arrays import Floats, slices
from ...basics.errors import InputError
from ...files.reading import Decoding, Location
from ...runtime.machine import require_memory
from ..subwords import NgramRule, Subwords
from .binary import MAX_KEY_BYTES, decode_key
from .rows import Rows

MAGIC = (793712314).to_bytes(4, "little")

_VERSIONS = (11, 12)
_SUPERVISED = 3
_LINE_END = b"</s>"  # the one word without n-grams


class _Stream:
    def __init__(self, path: Location, pieces: Iterator[bytes]) -> None:
        self._path, self._pieces = path, pieces
        self._data, self._position = b"", 0

    def numbers(self, layout: str) -> tuple[int, ...]:
        size = struct.calcsize(layout)
        while len(self._data) - self._position < size:
            self._read_on()
        self._position += size
        return struct.unpack_from(layout, self._data, self._position - size)

    def word(self) -> bytes:
        while (end := self._data.find(0, self._position)) < 0:
            if len(self._data) - self._position > MAX_KEY_BYTES:
                raise self.damaged(f"a word is longer than {MAX_KEY_BYTES:,} bytes")
            self._read_on()
        word, self._position = self._data[self._position : end], end + 1
        return word

    def matrix(self, n_rows: int, width: int) -> Floats:
        require_memory(4 * n_rows * width, f"{self._path}: its vectors", "read the .vec file")
        target, filled = np.empty(4 * n_rows * width, np.uint8), 0
        while filled < len(target):
            if self._position == len(self._data):
                self._read_on()
            size = min(len(target) - filled, len(self._data) - self._position)
            target[filled : filled + size] = np.frombuffer(
                self._data, np.uint8, size, self._position
            )
            filled, self._position = filled + size, self._position + size
        return target.view("<f4").astype(np.float32, copy=False).reshape(n_rows, width)

    def damaged(self, reason: str) -> InputError:
        return InputError(f"{self._path}: this fastText model is damaged; {reason}")

    def _read_on(self) -> None:
        piece = next(self._pieces, None)
        if piece is None:
            raise self.damaged("it is cut short")
        self._data, self._position = self._data[self._position :] + piece, 0


def read_fasttext(
    path: Location, pieces: Iterator[bytes], limit: int | None, decoding: Decoding
) -> tuple[Rows, Subwords | None]:
    stream = _Stream(path, pieces)
    magic, version = stream.numbers("<4si")
    if magic != MAGIC or version not in _VERSIONS:  # type: ignore[comparison-overlap]
        raise InputError(f"{path}: not a fastText model of version 11 or 12; read the .vec file")
    width, *_, model, n_buckets, shortest, longest = stream.numbers("<11i12x")
    if version == 11 and model == _SUPERVISED:  # whose setting was stored, but never used
        longest = 0
    spellings = _read_words(stream)
    (quantised,) = stream.numbers("<?")
    if quantised:
        raise InputError(
            f"{path}: quantised fastText models (.ftz) are not supported; read the .bin or .vec"
        )
    shape = stream.numbers("<2q")
    if shape != (len(spellings) + n_buckets, width) or n_buckets < 0:
        raise stream.damaged("its matrix is not of the size that its header gives")
    rows = Rows(path, width, None, limit)
    matrix = stream.matrix(*shape)
    own, ngrams = matrix[: len(spellings)][:limit], matrix[len(spellings) :]
    if not all(np.isfinite(ngrams[run]).all() for run in slices(n_buckets, 2**20 // width)):
        raise stream.damaged("an n-gram's vector is not finite")

    rule = NgramRule(max(0, shortest), longest, n_buckets)
    subwords = Subwords(rule, ngrams, None) if n_buckets and max(1, shortest) <= longest else None
    for run in slices(len(own), 2**16):
        if subwords:
            _require_memory_for_ngrams(path, spellings[run], longest)
        vectors = subwords.of_known(spellings[run], own[run]) if subwords else own[run]
        if _LINE_END in spellings[run]:
            row = spellings[run].index(_LINE_END)
            vectors[row] = own[run][row]
        numbered = enumerate(spellings[run], run.start + 1)
        rows.add([decode_key(path, word, number, decoding) for number, word in numbered], vectors)
    return rows, subwords


def _require_memory_for_ngrams(path: Location, words: list[bytes], longest: int) -> None:
    """fastText limits neither words nor n-grams, so a word's n-grams can be its length squared."""
    n_ngrams = sum(length * min(length, longest) for length in map(len, words))
    require_memory(4 * n_ngrams, f"{path}: the n-grams of its words", "read the .vec file")


def _read_words(stream: _Stream) -> list[bytes]:
    """A classifier's labels follow the words, and have no rows."""
    n_entries, n_words, _, _, n_pruned = stream.numbers("<3i2q")
    if not 0 <= n_words <= n_entries:
        raise stream.damaged("its header gives an impossible number of words")
    words = []
    for _ in range(n_entries):
        words.append(stream.word())
        stream.numbers("<9x")  # its count and type
    for _ in range(n_pruned):
        stream.numbers("<8x")
    return words[:n_words]
