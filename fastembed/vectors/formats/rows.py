"""What the readers and writers of all formats share."""

import re
import reprlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...basics.arrays import Floats
from ...basics.errors import CutShortError, InputError, warn
from ...corpus import Vocabulary
from ...files.reading import Location
from ...runtime.machine import require_memory
from ..matrices import Matrix
from ..subwords import Subwords

FORMATS = ("word2vec-binary", "word2vec-text", "glove", "projector", "fasttext", "model2vec")
PROJECTOR_VECTORS, PROJECTOR_KEYS = "vectors.tsv", "metadata.tsv"
MAX_WIDTH = 2**24
NUMBER = r"[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf|infinity)"

_HEADER = re.compile(rb"[ \t]*(\d{1,30})[ \t]+(\d{1,30})[ \t\r]*\n")


class Parts(NamedTuple):
    """What `Vectors` are made of."""

    vocabulary: Vocabulary
    matrix: Matrix
    subwords: Subwords | None = None


@dataclass(frozen=True)
class Header:
    """The first line of word2vec's formats."""

    n_rows: int
    width: int
    n_bytes: int

    @classmethod
    def of(cls, start: bytes) -> "Header | None":
        found = _HEADER.match(start)
        return cls(int(found[1]), int(found[2]), found.end()) if found else None


class Rows:
    """Collects a file's rows, up to a limit. Of a repeated key the first row wins."""

    def __init__(self, path: Location, width: int, promised: int | None, limit: int | None) -> None:
        if not 0 < width <= MAX_WIDTH:
            raise InputError(
                f"{path}: gives its vectors {width:,} dimensions, but they must have from 1 to "
                f"{MAX_WIDTH:,}; it may be damaged"
            )
        if promised is not None:
            size = 4 * width * min(promised, promised if limit is None else limit)
            remedy = "pass limit= to read only the first ones"
            require_memory(size, f"{path}: the {promised:,} vectors that its header gives", remedy)
        self.path, self.width = path, width
        self._promised, self._limit = promised, limit
        self._keys: dict[str, None] = {}
        self._repeated: list[str] = []
        self._values = bytearray()  # grows without a second copy

    def __len__(self) -> int:
        return len(self._keys) + len(self._repeated)

    @property
    def room(self) -> int:
        """How many more rows are wanted."""
        return (2**62 if self._limit is None else self._limit) - len(self)

    def add(self, keys: list[str], values: Floats) -> None:
        for row in np.flatnonzero(~np.isfinite(values).all(axis=1))[:1]:
            key = reprlib.repr(keys[row])
            raise InputError(
                f"{self.path}: the vector of {key} is not finite; it holds NaN, infinity or a "
                "number too large for float32"
            )
        repeats = []
        for row, key in enumerate(keys):
            if key in self._keys:
                repeats.append(row)
                self._repeated.append(key)
            self._keys[key] = None
        self._values += np.delete(values, repeats, axis=0).tobytes()

    def finish(self) -> tuple[list[str], Floats]:
        promised = len(self) if self._promised is None else self._promised
        if len(self) > promised or (len(self) < promised and self.room):
            is_short = len(self) < promised
            remedy = "it may be cut short" if is_short else "correct its first line"
            raise (CutShortError if is_short else InputError)(
                f"{self.path}: its header promises {promised:,} vectors, but it holds "
                f"{len(self):,}; {remedy}"
            )
        if self._repeated:
            warn(
                f"{self.path}: {len(self._repeated):,} rows repeat an earlier key, such as "
                f"{reprlib.repr(self._repeated[0])}; the first row of each key is kept"
            )
        return list(self._keys), np.frombuffer(self._values, np.float32).reshape(-1, self.width)

    def parts(self) -> Parts:
        keys, matrix = self.finish()
        return Parts(Vocabulary(keys), matrix)


def wrong_row(rows: Rows, line: int, found: str) -> InputError:
    return InputError(
        f"{rows.path}, line {line}: expected a key and {rows.width:,} numbers such as -0.5, "
        f"but found {found}"
    )
