"""The option `freeze`: which weights a run must leave as they are."""

import reprlib
from collections.abc import Collection

import numpy as np

from ...basics.errors import warn
from ...basics.options import Rule, is_word_list
from ...corpus import Key
from ...corpus.vocabulary import find_keys, keys_at
from ...vectors import Vectors
from .kernels import Frozen
from .weights import Weights

Freeze = str | Collection[Key] | None

_MATRICES = ("inputs", "outputs")

_RULE = Rule(
    "'inputs', 'outputs' or a collection of words",
    (Collection,),
    lambda value: value in _MATRICES if isinstance(value, str) else is_word_list(value),
    lambda text: text if text in _MATRICES else text.split(","),
).or_none()
FREEZE = (
    _RULE,
    "What training must leave unchanged: the vectors of the given words, all word vectors "
    "(`inputs`), or the output matrix (`outputs`). By default, everything is trained.",
)


def frozen_rows(freeze: Freeze, weights: Weights, n_known: int, given: Vectors | None) -> Frozen:
    if freeze is None or (isinstance(freeze, str) and freeze == "outputs"):
        return Frozen(outputs=freeze is not None)
    flags = np.full(len(weights.matrices["inputs"]), isinstance(freeze, str), np.uint8)
    if not isinstance(freeze, str):
        rows = find_keys(weights.vocabulary, freeze)
        flags[rows[rows >= 0]] = 1
        if len(rows) and not flags.any():
            warn(f"freeze names none of the model's words: {reprlib.repr(list(freeze))}")
    new_rows = n_known + np.flatnonzero(flags[n_known : len(weights.vocabulary)])
    if unstarted := [w for w in keys_at(weights.vocabulary, new_rows) if w not in (given or ())]:
        warn(f"with no initial vector, these frozen words stay random: {reprlib.repr(unstarted)}")
    return Frozen(flags)
