"""Lays nested plain data out as a model file's values and tensors (docs/model-file.md).

A value that JSON lacks becomes a list of its type's name and its parts.
"""

import json
import os
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from inspect import isroutine
from pathlib import Path
from typing import Any

import numpy as np

from ....basics.arrays import Array, copy_of
from ....basics.errors import InputTypeError, warn
from ....loading.load import contents_of, restore
from ....storage import Contents, json_tensor
from .._unsupported import gensim_name
from .numpy_values import array_of, plain_dtype, random_state, sparse_matrix
from .records import Function
from .unpickler import ATOMS, TYPES

_PREFIX = "gensim."
_LONG = 64
"""Longer lists go into a tensor, which is far quicker than item by item."""
_SMALL_BYTES = 2**25
"""Smaller arrays of one dimension, such as counts, are not mapped, so they can be changed."""
_COLLECTIONS: dict[str, Any] = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
_MAPPINGS: dict[str, Any] = {kind.__name__: kind for kind in (Counter, OrderedDict, dict)}
_TYPE_NAMES = {kind: name for name, kind in TYPES.items()}


class Packer:
    """`parts_of` gives the plain data of the layer's own objects, and None for any other."""

    def __init__(self, tensors: dict[str, Array], parts_of: Callable[[Any], Any]) -> None:
        self._tensors, self._parts_of = tensors, parts_of
        self._names = {_place_of(tensor): name for name, tensor in tensors.items()}
        self._objects: dict[int, tuple[int, Any]] = {}

    def pack(self, value: Any, where: str) -> Any:
        if type(value) in ATOMS:
            return value
        if id(value) in self._objects:
            return ["same", self._objects[id(value)][0]]
        if (parts := self._parts_of(value)) is not None:
            packed = self.pack(parts, where)
            self._objects[id(value)] = len(self._objects), value
            return ["object", packed]
        if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biufcUSO":
            kind = "scalar" if isinstance(value, np.generic) else "array"
            return [kind, self._array(np.asarray(value), where)]
        if isinstance(value, dict):
            return self._mapping(value, where)
        for name, collection in _COLLECTIONS.items():
            if isinstance(value, collection):
                return [name, self._items(list(value), where)]
        return self._other(value, where)

    def _other(self, value: Any, where: str) -> list[Any]:
        if isinstance(value, bytes):
            return ["bytes", value.decode("latin-1")]
        if isinstance(value, os.PathLike):
            return ["path", os.fspath(value)]
        if isinstance(value, np.dtype):
            return ["dtype", value.str]
        if isinstance(value, type) and value in _TYPE_NAMES:
            return ["type", _TYPE_NAMES[value]]
        if isinstance(value, np.random.RandomState):
            return ["random", self.pack(tuple(value.get_state())[1:], where)]
        if type(value).__module__.startswith("scipy.sparse"):
            matrix = value if value.format == "csc" else value.tocsr()
            parts = type(matrix).__name__, matrix.shape, matrix.data, matrix.indices, matrix.indptr
            return ["sparse", self.pack(parts, where)]
        if (native := contents_of(value)) is not None:
            return ["native", self.pack((native.kind, native.values, native.tensors), where)]
        if isinstance(value, Function | partial) or isroutine(value):
            return ["function", _function_name(value, where)]
        raise InputTypeError(
            f"cannot save the attribute {where!r}: it holds a {type(value).__name__}, and a model "
            f"file holds only plain data. Pass ignore=[{where!r}], or use pickle"
        )

    def _mapping(self, value: Mapping[Any, Any], where: str) -> list[Any]:
        keys, items = self._items(list(value), where), self._items(list(value.values()), where)
        if isinstance(value, defaultdict):
            return ["defaultdict", keys, items, self.pack(value.default_factory, where)]
        return [next(n for n, kind in _MAPPINGS.items() if isinstance(value, kind)), keys, items]

    def _items(self, items: list[Any], where: str) -> list[Any]:
        if len(items) >= _LONG:
            types = set(map(type, items))
            if types <= ATOMS | {np.str_}:
                return ["json", self._tensor(json_tensor(items))]
            if len(types) == 1 and isinstance(items[0], np.number):
                return ["scalars", self._array(np.array(items), where)]
            if types == {np.ndarray} and len({(item.dtype, item.ndim) for item in items}) == 1:
                lengths = np.array([len(item) if item.ndim == 1 else -1 for item in items])
                if lengths.min() >= 0:
                    return ["runs", self.pack((np.concatenate(items), lengths), where)]
        return ["each", [self.pack(item, where) for item in items]]

    def _array(self, array: Array, where: str) -> list[Any]:
        if array.dtype.hasobject:
            return ["objects", array.shape, self._items(array.ravel().tolist(), where)]
        if array.dtype.kind in "iuf" and array.dtype.isnative and array.ndim and array.size:
            return ["tensor", self._tensor(array)]
        return ["bytes", array.shape, array.dtype.str, array.tobytes().decode("latin-1")]

    def _tensor(self, array: Array) -> str:
        name = self._names.setdefault(_place_of(array), f"{_PREFIX}{len(self._tensors)}")
        self._tensors.setdefault(name, array)
        return name


