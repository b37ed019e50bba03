"""What a function must be to score phrases, and finding the one that a file names."""

import sys
from collections.abc import Callable
from inspect import getfullargspec, isfunction
from typing import Any

from .._saving import Function

_SCORER_PARAMETERS = (
    "worda_count",
    "wordb_count",
    "bigram_count",
    "len_vocab",
    "min_count",
    "corpus_word_count",
)


def missing_parameters(scorer: Callable[..., float]) -> list[str]:
    spec = getfullargspec(scorer)
    return [name for name in _SCORER_PARAMETERS if name not in spec.args + spec.kwonlyargs]


def imported_scorer(named: Function) -> Any:
    """A file must not choose what code runs, so this finds only a scorer that is loaded already."""
    module = sys.modules.get(named.name.rpartition(".")[0])
    found = vars(module).get(named.short_name) if module else None
    return found if isfunction(found) and not missing_parameters(found) else named
