"""A model's attributes in a pickle of the first release, which held no model file."""

from collections.abc import Callable
from typing import Any

from .fitted import FittedState, Learned

Attributes = dict[str, Any]

LEARNED_FROM: dict[str, Callable[[Attributes], Learned]] = {}
"""For each kind of model. `loading/old_pickles.py` fills it."""
OLD_ATTRIBUTES: set[str] = set()


class StateOfOldPickle:
    """Stands in for a model's fitted state until it has one.

    It upgrades on first use and not in `__setstate__`, which a subclass may have replaced.
    """

    def __get__(self, model: Any, _: type | None = None) -> FittedState[Any] | None:
        old = {} if model is None else vars(model).copy()
        if "_fitted_state" in old or "_text_rules" not in old:  # another thread may be upgrading
            return old.get("_fitted_state")
        kind = type(model)._KIND  # noqa: SLF001
        learned = LEARNED_FROM[kind](old)
        state = FittedState(
            kind, learned, old["_text_rules"], old["_fitted_options"], old["history_"]
        )
        vars(model).setdefault("_fitted_state", state)
        for name in OLD_ATTRIBUTES:
            vars(model).pop(name, None)
        return state
