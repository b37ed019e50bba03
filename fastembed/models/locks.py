"""Fits of one model take turns, so that none is lost. Readers need no lock."""

import os
from threading import RLock
from typing import Any


class _Locks(dict[int, Any]):
    """By process, since a forked child can inherit one that is held."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _Locks, ()  # for a subclass that pickles its `__dict__`


def training_lock(model: object) -> Any:
    return vars(model).setdefault("_locks", _Locks()).setdefault(os.getpid(), RLock())
