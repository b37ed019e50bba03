"""The layout of fastText's model files (.bin and .ftz).

In order: a header, a dictionary, a flag and the input matrix, a flag and the output matrix. A flag
says whether its matrix is quantised. Files from before May 2017 have no version and no flags.
"""

import math
import re
import struct
from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike

from ...basics.arrays import Array, Floats, Ids, Longs, row_runs
from ...basics.errors import InputError
from ...files.reading import Location, is_plain_file
from ...runtime.machine import require_memory
from .binary import MAX_KEY_BYTES

MAGIC = (793712314).to_bytes(4, "little")
LINE_END = b"</s>"
"""The word that ends each line. It alone has no character n-grams."""

CBOW, SKIPGRAM, _SUPERVISED = 1, 2, 3
Loss = Literal["softmax", "hs", "ns", "ova"]
LOSSES: dict[int, Loss] = {1: "hs", 2: "ns", 3: "softmax", 4: "ova"}
MAX_TOKENS = 2**62  # so that more text can be counted on top
SIZES_LAYOUT = "<3i2q"
"""The dictionary's numbers of entries, words, labels, tokens, and n-grams that pruning kept."""

_VERSIONS = (11, 12)
_VERSION_LAYOUT, _HEADER_LAYOUT = "<4si", "<12id"
_N_CENTROIDS = 256
_ENTRY_END = np.dtype([("count", "<i8"), ("kind", "u1")])
# The second branch takes an incomplete entry whole, so that no search starts again inside it.
_ENTRY = re.compile(rb"([^\0]*)\0(.{%d})|.+" % _ENTRY_END.itemsize, re.DOTALL)


@dataclass(frozen=True)
class Header:
    """The options that the model was trained with. They are as stored, and not checked.

    The defaults are fastText's, but for the n-grams.
    """

    width: int
    window: int = 5
    epochs: int = 5
    min_count: int = 5
    negative: int = 5
    word_ngrams: int = 1
    loss: int = 2
    model: int = SKIPGRAM
    n_buckets: int = 0
    shortest: int = 0
    longest: int = 0
    rate_period: int = 100
    sample: float = 1e-4

    @property
    def is_classifier(self) -> bool:
        return self.model == _SUPERVISED

    def to_bytes(self) -> bytes:
        version = struct.pack(_VERSION_LAYOUT, MAGIC, _VERSIONS[-1])
        return version + struct.pack(_HEADER_LAYOUT, *astuple(self))


@dataclass(frozen=True)
class Dictionary:
    """The words, and after them a classifier's labels."""

    entries: list[bytes]
    counts: Longs
    kinds: Array
    """For each entry, 0 if it is a word and 1 if it is a label."""
    n_words: int
    kept: Ids | None
    """If the model was pruned, a bucket and its place among the n-grams' rows in each row."""


