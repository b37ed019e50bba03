"""Class weights. They multiply the calibrated odds, which is what training with them aims at."""

import reprlib
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from ..basics.arrays import Floats
from ..basics.errors import InputError
from ..basics.options import Rule
from .labels import Classes, places_among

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


def log_weights(class_weight: ClassWeight, classes: Classes) -> Floats:
    if isinstance(class_weight, str):
        counts = classes.counts.clip(min=1)
        return np.asarray(np.log(counts.mean() / counts), np.float32)
    logs, places = np.zeros(len(classes.names), np.float32), places_among(classes.names)
    for label, weight in (class_weight or {}).items():
        if (place := places.get(label, places.get(str(label)))) is None:
            raise InputError(
                f"class_weight names {label!r}, which is not among the labels, "
                f"{reprlib.repr(classes.names)}"
            )
        logs[place] = np.log(float(weight))
    return logs
