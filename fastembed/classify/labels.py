"""Documents' labels, in each of the forms in which people give them."""

import reprlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from ..basics.arrays import Array, Ids, Longs, checksum, offsets_of, positions_of
from ..basics.columns import is_missing, one_each
from ..basics.errors import InputError, InputTypeError
from ..basics.sparse import is_sparse
from ..corpus.readers.line_labels import FASTTEXT_PREFIX
from ..models.classes import Label
from ..storage import json_tensor

Form = Literal["single", "lists", "indicators"]

_SEVERAL = list, tuple, set, frozenset, np.ndarray


@dataclass(frozen=True, eq=False)
class Labels:
    """Document i has the labels `names[ids[offsets[i]:offsets[i + 1]]]`, each once."""

    names: list[Label]
    ids: Ids
    offsets: Longs
    form: Form

    @classmethod
    def of(cls, y: Any, is_blank: Array) -> "Labels":
        """A document that is blank, such as an empty line, needs no label."""
        if (labels := _of_indicators(y)) is not None:
            one_each("y", range(len(labels.offsets) - 1), len(is_blank))
            return labels
        y = np.asarray(y)[:, 0] if getattr(y, "shape", ())[1:] == (1,) else y
        y = y.to_list() if hasattr(y, "to_list") else y.tolist() if hasattr(y, "tolist") else y
        values = one_each("y", y, len(is_blank))
        if any(issubclass(kind, _SEVERAL) for kind in set(map(type, values))):
            return _of_lists(list(map(_listed, values)))
        has_label = np.ones(len(values), bool)
        has_label[[i for i in np.flatnonzero(is_blank) if is_missing(values[i])]] = False
        values = values if has_label.all() else [values[i] for i in np.flatnonzero(has_label)]
        offsets = offsets_of(has_label)
        return cls(*_numbered(values, offsets), offsets, "single")

    def among(self, names: list[Label]) -> "Labels":
        """Numbered as these names are. Those that they lack follow them."""
        numbers = list(range(len(names)))
        are_columns = self.form == "indicators" and len(self.names) == len(names)
        if are_columns and numbers in (self.names, names):  # without names, the places count
            return replace(self, names=names)
        place_of, names, new_ids = label_finder(names), list(names), []
        for name in self.names:
            if (place := place_of(name)) is None:
                place = len(names)
                names.append(name)
            new_ids.append(place)
        return replace(self, names=names, ids=np.array(new_ids, np.int32)[self.ids])

    def marks(self, documents: Longs) -> Array:
        """A few documents by labels."""
        counts = np.diff(self.offsets)[documents]
        marks = np.zeros((len(documents), len(self.names)), bool)
        ids = self.ids[positions_of(self.offsets[documents], counts)]
        marks[np.repeat(np.arange(len(documents)), counts), ids] = True
        return marks

    def matrix(self) -> Any:
        """Documents by labels, as a CSR matrix of ones."""
        from scipy import sparse

        parts = np.ones(len(self.ids), np.float32), self.ids, self.offsets
        return sparse.csr_matrix(parts, (len(self.offsets) - 1, len(self.names)), copy=True)

    def checksum(self) -> int:
        return checksum([json_tensor(self.names), self.ids, self.offsets])


def label_finder(names: list[Label]) -> Callable[[Any], int | None]:
    """Finds a label's place among the names, or None.

    A number is the same label as its text, since a table's column may be read as either, and
    fastText's prefix makes no difference.
    """
    exact = {name: place for place, name in enumerate(names)}
    by_text = {_as_text(name): place for place, name in enumerate(names)}
    return lambda label: exact[label] if label in exact else by_text.get(_as_text(label))


def _as_text(label: Any) -> str:
    is_whole = isinstance(label, float) and label.is_integer()
    return str(int(label) if is_whole else label).removeprefix(FASTTEXT_PREFIX)


def _of_lists(lists: list[list[Any]]) -> Labels:
    distinct = [list(dict.fromkeys(each)) for each in lists]
    offsets = offsets_of(np.fromiter(map(len, distinct), np.int64))
    names, ids = _numbered([label for each in distinct for label in each], offsets)
    widths = set(map(len, lists))
    is_matrix = set(names) <= {0, 1} and len(widths) == 1 and offsets[-1] < len(lists) * max(widths)
    as_matrix = _of_indicators(np.array(lists)) if is_matrix else None
    return as_matrix or Labels(names, ids, offsets, "lists")


def _listed(value: Any) -> list[Any]:
    items = list(value) if isinstance(value, _SEVERAL) else [value]
    return [item if isinstance(item, Hashable) else _Unhashable(item) for item in items]


@dataclass(eq=False, repr=False)
class _Unhashable:
    """Stands for it until the error that names its place."""

    value: Any

    def __repr__(self) -> str:
        return repr(self.value)


def _numbered(values: list[Any], offsets: Longs) -> tuple[list[Label], Ids]:
    """The distinct labels, and each value's place among them."""
    places: dict[Any, int] = {}
    try:
        ids = np.array([places.setdefault(value, len(places)) for value in values], np.int32)
    except TypeError:
        return _numbered(_listed(values), offsets)
    names = list(map(_plain, places))
    for place, name in enumerate(names):
        if is_missing(name) or not isinstance(name, Label):
            position = np.searchsorted(offsets, np.argmax(ids == place), side="right") - 1
            where = f"the label of the document at position {position:,} (the first is 0)"
            if is_missing(name):
                raise InputError(f"{where} is missing; give it one, or leave the document out")
            raise InputTypeError(f"{where} is {reprlib.repr(name)}, but must be text or a number")
    return names, ids


def _of_indicators(y: Any) -> Labels | None:
    """From a matrix or a data frame that has a column of zeros and ones for each label."""
    shape: tuple[int, ...] = getattr(y, "shape", ())
    if len(shape) != 2 or shape[1] < 2:
        return None
    matrix: Any = y.tocsr() if is_sparse(y) else np.asarray(y)
    if not _are_zeros_and_ones(matrix.data if is_sparse(y) else matrix):
        if isinstance(y, np.ndarray) and y.dtype.kind != "f":
            return None  # each row lists a document's labels
        raise InputError(
            f"y has {shape[1]:,} columns, so it must hold only zeros and ones, a column for each "
            "label; otherwise pass the one column of labels"
        )
    names = [_plain(name) for name in getattr(y, "columns", range(shape[1]))]
    if len(set(names)) < len(names):
        raise InputError(f"y has columns of the same name among {reprlib.repr(names)}; rename them")
    documents, ids = matrix.nonzero()
    offsets = offsets_of(np.bincount(documents, minlength=shape[0]))
    return Labels(names, ids.astype(np.int32), offsets, "indicators")


def _are_zeros_and_ones(values: Array) -> bool:
    if values.dtype == object:  # as from a data frame whose columns differ in type
        return all(isinstance(x, int | float | np.generic) and x in (0, 1) for x in values.flat)
    return values.dtype.kind in "biuf" and bool(np.isin(values, (0, 1)).all())


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value