class Parser:
    """Takes a file's parts in order. `too_large` is the remedy if one does not fit in memory."""

    def __init__(
        self,
        path: Location,
        pieces: Iterator[bytes],
        too_large: str = "open it on a machine with more memory",
    ) -> None:
        self._path, self._pieces, self._too_large = path, pieces, too_large
        self._data, self._position = b"", 0
        self._is_unversioned = False
        self._file_bytes = Path(path).stat().st_size if is_plain_file(path) else math.inf

    def header(self, *, or_unversioned: bool = False) -> Header | None:
        """None if the file is not a fastText model of a known version."""
        magic, version = self._numbers(_VERSION_LAYOUT)
        if magic != MAGIC and or_unversioned:
            return self._unversioned_header()
        if magic != MAGIC or version not in _VERSIONS:
            return None
        header = Header(*self._numbers(_HEADER_LAYOUT))
        if version == 11 and header.is_classifier:  # whose setting was stored, but never used
            return replace(header, longest=0)
        return header

    def dictionary(self, n_buckets: int) -> Dictionary:
        n_entries, n_words, n_labels, _ = self._numbers(SIZES_LAYOUT.replace("2q", "q"))
        (n_kept,) = (-1,) if self._is_unversioned else self._numbers("<q")
        if not 0 <= n_words <= n_entries:
            raise self.damaged("its header gives an impossible number of words")
        if n_words + n_labels != n_entries:
            raise self.damaged("its numbers of words and labels do not add up")
        if n_kept > max(0, n_buckets):
            raise self.damaged("its header gives an impossible number of n-grams")
        entries, ends = self._entries(n_entries)
        kept = self._array(np.int32, n_kept, 2) if n_kept >= 0 else None
        return Dictionary(entries, ends["count"].astype(np.int64), ends["kind"], n_words, kept)

    def flag(self) -> bool:
        return not self._is_unversioned and bool(self._numbers("<?")[0])

    def matrix(self, n_rows: int, width: int) -> Floats:
        self._expect_shape(n_rows, width)
        return self._array(np.float32, n_rows, width)

    def quantised_matrix(self, n_rows: int, width: int) -> Floats:
        """The rows that its codes stand for."""
        has_norms = self.flag()
        self._expect_shape(n_rows, width)
        (n_codes,) = self._numbers("<i")
        if not n_rows <= n_codes <= n_rows * width:
            raise self.damaged("its quantised matrix has an impossible number of codes")
        matrix = self._decoded(self._array(np.uint8, n_codes), n_rows, width)
        if has_norms:
            norms = self._decoded(self._array(np.uint8, n_rows), n_rows, 1)
            with np.errstate(all="ignore"):  # the caller refuses what is not finite
                for rows in row_runs(matrix):
                    matrix[rows] *= norms[rows]
        return matrix

    def finish(self) -> None:
        """Reads to the end, where a compressed file has its checksum."""
        for _ in self._pieces:
            pass

    def damaged(self, reason: str) -> InputError:
        return InputError(
            f"{self._path}: this fastText model is damaged; {reason}. Download or copy it again"
        )

    def _unversioned_header(self) -> Header | None:
        """Only its values can tell it from a file of another kind."""
        self._position -= struct.calcsize(_VERSION_LAYOUT)
        try:
            header = Header(*self._numbers(_HEADER_LAYOUT))
        except InputError:
            return None
        self._is_unversioned = header.loss in LOSSES and CBOW <= header.model <= _SUPERVISED
        return header if self._is_unversioned else None

    def _entries(self, n_entries: int) -> tuple[list[bytes], Array]:
        """Takes all that a piece holds at once, since there can be millions."""
        entries: list[bytes] = []
        ends = bytearray()
        while len(entries) < n_entries:
            found = _ENTRY.findall(self._data, self._position)[: n_entries - len(entries)]
            words = [word for word, end in found if end]
            entries += words
            ends += b"".join([end for _, end in found])
            self._position += sum(map(len, words)) + len(words) * (1 + _ENTRY_END.itemsize)
            if len(entries) < n_entries:
                if len(self._data) - self._position > MAX_KEY_BYTES + _ENTRY_END.itemsize:
                    raise self.damaged(f"a word is longer than {MAX_KEY_BYTES:,} bytes")
                self._read_on()
        return entries, np.frombuffer(ends, _ENTRY_END)

    def _decoded(self, codes: Array, n_rows: int, width: int) -> Floats:
        """Reads the centroids. A row is cut into parts, and has a centroid's number for each."""
        stored_width, n_parts, part_width, last_width = self._numbers("<4i")
        if not (
            stored_width == width == (n_parts - 1) * part_width + last_width
            and 0 < last_width <= part_width
            and n_parts > 0
            and len(codes) == n_rows * n_parts
        ):
            raise self.damaged("its quantised matrix does not agree with its centroids")
        centroids = self._array(np.float32, _N_CENTROIDS * (n_parts - 1), part_width)
        last_centroids = self._array(np.float32, _N_CENTROIDS, last_width)
        codes, firsts = codes.reshape(n_rows, n_parts), _N_CENTROIDS * np.arange(n_parts - 1)
        matrix = self._empty(np.float32, n_rows, width)
        for rows in row_runs(matrix):
            parts = centroids.take(codes[rows, :-1] + firsts, axis=0)
            matrix[rows, :-last_width] = parts.reshape(len(parts), width - last_width)
            matrix[rows, -last_width:] = last_centroids.take(codes[rows, -1], axis=0)
        return matrix

    def _expect_shape(self, n_rows: int, width: int) -> None:
        if self._numbers("<2q") != (n_rows, width) or min(n_rows, width) < 0:
            raise self.damaged("its matrix is not of the size that its header gives")

    def _numbers(self, layout: str) -> tuple[Any, ...]:
        size = struct.calcsize(layout)
        while len(self._data) - self._position < size:
            self._read_on()
        self._position += size
        return struct.unpack_from(layout, self._data, self._position - size)

    def _array(self, dtype: type[np.generic], *shape: int) -> Array:
        if np.dtype(dtype).itemsize * math.prod(shape) > self._file_bytes:
            raise self.damaged("it is cut short")
        array = self._empty(np.dtype(dtype).newbyteorder("<"), *shape)
        target, filled = array.reshape(-1).view(np.uint8).data, 0
        while filled < len(target):
            if self._position == len(self._data):
                self._read_on()
            part = memoryview(self._data)[self._position : self._position + len(target) - filled]
            target[filled : filled + len(part)] = part
            filled, self._position = filled + len(part), self._position + len(part)
        return array.astype(dtype, copy=False)

    def _empty(self, dtype: DTypeLike, *shape: int) -> Array:
        n_bytes = np.dtype(dtype).itemsize * math.prod(shape)
        require_memory(n_bytes, f"{self._path}: its vectors", self._too_large)
        return np.empty(shape, dtype)

    def _read_on(self) -> None:
        piece = next(self._pieces, None)
        if piece is None:
            raise self.damaged("it is cut short")
        self._data, self._position = self._data[self._position :] + piece, 0
