"""The layout of safetensors: the length of a JSON header, the header, and the tensors' bytes."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..basics.arrays import Array

LENGTH_BYTES = 8
_DTYPES = {
    "U8": "u1",
    "I8": "i1",
    "U16": "<u2",
    "I16": "<i2",
    "U32": "<u4",
    "I32": "<i4",
    "U64": "<u8",
    "I64": "<i8",
    "F16": "<f2",
    "F32": "<f4",
    "F64": "<f8",
}
_DTYPE_NAMES = {np.dtype(dtype): name for name, dtype in _DTYPES.items()}


def laid_end_to_end(tensors: Mapping[str, Array], metadata: dict[str, str]) -> list[Any]:
    """The header's bytes and then the tensors, which end to end are the file.

    The safetensors library would write it in one long call, and its header in a random order.
    """
    header: dict[str, Any] = {"__metadata__": metadata}
    names, start = sorted(tensors, key=lambda name: -tensors[name].itemsize), 0  # to align them
    for name in names:
        tensor, stop = tensors[name], start + tensors[name].nbytes
        dtype = _DTYPE_NAMES[tensor.dtype]
        header[name] = {"dtype": dtype, "shape": tensor.shape, "data_offsets": [start, stop]}
        start = stop
    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-len(text) % LENGTH_BYTES)
    return [len(text).to_bytes(LENGTH_BYTES, "little") + text, *(tensors[name] for name in names)]


def split_file(data: Array) -> tuple[dict[str, Any], Array]:
    """The header's entry for each tensor, and the bytes that follow the header."""
    stop = LENGTH_BYTES + int.from_bytes(data[:LENGTH_BYTES].tobytes(), "little")
    if stop > len(data):
        raise ValueError("it is cut short, or is not in the safetensors format")
    header: dict[str, Any] = json.loads(data[LENGTH_BYTES:stop].tobytes())
    header.pop("__metadata__", None)
    return header, data[stop:]


def tensors_in(data: Array, header: dict[str, Any]) -> dict[str, Array]:
    """Views by the header's offsets, because the library's own reader cannot share memory."""
    promised = max((entry["data_offsets"][1] for entry in header.values()), default=0)
    if len(data) != promised:
        raise ValueError("it is cut short" if len(data) < promised else "it has bytes past its end")
    return {name: _tensor(data, entry) for name, entry in header.items()}


def _tensor(data: Array, entry: dict[str, Any]) -> Array:
    own = data[slice(*entry["data_offsets"])]
    if entry["dtype"] == "BF16":  # the upper half of a float32, and unknown to NumPy
        numbers: Array = (own.view("<u2").astype("<u4") << 16).view("<f4")
    else:
        numbers = own.view(_DTYPES[entry["dtype"]])
    return numbers.reshape(tuple(entry["shape"]))
