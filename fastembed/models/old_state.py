"""A model's attributes in a pickle of the first release, which held no model file."""

from collections.abc import Callable
from typing import Any

from .fitted import Fitted, Learned

Take = Callable[..., Any]
"""Removes the named attribute, and returns it."""

LEARNED_FROM: dict[str, Callable[[Take], Learned]] = {}
"""For each kind of model. `loading/old_pickles.py` fills it."""


def upgraded(kind: str, state: dict[str, Any]) -> dict[str, Any]:
    if "_text_rules" not in state:
        return state
    state = dict(state)
    fitted = Fitted(
        LEARNED_FROM[kind](state.pop),
        state.pop("_text_rules"),
        state.pop("_fitted_options"),
        tuple(state.pop("history_")),
    )
    for repeated in ("vocabulary_", "learning_rate_", "_network", "_training", "_n_columns"):
        state.pop(repeated, None)
    return state | {"_state": fitted}
