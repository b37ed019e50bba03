"""A column of metadata as numbers or as categories, and what keeps it from being either."""

import calendar
import datetime
import numbers
import re
import reprlib
from contextlib import suppress
from decimal import Decimal
from typing import Any

import numpy as np

from ...basics.arrays import Doubles
from ...basics.columns import is_missing
from ...basics.errors import InputError, warn
from ...corpus.metadata import Column

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ].*)?")
_MONTH, _QUARTER = re.compile(r"(\d{4})-(0[1-9]|1[0-2])"), re.compile(r"(\d{4})-?Q([1-4])")
_LIKE_A_NUMBER = re.compile(r"[-+\N{MINUS SIGN}$€£]? ?[.,]?\d[\d\s.,/:'-]*[%$€£]?")
_FEW_LEVELS, _FEW_VALUES = 20, 5
_FAR = 10  # times the range of the other values


def require_complete(name: str, column: Column) -> None:
    values = column.values
    if values.dtype == object:
        distinct, codes = column.distinct()
        gaps = np.array([is_missing(v) or v in (np.inf, -np.inf) for v in distinct], bool)[codes]
    else:
        gaps = ~np.isfinite(values)
    if gaps.any():
        raise InputError(
            f"the column {name!r} is missing or infinite for {gaps.sum():,} of {len(gaps):,} "
            f"documents, the first at position {gaps.argmax():,}; fill in those values, or fit "
            "the model to a corpus without those documents"
        )


def numbers_of(column: Column) -> Doubles | None:
    """None for text. Dates count in years, such as 2020.5, and durations in days."""
    values = column.values
    if values.dtype.kind == "M":
        moments, years = values.astype("M8[us]"), values.astype("M8[Y]")
        start, stop = years.astype("M8[us]"), (years + np.timedelta64(1, "Y")).astype("M8[us]")
        return np.asarray(1970 + years.astype(np.int64) + (moments - start) / (stop - start))
    if values.dtype.kind == "m":
        return np.asarray(values.astype("m8[us]") / np.timedelta64(1, "D"))
    if values.dtype != object:
        return values.astype(np.float64)
    distinct, codes = column.distinct()
    converted = list(map(_number, distinct))
    return None if None in converted else np.array(converted, np.float64)[codes]


def levels_of(name: str, column: Column) -> list[Any]:
    """The values that occur, in the order of the column's categories or else sorted."""
    try:
        present = set(column.distinct()[0])
        known = [level for level in column.levels or () if level in present]
        return known + sorted(present.difference(known))
    except TypeError:
        raise InputError(
            f"the column {name!r} holds lists, or values of several kinds; give each document "
            "one value, and all of one kind"
        ) from None


def require_plausible_categories(name: str, column: Column) -> None:
    """Text becomes categories without the user's asking, which is not always what was meant."""
    levels = levels_of(name, column)
    numeric = [level for level in levels if _LIKE_A_NUMBER.fullmatch(str(level).strip())]
    if 2 * len(numeric) > len(levels):
        examples = [level for level in levels if level not in set(numeric)][:2] + numeric[:2]
        raise InputError(
            f"the column {name!r} is text that looks like numbers or dates, such as "
            f"{reprlib.repr(examples)}; convert it to those, or write C({name}) if its values "
            "are categories"
        )
    if len(levels) > max(_FEW_LEVELS, len(column.values) / 2):
        raise InputError(
            f"the column {name!r} has {len(levels):,} different values in {len(column.values):,} "
            f"documents, as names or free text do; group its values, or write C({name}) to have "
            "a term for each"
        )


def warn_if_outlying(name: str, numbers: Doubles) -> None:
    """A code for a missing value, such as 9999, would decide a whole fit."""
    values = np.unique(numbers)
    for odd, rest in ((values[0], values[1:]), (values[-1], values[:-1])):
        if len(rest) >= _FEW_VALUES and np.abs(rest - odd).min() > _FAR * np.ptp(rest):
            warn(
                f"the column {name!r} has the value {odd:g}, far from all its others, which run "
                f"from {rest[0]:g} to {rest[-1]:g}; if it marks a missing value, fill in the real "
                "one or leave those documents out"
            )


def _number(value: Any) -> float | None:
    for pattern, months in ((_MONTH, 1), (_QUARTER, 3)):  # as pandas' periods become
        if isinstance(value, str) and (period := pattern.fullmatch(value)):
            return int(period[1]) + (int(period[2]) - 1) * months / 12
    if isinstance(value, str) and _ISO_DATE.fullmatch(value):
        with suppress(ValueError):
            value = datetime.datetime.fromisoformat(value.replace("Z", "+00:00"))
    if isinstance(value, datetime.date):
        time = value.timetuple()  # by the clock of its own zone
        days = time.tm_yday - 1 + (time.tm_hour + (time.tm_min + time.tm_sec / 60) / 60) / 24
        return value.year + days / (365 + calendar.isleap(value.year))
    return float(value) if isinstance(value, numbers.Real | Decimal) else None
