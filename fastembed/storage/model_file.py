"""The model file: safetensors, with a checksummed manifest in its metadata (docs/model-file.md)."""

import json
import mmap as mapping
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedReader, BytesIO
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, cast

import numpy as np

from ..basics.arrays import Array, bytes_in_pieces, checksum, read_only, slices
from ..basics.errors import DAMAGE_ERRORS, FastembedError, InputError, naming_file
from ..files.atomic import replacing
from ..files.compression import is_packed
from ..files.locations import is_url
from ..files.reading import seekable
from ..files.safetensors import LENGTH_BYTES, laid_end_to_end, tensors_in
from ..files.signatures import HEAD_BYTES, is_pickle, pickle_refusal, wrapper_of
from ..runtime.machine import require_memory
from .contents import FORMAT_VERSION, Contents, as_json

_FORMAT = "fastembed"
_PIECE_BYTES = 2**25
_MAX_HEADER_BYTES = 100_000_000  # safetensors' own limit
_VALUES, _MAX_VALUES_BYTES = "values", 2**20  # more, as of long word lists, go into this tensor


def write_contents(path: str | os.PathLike[str], contents: Contents) -> None:
    """Writes and flushes piece by piece, since Ctrl-C waits for each call to end."""
    with replacing(path) as draft, draft.open("wb") as file:
        n_flushed = 0
        for piece in file_pieces(contents):
            file.write(piece)
            if file.tell() - n_flushed >= _PIECE_BYTES:
                os.fsync(file.fileno())
                n_flushed = file.tell()


def read_contents(path: str | os.PathLike[str], *, mmap: bool, verify: bool) -> Contents:
    """Reads through one descriptor, so a `save` over the same path meanwhile does no harm.

    Unless `verify` is set, the checksums of matrices are skipped. All else is always checked.
    """
    with opened(path) as file:
        return contents_of_file(file, path, mmap=mmap, verify=verify)


