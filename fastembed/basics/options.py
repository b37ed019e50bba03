"""Options, declared once: the declaration gives the check, the docstring, the flag and the page."""

import dataclasses
import math
import numbers
import os
import re
import reprlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .errors import InputError, InputTypeError


@dataclass(frozen=True)
class Rule:
    """The values that an option takes."""

    expects: str
    types: tuple[type, ...]
    allows: Callable[[Any], bool] = lambda _: True
    parse: Callable[[str], Any] | None = None
    """Reads the command's argument. A rule without it gives no flag."""
    choices: tuple[str, ...] = ()

    def check(self, name: str, value: object) -> None:
        # To Python a bool is an integer, but epochs=True is a mistake.
        typed = bool in self.types if isinstance(value, bool) else isinstance(value, self.types)
        if not (typed and self.allows(value)):
            error = InputError if typed else InputTypeError
            raise error(f"{name} must be {self.expects}, not {reprlib.repr(value)}")

    def or_none(self) -> "Rule":
        return Rule(
            f"{self.expects}, or None",
            (*self.types, type(None)),
            lambda value: value is None or self.allows(value),
            self.parse,
            self.choices,
        )


def integer(low: int, high: int = 2**63 - 1) -> Rule:
    span = f"from {low} to {high:,}" if high < 2**63 - 1 else f"of {low} or more"
    return Rule(f"an integer {span}", (numbers.Integral,), lambda n: low <= n <= high, int)


def real(low: float = -math.inf, high: float = math.inf, *, above: bool = False) -> Rule:
    """A finite number from `low` (or, if `above`, beyond it) to `high`."""
    return Rule(
        _range_in_words(low, high, above),
        (numbers.Real,),
        lambda x: _is_finite(x) and low <= x <= high and not (above and x == low),
        float,
    )


def _range_in_words(low: float, high: float, above: bool) -> str:
    least, most = (re.sub(r"e\+?(-?)0?", r"e\1", f"{bound:g}") for bound in (low, high))
    if low == -math.inf:
        return "a finite number" if high == math.inf else f"a number of {most} or less"
    if above:
        return f"a number above {least}" + ("" if high == math.inf else f" and at most {most}")
    return (
        f"a number of {least} or more" if high == math.inf else f"a number from {least} to {most}"
    )


def _is_finite(x: Any) -> bool:
    """An integer may be too large for a float, and a float32 too small for 1e308."""
    return bool(np.isfinite(x) if isinstance(x, np.floating) else abs(x) < 1e308)


def one_of(*choices: str) -> Rule:
    listed = " or ".join(filter(None, [", ".join(map(repr, choices[:-1])), repr(choices[-1])]))
    return Rule(listed, (str,), choices.__contains__, str, choices)


def is_word_list(words: object) -> bool:
    if isinstance(words, str | bytes | Mapping) or not isinstance(words, Collection):
        return False
    return all(isinstance(word, str | int | np.integer) for word in words)


WORDS = Rule("a collection of words", (Collection,), is_word_list, lambda text: text.split(","))
TEXT = Rule("a string", (str,), parse=str)
LOCATION = Rule("a path", (str, os.PathLike))
SWITCH = Rule("True or False", (bool, np.bool_), parse=bool)
THREADS = integer(1, 4096).or_none()
SEED = Rule("an integer from 0 to 2**64 - 1", (numbers.Integral,), lambda n: 0 <= n < 2**64, int)


@dataclass(frozen=True)
class Option:
    name: str
    default: Any
    rule: Rule
    help: str
    saved: bool
    """Whether model files hold its value."""
    trains: bool = True
    """False if only the fitted model uses it, so that a file gets its latest value."""

    @property
    def description(self) -> str:
        """The help, and then the values that are allowed unless they go without saying."""
        expects = self.rule.expects.removesuffix(", or None")
        is_evident = expects in (SWITCH.expects, TEXT.expects, LOCATION.expects)
        return self.help if is_evident else f"{self.help} Takes {expects}."


def option(default: Any, rule: Rule, help: str, *, saved: bool = True, trains: bool = True) -> Any:
    """A field of a dataclass of options, such as a model.

    `help` is whole sentences, with names in backticks, that also make sense after a flag.
    """
    metadata = {"rule": rule, "help": help, "saved": saved, "trains": trains}
    return dataclasses.field(default=default, metadata=metadata)


def with_default(base: type, name: str, default: Any, help: str | None = None) -> Any:
    """An option of a base class, with another default and perhaps another help."""
    (field,) = (field for field in dataclasses.fields(base) if field.name == name)
    metadata = {**field.metadata, "help": help or field.metadata["help"]}
    return dataclasses.field(default=default, metadata=metadata)


def options_of(model: Any) -> list[Option]:
    """The options of a model or its class."""
    return [Option(f.name, f.default, **f.metadata) for f in dataclasses.fields(model)]


def check_options(model: Any) -> None:
    for entry in options_of(model):
        entry.rule.check(entry.name, getattr(model, entry.name))
