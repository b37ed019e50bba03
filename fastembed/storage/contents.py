"""What a model file holds, apart from how it is laid out."""

import json
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ..basics.arrays import Array
from ..basics.errors import InputError
from ..basics.options import integer

FORMAT_VERSION = 1


@dataclass
class Contents:
    kind: str
    values: dict[str, Any] = field(default_factory=dict)
    """Whatever JSON can hold."""
    tensors: dict[str, Array] = field(default_factory=dict)
    format_version: int = FORMAT_VERSION
    objects: dict[str, Any] = field(default_factory=dict)
    """What no file can hold, such as functions. A pickle keeps them beside the file."""

    def tensor(self, name: str, dtype: DTypeLike, *shape: int | None) -> Array:
        """The named tensor, if it has this type and shape. None stands for any length."""
        if name not in self.tensors:
            raise InputError(f"the tensor {name!r} is missing")
        tensor = self.tensors[name]
        if (
            tensor.dtype != np.dtype(dtype)
            or tensor.ndim != len(shape)
            or any(want not in (None, have) for want, have in zip(shape, tensor.shape, strict=True))
        ):
            raise InputError(
                f"the tensor {name!r} has the wrong type or shape, {tensor.dtype}{[*tensor.shape]}"
            )
        return tensor

    def json(self, name: str) -> Any:
        """The value that `json_tensor` made the named tensor of."""
        return json.loads(self.tensor(name, np.uint8, None).tobytes())

    def count(self, name: str) -> int:
        """The named value, if it is a whole number of 0 or more."""
        integer(0).check(name, self.values[name])
        return int(self.values[name])

    def ids(self, name: str, dtype: DTypeLike, limit: int, length: int | None = None) -> Array:
        """The named tensor, if it can index `limit` items."""
        ids = self.tensor(name, dtype, length)
        if len(ids) and not 0 <= ids.min() <= ids.max() < limit:
            raise InputError(f"the tensor {name!r} has values outside 0 to {limit - 1}")
        return ids

    def offsets(self, name: str, total: int) -> Array:
        """The named tensor, if it cuts `total` items into consecutive runs."""
        offsets = self.tensor(name, np.int64, None)
        if not are_offsets(offsets, total):
            raise InputError(f"the offsets in {name!r} must run in order from 0 to {total}")
        return offsets


def are_offsets(offsets: Array, total: int) -> bool:
    spans = len(offsets) > 0 and offsets[0] == 0 and offsets[-1] == total
    return bool(spans and (offsets[1:] >= offsets[:-1]).all())


def json_tensor(value: Any) -> Array:
    """For a value that may be too large for the file's header."""
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def as_json(value: Any) -> Any:
    """A copy in JSON's own types. Options may be NumPy's numbers, or any collection."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {str(key): as_json(item) for key, item in value.items()}
    if isinstance(value, Set):
        return sorted(map(as_json, value), key=repr)
    if isinstance(value, Iterable):
        return list(map(as_json, value))
    return float(value) if isinstance(value, Real) else str(value)
