"""Reading and writing at a given position, so that threads can share an open file."""

import os
import sys

if sys.platform == "win32":
    from _thread import allocate_lock

    _seeking = allocate_lock()  # Windows has no pread or pwrite

    def read_at(descriptor: int, size: int, position: int, /) -> bytes:
        with _seeking:
            os.lseek(descriptor, position, os.SEEK_SET)
            return os.read(descriptor, size)

    def write_at(descriptor: int, data: memoryview, position: int, /) -> int:
        with _seeking:
            os.lseek(descriptor, position, os.SEEK_SET)
            return os.write(descriptor, data)

else:
    read_at, write_at = os.pread, os.pwrite
