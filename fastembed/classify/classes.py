"""What a classifier knows of its labels."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from ..basics.arrays import Array, Longs
from ..basics.errors import InputError
from ..basics.lazy import lazy
from ..basics.options import one_of
from ..models.classes import Label, classes_among
from ..storage import Contents, json_tensor
from .labels import Form, Labels, label_finder


@dataclass(frozen=True, eq=False)
class Classes:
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
        known = list(dict.fromkeys([*(earlier.names if earlier else ()), *declared]))
        found, form = labels.among(known).names, earlier.form if earlier else labels.form
        # One tag that only some documents have is two classes: with it and without.
        is_one_tag = form != "single" and len(found) == 1 and not np.diff(labels.offsets).all()
        is_unchanged = earlier is not None and found == earlier.names
        in_order = found if is_one_tag or is_unchanged else classes_among(found)
        names = found if form == "indicators" else in_order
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
        return np.array(list(map(label_finder(self.names), some.names)), np.int64)

    def store(self, contents: Contents) -> None:
        contents.values["label_form"] = self.form
        contents.tensors["labels.json"] = json_tensor(self.names)
        contents.tensors["labels.counts"] = self.counts

    @classmethod
    def from_contents(cls, contents: Contents) -> "Classes":
        names = list(contents.json("labels.json"))
        if not (names and all(isinstance(name, Label) for name in names)):
            raise InputError("its labels must be one or more texts or numbers")
        one_of(*get_args(Form)).check("its label_form", form := contents.values["label_form"])
        return cls(names, contents.tensor("labels.counts", np.int64, len(names)), form)
