"""Labels that are legal, but almost surely not what was meant."""

import reprlib
import unicodedata
from typing import Any

import numpy as np

from ..basics.errors import InputError, warn
from ..corpus.readers.line_labels import FASTTEXT_PREFIX
from .classes import Classes
from .labels import Labels

_ENOUGH = 30  # documents, to judge by


def check_training_labels(labels: Labels, *, are_marks: bool, is_batch: bool) -> None:
    """`are_marks` if they were read from a file's lines, and `is_batch` for partial_fit."""
    counts, n_names = np.diff(labels.offsets), len(labels.names)
    if len(counts) < _ENOUGH:
        return
    if labels.form == "single" and n_names > 0.9 * len(counts) and not is_batch:
        if any(isinstance(name, float) and not name.is_integer() for name in labels.names):
            raise InputError(
                "y holds measurements, but a classifier needs labels that recur; round the "
                "numbers, or sort them into ranges"
            )
        warn(
            f"{len(counts):,} documents have {n_names:,} different labels, such as "
            f"{reprlib.repr(labels.names[0])}; check that X holds the texts and y their labels"
        )
    if is_batch and labels.form == "single" and n_names == 1:
        warn(
            f"all {len(counts):,} documents of this batch have the label {labels.names[0]!r}, so "
            "the model will forget the others; mix the labels within each batch, or use fit"
        )
    if are_marks and 0 < (n_several := np.count_nonzero(counts > 1)) <= len(counts) // 100:
        warn(
            f"only {n_several:,} of {len(counts):,} documents have several labels, first the one "
            f"at position {np.argmax(counts > 1):,}, but that makes the model multi-label; give "
            "those one label each if it should not be"
        )


def check_scored_labels(labels: Labels, classes: Classes) -> None:
    """`labels` are numbered among the classes."""
    unknown = labels.names[len(classes.names) :]
    if unknown and labels.ids.min(initial=len(classes.names)) >= len(classes.names):
        warn(
            f"the model has none of these labels: they are {reprlib.repr(unknown)}, but it knows "
            f"{reprlib.repr(classes.names)}; write them as for fit"
        )
        return
    known = {_loosely(name): name for name in classes.names} if unknown else {}
    for label in [label for label in unknown if _loosely(label) in known][:1]:
        warn(
            f"the label {label!r} counts as a mistake, since the model spells it "
            f"{known[_loosely(label)]!r}; write it as for fit"
        )


def warn_of_marks(X: Any) -> None:
    """A model would learn the answers from the texts."""
    if isinstance(X, list | tuple) and X and str(X[0]).startswith(FASTTEXT_PREFIX):
        warn(
            f"the texts start with {FASTTEXT_PREFIX} marks, which in a list are read as words; "
            "take them out, or give the path of the file instead"
        )


def _loosely(label: Any) -> str:
    return unicodedata.normalize("NFKC", str(label)).casefold().strip(" .")