@contextmanager
def opened(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """The file at its start; or, if it is compressed or remote, a plain temporary copy."""
    if not is_url(path):
        with naming_file(path), Path(path).open("rb") as file:
            if not (wrapper_of(file.peek(HEAD_BYTES)) and is_packed(path)):
                yield file
                return
    with seekable(path) as copy:
        yield copy


def contents_of_file(file: BinaryIO, name: object, *, mmap: bool, verify: bool) -> Contents:
    """Of a file on disk, from where it stands to its end."""

    def read_tensors(header: dict[str, Any]) -> dict[str, Array]:
        return tensors_in(_map_rest(file) if mmap else _read_rest(file, name), header)

    return _read(file, name, read_tensors, verify)


def file_pieces(contents: Contents) -> Iterator[bytes | memoryview]:
    header, *tensors = file_parts(contents)
    return chain([header], *map(bytes_in_pieces, tensors))


def file_parts(contents: Contents) -> list[Any]:
    """The header's bytes and then the tensors, which end to end are the file."""
    return laid_end_to_end(*_laid_out(contents))


def contents_of_parts(parts: list[Any], name: str) -> Contents:
    """The matrices may be mapped, so their checksums are skipped."""
    head, *tensors = parts
    arrays = [read_only(np.ascontiguousarray(tensor)) for tensor in tensors]
    return _read(BytesIO(head), name, lambda header: dict(zip(header, arrays, strict=True)), False)


def is_model_file(path: str) -> bool:
    """Looks only at regular files, since reading from a pipe would use it up."""
    if not os.path.isfile(path):
        return False
    with naming_file(path), Path(path).open("rb") as file:
        return starts_model_file(file.read(LENGTH_BYTES + 1))


def starts_model_file(head: bytes) -> bool:
    length = int.from_bytes(head[:LENGTH_BYTES], "little")
    return length <= _MAX_HEADER_BYTES and head.startswith(b"{", LENGTH_BYTES)


def _laid_out(contents: Contents) -> tuple[dict[str, Array], dict[str, str]]:
    """The tensors and the metadata of safetensors."""
    tensors = {name: np.atleast_1d(tensor) for name, tensor in sorted(contents.tensors.items())}
    values = as_json(contents.values)
    if len(text := json.dumps(values)) > _MAX_VALUES_BYTES:
        values, tensors[_VALUES] = {}, np.frombuffer(text.encode(), np.uint8)
    manifest = json.dumps(
        {
            "kind": contents.kind,
            "values": values,
            "tensors": {name: _describe(tensor) for name, tensor in tensors.items()},
            "checksums": {name: checksum([tensor]) for name, tensor in tensors.items()},
        },
    )
    return tensors, {
        "format": _FORMAT,
        "format_version": str(FORMAT_VERSION),
        "manifest": manifest,
        "manifest_checksum": str(zlib.crc32(manifest.encode())),
    }


def _read(
    file: BinaryIO,
    path: object,
    read_tensors: Callable[[dict[str, Any]], dict[str, Array]],
    verify: bool,
) -> Contents:
    try:
        header = _read_header(file, path)
        version, manifest = _read_manifest(header.pop("__metadata__"), path)
        tensors = read_tensors(header)
        if {name: _describe(t) for name, t in tensors.items()} != manifest["tensors"]:
            raise ValueError("its tensors are not those that were saved")
        for name, tensor in tensors.items():
            if (verify or tensor.ndim < 2) and checksum([tensor]) != manifest["checksums"][name]:
                raise ValueError(f"the tensor {name!r} fails its checksum")
        if _VALUES in tensors:
            manifest["values"] = json.loads(tensors.pop(_VALUES).tobytes())
        return Contents(str(manifest["kind"]), dict(manifest["values"]), tensors, version)
    except FastembedError:
        raise
    except DAMAGE_ERRORS as error:
        raise InputError(
            f"{path}: the model file is damaged ({error}); restore it from a copy"
        ) from error


def _read_header(file: BinaryIO, path: object) -> dict[str, Any]:
    head = file.read(LENGTH_BYTES + 1)
    if not starts_model_file(head):
        if is_pickle(head):
            raise pickle_refusal(path)
        raise InputError(
            f"{path}: not a fastembed model file; Vectors.read opens other tools' vectors"
        )
    length = int.from_bytes(head[:LENGTH_BYTES], "little")
    text = b"{" + file.read(max(0, length - 1))
    if len(text) < length:
        raise ValueError("it is cut short")
    header: dict[str, Any] = json.loads(text)
    if header.get("__metadata__", {}).get("format") != _FORMAT:
        raise InputError(f"{path}: a safetensors file, but not one that fastembed wrote")
    return header


def _read_manifest(metadata: dict[str, str], path: object) -> tuple[int, Any]:
    version = int(metadata["format_version"])
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path}: has format version {version}, but this release reads up to "
            f"{FORMAT_VERSION}; upgrade fastembed"
        )
    found = str(zlib.crc32(metadata["manifest"].encode()))
    if version < 1 or found != metadata["manifest_checksum"]:
        raise ValueError("its manifest fails its checksum")
    return version, json.loads(metadata["manifest"])


def _map_rest(file: BinaryIO) -> Array:
    start = file.tell()  # on Windows, mapping a file rewinds it
    mapped = mapping.mmap(file.fileno(), 0, access=mapping.ACCESS_READ)
    return np.frombuffer(mapped, np.uint8)[start:]


def _read_rest(file: BinaryIO, name: object) -> Array:
    size = os.fstat(file.fileno()).st_size - file.tell()
    require_memory(size, f"{name}", "load it with mmap=True")
    data = np.empty(size, np.uint8)  # np.fromfile can turn Ctrl-C into a TypeError
    read_into = cast(BufferedReader, file).readinto
    n_read = sum(read_into(data[span].data) for span in slices(size, _PIECE_BYTES))
    return read_only(data[:n_read])


def _describe(tensor: Array) -> list[Any]:
    return [tensor.dtype.name, *tensor.shape]
