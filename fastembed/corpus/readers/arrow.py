"""Arrow arrays of documents as blocks, with no Python object for any document."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import numpy as np

from ...basics.arrays import Array, Longs, offsets_of, slices
from ...basics.errors import InputError, InputTypeError
from ..blocks import (
    Block,
    blocks_of_arrays,
    blocks_of_packed_strings,
    blocks_of_packed_words,
    not_a_document,
)
from ..splitters import Splitter

_RUN_ROWS = 2**13  # so that a cast copies little at a time


def is_arrow(part: Any) -> bool:
    return type(part).__module__.startswith("pyarrow") and hasattr(part, "buffers")


def checked(parts: Iterable[Any], source: object) -> Iterator[Any]:
    """Arrays as strings, or as lists of strings or integers, with none missing. Others pass."""
    for are_arrays, group in groupby(parts, is_arrow):
        if are_arrays:
            yield from _checked_arrays(group, source)
        else:
            yield from group


def _checked_arrays(arrays: Iterable[Any], source: object) -> Iterator[Any]:
    from pyarrow import ArrowInvalid

    first = 0
    for array in arrays:
        # Each run would have all of a dictionary checked again.
        for run in slices(len(array), len(array) if "dictionary" in str(array.type) else _RUN_ROWS):
            try:
                part = array[run]
                _values_of(part).validate(full=True)  # C trusts the offsets, and the UTF-8
                part = _in_plain_type(part, source)
            except ArrowInvalid as error:
                raise InputError(f"{source}: the column is not valid text ({error})") from error
            _refuse_missing(part, first + run.start, source)
            yield part
        first += len(array)


def holds_text(array: Any) -> bool:
    return not hasattr(array, "values")


def blocks_of_text(array: Any, splitter: Splitter) -> Iterator[Block]:
    return blocks_of_packed_strings(*_packed(array), splitter)


def blocks_of_lists(array: Any) -> Iterator[Block]:
    from pyarrow import types

    tokens, offsets = array.flatten(), array.offsets.to_numpy().astype(np.int64)
    if types.is_integer(tokens.type):
        return blocks_of_arrays(tokens.to_numpy(), offsets - offsets[0])
    return blocks_of_packed_words(*_packed(tokens), offsets - offsets[0])


def _packed(strings: Any) -> tuple[Array, Longs]:
    """The bytes, and the offsets that cut them."""
    from pyarrow import types

    if not len(strings):
        return np.zeros(0, np.uint8), np.zeros(1, np.int64)
    _, bounds, utf8 = strings.buffers()
    kind = np.int64 if types.is_large_string(strings.type) else np.int32
    offsets = np.frombuffer(bounds, kind, strings.offset + len(strings) + 1)[strings.offset :]
    return np.frombuffer(utf8 or b"", np.uint8), offsets.astype(np.int64)


def _values_of(array: Any) -> Any:
    """A slice of lists would otherwise be checked with the values of all the other lists."""
    return array.flatten() if hasattr(array, "value_lengths") else array


def _in_plain_type(array: Any, source: object) -> Any:
    import pyarrow
    from pyarrow import types

    def plain(kind: Any) -> Any:
        if types.is_dictionary(kind):
            return plain(kind.value_type)
        if types.is_string_view(kind) or types.is_null(kind):
            return pyarrow.large_string()
        is_text = types.is_string(kind) or types.is_large_string(kind)
        return kind if is_text or types.is_integer(kind) else None

    is_list = hasattr(array, "value_lengths")
    values = _values_of(array)
    kind = plain(values.type)
    if kind is None or (types.is_integer(kind) and not is_list):
        is_bytes = "binary" in str(array.type)
        raise InputTypeError(
            f"{source}: the column holds {array.type}, but documents are strings, or lists of "
            f"strings or integers; {'cast it to strings' if is_bytes else 'name another column'}"
        )
    if types.is_dictionary(values.type):
        values = values.dictionary.cast(kind).take(values.indices)
    values = values if values.type == kind else values.cast(kind)
    if not is_list:
        return values
    offsets = offsets_of(array.value_lengths().fill_null(0).to_numpy())
    return pyarrow.LargeListArray.from_arrays(offsets, values, mask=array.is_null())


def _refuse_missing(array: Any, first: int, source: object) -> None:
    if array.null_count:
        position = first + array.is_null().index(True).as_py()
        raise InputTypeError(f"{source}: {not_a_document(position, None, 'a document')}")
    if not holds_text(array) and array.values.null_count:
        token = array.values.is_null().index(True).as_py()
        position = first + int(np.searchsorted(array.offsets.to_numpy(), token, side="right")) - 1
        raise InputTypeError(
            f"{source}: document {position} holds the token None; fill in or drop missing values"
        )
