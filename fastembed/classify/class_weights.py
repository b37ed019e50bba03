"""Class weights. They multiply the calibrated odds, which is what training with them aims at."""

import reprlib
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from ..basics.arrays import Floats
from ..basics.errors import InputError
from ..basics.options import Rule
from .classes import Classes
from .labels import label_finder

ClassWeight = str | Mapping[Any, float] | None


def _is_sound(value: Any) -> bool:
    if isinstance(value, str):
        return value == "balanced"
    return all(isinstance(x, Real) and 1e-30 < float(x) < 1e30 for x in value.values())


def _parse(text: str) -> ClassWeight:
    pairs = (pair.rpartition("=") for pair in text.split(","))
    return text if text == "balanced" else {label: float(x) for label, _, x in pairs}


CLASS_WEIGHT = Rule(
    "'balanced', or a dict of labels and weights above 0", (str, Mapping), _is_sound, _parse
).or_none()


def log_weights(class_weight: ClassWeight, classes: Classes, n_documents: int) -> Floats:
    if isinstance(class_weight, str):
        counts = classes.counts
        others = n_documents - counts if classes.is_multi_label else counts.mean()
        logs = np.log(np.maximum(1, others) / counts.clip(min=1))
        return np.asarray(np.where(counts > 0, logs, logs.min()), np.float32)
    logs, place_of = np.zeros(len(classes.names), np.float32), label_finder(classes.names)
    for label, weight in (class_weight or {}).items():
        if (place := place_of(label)) is None:
            raise InputError(
                f"class_weight names {label!r}, which is not among the labels, "
                f"{reprlib.repr(classes.names)}"
            )
        logs[place] = np.log(float(weight))
    return logs
