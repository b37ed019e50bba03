"""Documents' labels, in each of the forms in which people give them."""

import json
import reprlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ..basics.arrays import Array, Ids, Longs, checksum, offsets_of, positions_of
from ..basics.columns import is_missing, one_each
from ..basics.errors import InputError, InputTypeError
from ..basics.lazy import lazy
from ..corpus.counts import is_sparse
from ..models.classes import Label, classes_among
from ..storage import Contents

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
        is_column = getattr(y, "ndim", 1) == 2 and y.shape[1] == 1
        y = np.asarray(y)[:, 0] if is_column else y
        values = one_each("y", y.tolist() if isinstance(y, np.ndarray) else y, len(is_blank))
        if any(issubclass(kind, _SEVERAL) for kind in set(map(type, values))):
            lists = [list(dict.fromkeys(_listed(value))) for value in values]
            offsets = offsets_of(np.fromiter(map(len, lists), np.int64))
            return cls(*_numbered([x for each in lists for x in each], offsets), offsets, "lists")
        has_label = np.ones(len(values), bool)
        has_label[[i for i in np.flatnonzero(is_blank) if is_missing(values[i])]] = False
        values = values if has_label.all() else [values[i] for i in np.flatnonzero(has_label)]
        offsets = offsets_of(has_label)
        return cls(*_numbered(values, offsets), offsets, "single")

    def among(self, names: list[Label]) -> "Labels":
        """Numbered as these names are. Those that they lack follow them."""
        places = places_among(names)
        names = [*names, *(n for n in self.names if n not in places and str(n) not in places)]
        places |= {name: place for place, name in enumerate(names)}
        new_ids = [places[name if name in places else str(name)] for name in self.names]
        return Labels(names, np.array(new_ids, np.int32)[self.ids], self.offsets, self.form)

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
        return sparse.csr_matrix(parts, (len(self.offsets) - 1, len(self.names)))

    def checksum(self) -> int:
        return checksum([_as_bytes(self.names), self.ids, self.offsets])


@dataclass(frozen=True, eq=False)
class Classes:
    """What a model knows of its labels."""

    names: list[Label]
    counts: Longs
    """Of the training documents that had each."""
    form: Form

    @classmethod
    def of(cls, labels: Labels, declared: Iterable[Any], earlier: "Classes | None") -> "Classes":
        if earlier and earlier.form == "single" and labels.form != "single":
            raise InputError(
                "the model was fitted with one label for each document, and only fit can change "
                "that; give y single labels instead of lists"
            )
        found = labels.among([*(earlier.names if earlier else ()), *declared]).names
        names = classes_among(found)  # which also refuses a single class
        form = earlier.form if earlier else labels.form
        names = list(dict.fromkeys(found)) if form == "indicators" else names
        counts = np.bincount(labels.among(names).ids, minlength=len(names))
        classes = cls(names, counts, form)
        if earlier:
            counts[classes.places_of(earlier)] += earlier.counts
        return classes

    @property
    def is_multi_label(self) -> bool:
        return self.form != "single"

    @lazy
    def array(self) -> Array:
        return np.array(self.names)

    def places_of(self, some: "Classes") -> Longs:
        places = places_among(self.names)
        return np.array([places[name] for name in some.names], np.int64)

    def store(self, contents: Contents) -> None:
        contents.values["label_form"] = self.form
        contents.tensors["labels.json"] = _as_bytes(self.names)
        contents.tensors["labels.counts"] = self.counts

    @classmethod
    def from_contents(cls, contents: Contents) -> "Classes":
        names = list(json.loads(contents.tensor("labels.json", np.uint8, None).tobytes()))
        if not names:
            raise InputError("it has no labels")
        counts = contents.tensor("labels.counts", np.int64, len(names))
        return cls(names, counts, contents.values["label_form"])


def places_among(names: list[Label]) -> dict[Label, int]:
    """A number is the same label as its text, since a table's column may be read as either."""
    places: dict[Label, int] = {str(name): place for place, name in enumerate(names)}
    return places | {name: place for place, name in enumerate(names)}


def _as_bytes(names: list[Label]) -> Array:
    return np.frombuffer(json.dumps(names).encode(), np.uint8)


def _listed(value: Any) -> list[Any]:
    items = list(value) if isinstance(value, _SEVERAL) else [value]
    return [item if isinstance(item, Label | np.generic | None) else _Odd(item) for item in items]


@dataclass(eq=False, repr=False)
class _Odd:
    """Stands for what is no label, and may have no hash."""

    value: Any

    def __repr__(self) -> str:
        return repr(self.value)


def _numbered(values: list[Any], offsets: Longs) -> tuple[list[Label], Ids]:
    """The distinct labels, and each value's place among them."""
    places: dict[Any, int] = {}
    try:
        ids = np.array([places.setdefault(value, len(places)) for value in values], np.int32)
    except TypeError:
        return _numbered([item for value in values for item in _listed(value)], offsets)
    names = [name.item() if isinstance(name, np.generic) else name for name in places]
    for place, name in enumerate(names):
        if is_missing(name) or not isinstance(name, Label):
            position = np.searchsorted(offsets, np.argmax(ids == place), side="right") - 1
            where = f"the label of the document at position {position:,}"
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
    values = matrix.data if is_sparse(y) else matrix
    if values.dtype.kind not in "biuf" or not np.isin(values, (0, 1)).all():
        if isinstance(y, np.ndarray) and y.dtype.kind != "f":
            return None  # each row lists a document's labels
        raise InputError(
            f"y has {shape[1]:,} columns, so it must hold only zeros and ones, a column for each "
            "label; otherwise pass the one column of labels"
        )
    documents, ids = matrix.nonzero()
    offsets = offsets_of(np.bincount(documents, minlength=shape[0]))
    names = np.asarray(getattr(y, "columns", range(shape[1]))).tolist()
    return Labels(names, ids.astype(np.int32), offsets, "indicators")
