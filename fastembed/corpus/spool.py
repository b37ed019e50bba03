"""An array that grows on the heap while it is small, and in a mapped file beyond that."""

import ctypes
import mmap
import sys
from collections.abc import Callable
from functools import cache
from typing import IO

import numpy as np
from numpy.typing import DTypeLike

from ..basics.arrays import Array
from ..files.positions import write_at
from ..files.scratch import naming_scratch_folder, scratch_file

SPILL_BYTES = 2**23
_WRITE_BYTES = 2**16  # Linux caches a file in pieces as large as its writes, and maps them whole
_MADV_POPULATE_WRITE = 23  # of Linux 5.14; older ones refuse it, which does no harm


class Spool:
    """The file is temporary, and goes with the last view of it or with the process."""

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
            self._file.close()

    def __len__(self) -> int:
        return self._length

    def append(self, values: Array) -> None:
        self.append_later(values)()

    def append_later(self, values: Array) -> Callable[[], None]:
        """Keeps room for the values. Any thread may make the call that stores them there."""
        data = np.ascontiguousarray(values, self._dtype).view(np.uint8).data
        position = self._length * self._dtype.itemsize
        self._length += len(values)
        if position + len(data) <= self._heap_bytes:
            self._heap += data
            return lambda: None
        if not self._file:
            self._file = scratch_file()
        file, heap, self._heap = self._file, self._heap, bytearray()

        def store() -> None:
            with naming_scratch_folder():
                _write(file, 0, memoryview(heap))
                _write(file, position, data)

        return store

    def finish(self) -> Array:
        """All that was appended, as a writable array. It must all have been stored."""
        if not self._file:
            return np.frombuffer(self._heap, self._dtype)
        with naming_scratch_folder():
            return np.frombuffer(mmap.mmap(self._file.fileno(), 0), self._dtype)


def _write(file: IO[bytes], position: int, data: memoryview) -> None:
    """In aligned pieces, since the cache breaks up others, which are slower to write and to map."""
    while data:
        written = write_at(file.fileno(), data[: _WRITE_BYTES - position % _WRITE_BYTES], position)
        position, data = position + written, data[written:]


def unload(array: Array) -> None:
    """Leaves a mapped array's pages to the system's cache, from which they return when touched.

    Schedulers such as Slurm and Ray judge a job by its resident size, mapped files included.
    Only for a corpus's own arrays: a private mapping would lose its changes.
    """
    if sys.platform == "linux":
        _advise(array, mmap.MADV_DONTNEED)


def load_for_writing(array: Array) -> None:
    """A page that is first read and then written faults twice, and interrupts all other threads."""
    if sys.platform == "linux":
        _advise(array, _MADV_POPULATE_WRITE)


def _advise(array: Array, advice: int) -> None:
    owner: object = array
    while isinstance(owner, np.ndarray | memoryview):
        owner = owner.base if isinstance(owner, np.ndarray) else owner.obj
    if isinstance(owner, mmap.mmap) and array.size:
        start = array.ctypes.data
        slack = start % mmap.PAGESIZE
        _madvise()(start - slack, slack + array.nbytes, advice)


@cache
def _madvise() -> Callable[[int, int, int], object]:
    """The C library's, since the method of `mmap` would hold the GIL."""
    madvise = ctypes.CDLL(None).madvise
    madvise.argtypes = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int
    return madvise