class Unpacker:
    """`build` makes one of the layer's own objects from its plain data."""

    def __init__(self, contents: Contents, mmap: bool, build: Callable[[Any], Any]) -> None:
        self._tensors, self._mmap, self._build = contents.tensors, mmap, build
        self._objects: list[Any] = []
        self._taken: set[str] = set()

    def unpack(self, packed: Any) -> Any:
        match packed:
            case ["object", parts]:
                self._objects.append(self._build(self.unpack(parts)))
                return self._objects[-1]
            case ["same", number]:
                return self._objects[number]
            case ["array", array]:
                return self._array(array)
            case ["scalar", array]:
                return self._array(array)[()]
            case ["defaultdict", keys, items, factory]:
                pairs = self._pairs(keys, items)
                return defaultdict(self.unpack(factory), pairs)
            case [kind, keys, items] if kind in _MAPPINGS:
                return _MAPPINGS[kind](self._pairs(keys, items))
            case [kind, items] if kind in _COLLECTIONS:
                return _COLLECTIONS[kind](self._items(items))
            case ["random", parts]:
                return random_state(*self.unpack(parts))
            case ["sparse", parts]:
                return sparse_matrix(*self.unpack(parts))
            case ["native", parts]:
                return restore(Contents(*self.unpack(parts)), None, "a part of the file")
            case [kind, str(text)]:
                return _FROM_TEXT[kind](text)
            case list():
                raise ValueError(f"a value of the type {packed[0]!r} needs a newer fastembed")
        return packed

    def _pairs(self, keys: Any, items: Any) -> dict[Any, Any]:
        return dict(zip(self._items(keys), self._items(items), strict=True))

    def _items(self, packed: Any) -> list[Any]:
        form, stored = packed
        if form == "each":
            return [self.unpack(item) for item in stored]
        if form == "json":
            return list(json.loads(self._tensors[stored].tobytes()))
        if form == "runs":
            joined, lengths = self.unpack(stored)
            return np.split(joined, np.cumsum(lengths)[:-1])
        return list(self._array(stored))

    def _array(self, packed: Any) -> Array:
        match packed:
            case ["objects", shape, items]:
                return array_of(self._items(items), np.dtype(object), shape)
            case ["bytes", shape, dtype, data]:
                return array_of(data, plain_dtype(dtype), shape)
        return self._tensor(packed[1])

    def _tensor(self, name: str) -> Array:
        """Mapped, or else writable and shared with nothing."""
        tensor = self._tensors[name]
        if self._mmap and (tensor.ndim > 1 or tensor.nbytes > _SMALL_BYTES):
            return tensor.view(np.memmap)
        if self._mmap or name in self._taken or not name.startswith(_PREFIX):
            return copy_of(tensor)
        self._taken.add(name)
        tensor.flags.writeable = True
        return tensor


_FROM_TEXT: dict[str, Callable[[str], Any]] = {
    "bytes": lambda text: text.encode("latin-1"),
    "path": Path,
    "dtype": plain_dtype,
    "type": TYPES.__getitem__,
    "function": Function,
}


def sharing_arrays(state: dict[str, Any], arrays: list[Array]) -> dict[str, Any]:
    """Replaces each matrix by the one of `arrays` that equals it, so that a file holds it once."""

    def shared(value: Any) -> Any:
        if not isinstance(value, np.ndarray) or value.ndim != 2:
            return value
        alike = (a for a in arrays if a.dtype == value.dtype and np.array_equal(a[:1], value[:1]))
        return next((array for array in alike if np.array_equal(array, value)), value)

    return {name: shared(value) for name, value in state.items()}


def _place_of(array: Array) -> tuple[Any, ...]:
    return array.ctypes.data, array.shape, array.strides, array.dtype


def _function_name(function: Any, where: str) -> str:
    if isinstance(function, Function):
        return function.name
    if isinstance(function, partial):
        return _function_name(function.func, where)
    name = gensim_name(f"{getattr(function, '__module__', None)}.{function.__name__}")
    if not name.startswith("gensim.") and function is not hash:
        warn(
            f"a model file holds no code, so of the function in {where!r} only the name is saved; "
            "assign it again after loading, or use pickle"
        )
    return name
