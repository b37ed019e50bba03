"""Builds NumPy's and SciPy's values from what a file says of them.

Their own `__setstate__` methods trust the state: a forged dtype turns bytes into pointers, and a
generator's position or a sparse matrix's indices are used unchecked. So none of those is called.
"""

import re
from typing import Any

import numpy as np

from ....basics.arrays import Array
from ....basics.errors import InputError
from ....basics.sparse import require_well_formed

_PLAIN_TYPE = re.compile(r"[<>|=]?([biufcUS]\d+|O[48]?)")
_TWISTER_WORDS = 624

NUMBER_TYPES: dict[str, type] = {
    name: getattr(np, name)
    for stem, widths in {
        "float": (16, 32, 64),
        "int": (8, 16, 32, 64),
        "uint": (8, 16, 32, 64),
    }.items()
    for name in (f"{stem}{width}" for width in widths)
}


def plain_dtype(code: str) -> np.dtype[Any]:
    if not _PLAIN_TYPE.fullmatch(code):
        raise ValueError(f"it has an array of the type {code!r}, which is not plain data")
    return np.dtype(code)


def array_of(data: Any, dtype: np.dtype[Any], shape: Any, order: Any = "C") -> Array:
    """A new array in this machine's byte order, from bytes or from a list of objects."""
    if dtype.hasobject:
        return np.fromiter(data, object, len(data)).reshape(shape)
    if isinstance(data, str):  # Python 2's bytes
        data = data.encode("latin-1")
    flat = np.frombuffer(data, dtype) if dtype.itemsize else np.empty(1, dtype)
    return flat.reshape(shape, order=order).astype(dtype.newbyteorder("="))


def random_state(key: Any, position: int, has_gauss: int, gauss: float) -> np.random.RandomState:
    if len(key) != _TWISTER_WORDS or not 0 <= position <= _TWISTER_WORDS:
        raise ValueError("the state of its random numbers is not valid")
    generator = np.random.RandomState(0)
    generator.set_state(("MT19937", np.array(key, np.uint32), position, has_gauss, gauss))
    return generator


def sparse_matrix(kind: str, shape: Any, data: Array, indices: Array, indptr: Array) -> Any:
    import scipy.sparse

    if kind not in ("csr_matrix", "csc_matrix", "csr_array", "csc_array"):
        raise ValueError(f"it has a sparse matrix of the unknown kind {kind!r}")
    matrix = getattr(scipy.sparse, kind)((data, indices, indptr), shape=tuple(shape))
    try:
        require_well_formed(matrix)
    except InputError as error:  # as a plain ValueError, the reader adds the file's name
        raise ValueError(error) from None
    return matrix
