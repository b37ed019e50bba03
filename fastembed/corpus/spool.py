"""An array that grows on the heap while it is small, and in a mapped file beyond that."""

import mmap
import tempfile
from contextlib import AbstractContextManager, suppress
from typing import IO

import numpy as np
from numpy.typing import DTypeLike

from ..basics.arrays import Array, slices
from ..basics.errors import naming_file

SPILL_BYTES = 2**23
_WRITE_BYTES = 2**16  # Linux caches a file in pieces as large as its writes, and maps them whole


class Spool:
    """The file has no name, so it vanishes with the last view of it, or with the process."""

    def __init__(self, dtype: DTypeLike, heap_bytes: int | None = None) -> None:
        self._dtype = np.dtype(dtype)
        self._heap_bytes = SPILL_BYTES if heap_bytes is None else heap_bytes
        self._heap = bytearray()
        self._file: IO[bytes] | None = None
        self._length = 0

    def __enter__(self) -> "Spool":
        return self

    def __exit__(self, *_: object) -> None:
        if self._file:
            with suppress(OSError):  # closing would repeat a write that has just failed
                self._file.close()

    def __len__(self) -> int:
        return self._length

    def append(self, values: Array) -> None:
        self._heap += np.ascontiguousarray(values, self._dtype).data
        self._length += len(values)
        if self._length * self._dtype.itemsize > self._heap_bytes:
            with _naming_folder():
                self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115 (see __exit__)
                for span in slices(len(self._heap), _WRITE_BYTES):
                    self._file.write(self._heap[span])
            self._heap.clear()

    def finish(self) -> Array:
        """All that was appended, as a writable array."""
        if not self._file:
            return np.frombuffer(self._heap, self._dtype)
        with _naming_folder():
            self._file.flush()
            return np.frombuffer(mmap.mmap(self._file.fileno(), 0), self._dtype)


def unload(array: Array) -> None:
    """Leaves a mapped array's pages to the system's cache, from which they return when touched.

    Schedulers such as Slurm and Ray judge a job by its resident size, mapped files included.
    Only for a corpus's own arrays: a private mapping would lose its changes.
    """
    owner: object = array
    while isinstance(owner, np.ndarray | memoryview):
        owner = owner.base if isinstance(owner, np.ndarray) else owner.obj
    if isinstance(owner, mmap.mmap) and array.size:
        start = array.ctypes.data - np.frombuffer(owner, np.uint8).ctypes.data
        slack = start % mmap.PAGESIZE
        owner.madvise(mmap.MADV_DONTNEED, start - slack, slack + array.nbytes)


def _naming_folder() -> AbstractContextManager[None]:
    remedy = "a large corpus is kept in a temporary file there; set TMPDIR to a folder with room"
    return naming_file(tempfile.gettempdir(), remedy)
