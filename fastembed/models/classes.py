"""What all classifiers share."""

import reprlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..basics.errors import InputError, InputTypeError

Label = str | int | float


def classes_among(labels: Iterable[Any]) -> list[Any]:
    """The distinct labels in order."""
    distinct = {x.item() if isinstance(x, np.generic) else x for x in set(labels) - {None}}
    if not any(all(isinstance(x, kind) for x in distinct) for kind in (str, int | float)):
        raise InputTypeError(f"labels must be all text or all numbers: {reprlib.repr(distinct)}")
    if len(distinct) < 2:
        raise InputError(f"a classifier needs two classes or more, not {sorted(distinct)}")
    return sorted(distinct)


def as_classifier(tags: Any) -> Any:
    """scikit-learn's tags of a model."""
    from sklearn.utils import ClassifierTags

    tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
    return tags
