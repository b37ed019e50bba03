"""Fits of one model take turns, so that none is lost. Readers need no lock."""

import os
import weakref
from threading import RLock
from typing import Any

_LOCKS: dict[tuple[int, int], Any] = {}
"""Not on the models, which are copied and pickled. By process, since a fork can find one held."""


def training_lock(model: object) -> Any:
    key, new = (os.getpid(), id(model)), RLock()
    if (lock := _LOCKS.setdefault(key, new)) is new:
        weakref.finalize(model, _LOCKS.pop, key, None)
    return lock
