"""Which columns of a table hold the sources, the targets and the weights."""

import re
from collections.abc import Sequence
from numbers import Integral
from typing import Any

from ...basics.errors import InputError
from ...basics.options import Rule
from ..readers.options import Name
from ..readers.tables.columns import place_of_column

COLUMNS = Rule(
    "the names or positions of the source's, the target's and perhaps the weight's column",
    (list, tuple),
    lambda names: (
        all(isinstance(name, str | Integral) for name in names)
        and 2 <= len(names) == len(set(names)) <= 3
    ),
).or_none()

_SOURCE = re.compile(r"(source|src|from)(node)?(id)?|(node|id|vertex)1")
_TARGET = re.compile(r"(target|dst|dest|destination|to)(node)?(id)?|(node|id|vertex)2")
_WEIGHT = re.compile(r"(edge)?weights?|w|counts?|value")


def edge_columns(source: object, header: Sequence[Any], given: Sequence[Name] | None) -> list[int]:
    """Their places. Without `given` names, no column that could be one of the three is left out."""
    if given is not None:
        return [place_of_column(source, header, name) for name in given]
    named = [place for place, name in enumerate(header) if name != ""]
    weights = _matching(_WEIGHT, header)[:1]
    places = usual_node_columns(header) or [place for place in named if place not in weights][:2]
    if list(header) == [0, 1, 2]:
        weights = [2]
    has_all_roles = usual_node_columns(header) and weights
    if len(places) == 2 and (has_all_roles or len(places + weights) == len(named)):
        return places + weights
    raise InputError(
        f"{source}: has the columns {list(header[:30])}, but an edge is a source, a target and "
        "perhaps a weight"
        + (f"; choose them, as in columns={[header[p] for p in places]}" if len(named) > 2 else "")
    )


def usual_node_columns(header: Sequence[Any]) -> list[int]:
    """The places of names such as "source" and "target", if the header has both."""
    sources, targets = _matching(_SOURCE, header), _matching(_TARGET, header)
    return sources + targets if len(sources) == len(targets) == 1 else []


def _matching(pattern: re.Pattern[str], header: Sequence[Any]) -> list[int]:
    names = (re.sub(r"[\W_]", "", str(name)).lower() for name in header)
    return [place for place, name in enumerate(names) if pattern.fullmatch(name)]
