"""Opens what gensim's `save` wrote: a pickle, and the files that it put beside that."""

import errno
import os
from typing import Any, BinaryIO
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np

from ....basics.arrays import Array
from ....basics.errors import FileError, InputError, MissingFileError, naming_file
from ....files.locations import is_url
from ....storage.model_file import opened
from .known_names import too_old
from .numpy_values import sparse_matrix
from .records import Record
from .unpickler import read_pickle
from .upgrades import is_too_old, upgrade

_COMPRESSED = (".gz", ".bz2")
_SAVED_APART = {
    "LdaModel": ("state", "id2word"),
    "LdaMulticore": ("state", "id2word"),
    "LsiModel": ("projection",),
}
_SPARSE_PARTS = ("data", "indices", "indptr")
_KEEP_TOGETHER = "gensim saved this beside the model, so copy it along with the model"


def read_gensim_file(file: BinaryIO, path: str, mmap: str | None) -> Any:
    """The records and plain data in it, with every attribute in place."""
    value = read_pickle(file, path)
    if isinstance(value, Record):
        _SideFiles(path, mmap).complete(value, path)
        for name in _SAVED_APART.get(value.kind, ()):
            part = with_extension(path, f".{name}")
            if value.get(name) is None and (name != "id2word" or os.path.exists(part)):
                value[name] = _read_part(part, mmap)
    return value


def with_extension(path: str, extension: str) -> str:
    """It goes before an extension that names a compression."""
    stem, last = os.path.splitext(path)  # noqa: PTH122
    return stem + extension + last if last in _COMPRESSED else path + extension


def cannot_map(path: object) -> FileError:
    reason = "a compressed file cannot be mapped; decompress it, or load it with mmap=None"
    return FileError(errno.EINVAL, reason, str(path))


def _read_part(path: str, mmap: str | None) -> Any:
    try:
        with opened(path) as file:
            return read_gensim_file(file, path, mmap)
    except MissingFileError as error:
        if error.filename != path:
            raise
        raise MissingFileError(error.errno, f"{error.strerror}; {_KEEP_TOGETHER}", path) from None


class _SideFiles:
    def __init__(self, path: str, mmap: str | None) -> None:
        self._path, self._mmap = path, mmap
        self._is_compressed = path.endswith(_COMPRESSED)
        self._suffix = "npz" if self._is_compressed else "npy"

    def complete(self, record: Record, stem: str) -> None:
        for name in self._listed(record, "__recursive_saveloads"):
            if isinstance(record.get(name), Record):
                self.complete(record[name], f"{stem}.{name}")
        for name in self._absent(record, "__numpys"):
            record[name] = self._array(f"{stem}.{name}", "val")
        for name in self._absent(record, "__scipys"):
            record[name] = self._sparse(f"{stem}.{name}")
        record |= dict.fromkeys(self._absent(record, "__ignoreds"))
        upgrade(record)
        if is_too_old(record):
            raise too_old(self._path)

    def _absent(self, record: Record, key: str) -> list[str]:
        """After a `save` the lists stay on the object, so `pickle.dump` writes them with it all."""
        return [name for name in self._listed(record, key) if record.get(name) is None]

    def _listed(self, record: Record, key: str) -> list[str]:
        """The names become parts of paths, so they must not lead to another folder."""
        names = record.pop(key, [])
        if not isinstance(names, list) or not all(str(name).isidentifier() for name in names):
            raise InputError(f"{self._path}: the pickle is damaged ({key} must be a list of names)")
        return names

    def _sparse(self, stem: str) -> Any:
        empty = _read_part(f"{stem}.{self._suffix}", None)
        parts = [
            self._array(f"{stem}.{'sparse' if self._is_compressed else part}", part)
            for part in _SPARSE_PARTS
        ]
        return sparse_matrix(empty.kind, empty["_shape"], *parts)

    def _array(self, stem: str, member: str) -> Array:
        path = f"{stem}.{self._suffix}"
        if self._is_compressed and self._mmap:
            raise cannot_map(path)
        try:
            with naming_file(path, _KEEP_TOGETHER):
                if self._mmap:
                    mapped: Array = np.lib.format.open_memmap(path, self._mmap)
                    return mapped
                with opened(path) if is_url(path) else open(path, "rb") as file:  # noqa: PTH123
                    stored = np.load(file, allow_pickle=False)
                    return np.asarray(stored[member] if self._is_compressed else stored)
        except (ValueError, EOFError, LookupError, BadZipFile, ZlibError) as error:
            raise InputError(
                f"{path}: is cut short, damaged, or not an array of plain numbers; restore it "
                "from a copy"
            ) from error
