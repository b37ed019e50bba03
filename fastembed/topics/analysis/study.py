"""Tables for a study of documents: their topics, and the topics' prevalence by group or date."""

import datetime
import numbers
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from ...basics.arrays import Floats
from ...basics.columns import is_missing, one_each
from ...basics.errors import InputError, InputTypeError
from ...corpus.metadata import Column, Metadata
from ...files.table import Table

PERIODS: dict[str, Callable[[datetime.date], str]] = {
    "year": lambda date: f"{date.year:04}",
    "quarter": lambda date: f"{date.year:04}-Q{(date.month + 2) // 3}",
    "month": lambda date: f"{date.year:04}-{date.month:02}",
    "week": lambda date: "{:04}-W{:02}".format(*date.isocalendar()),
    "day": lambda date: date.isoformat()[:10],
}


def document_table(
    shares: Floats, ids: Iterable[Any] | None, metadata: Metadata, labels: Mapping[int, str]
) -> Table:
    names = np.arange(len(shares)) if ids is None else one_each("ids", ids, len(shares))
    columns = _with_shares({"id": names, "top_topic": shares.argmax(axis=1)}, shares, labels)
    return metadata.table({"id": columns.pop("id")}, columns)


def prevalence_table(
    shares: Floats, groups: Column, period: str | None, labels: Mapping[int, str]
) -> Table:
    ranks = {level: rank for rank, level in enumerate(groups.levels or ())}
    keys = [None if is_missing(group) else group for group in groups.values.tolist()]
    if period:
        ranks = {}
        keys = [key if key is None else _period(key, period, i) for i, key in enumerate(keys)]
    try:
        sizes = Counter(key.item() if isinstance(key, np.number | np.str_) else key for key in keys)
        order = sorted(sizes, key=lambda key: (key is None, ranks.get(key, 0), key))
    except TypeError as error:
        raise InputTypeError(
            f"groups must be values of one kind that can be sorted: {error}"
        ) from None
    rows = {key: row for row, key in enumerate(order)}
    sums = np.zeros((len(order), shares.shape[1]))
    np.add.at(sums, np.array([rows[key] for key in keys], np.int64), shares)
    documents = np.array([sizes[key] for key in order], np.int64)
    leading = {period or "group": order, "documents": documents}
    return Table(_with_shares(leading, sums / documents[:, None], labels))


def _with_shares(leading: dict[str, Any], shares: Any, labels: Mapping[int, str]) -> dict[str, Any]:
    names = [labels.get(topic, f"topic_{topic}") for topic in range(shares.shape[1])]
    name, count = Counter([*leading, *names]).most_common(1)[0]
    if count > 1:
        raise InputError(
            f"labels would give two columns the name {name!r}; rename a topic in labels="
        )
    return leading | dict(zip(names, shares.T, strict=True))


def _period(value: Any, period: str, position: int) -> str:
    """The name of the period that holds a date, or that holds a whole year or month."""
    span = _span(value)
    if span is None:
        raise InputError(
            f"the date of document {position} is {value!r}; give dates, years, or text such as "
            "'2024-03-01', since other spellings are ambiguous"
        )
    first, last = map(PERIODS[period], span)
    if first != last:
        raise InputError(
            f"the date of document {position} is {value!r}, which does not say which {period} it "
            "is; give full dates, or choose a longer period"
        )
    return first


def _span(value: Any) -> tuple[datetime.date, datetime.date] | None:
    """The first and last day that a value can mean."""
    if isinstance(value, np.datetime64):
        value = value.astype("datetime64[D]").item()
    elif isinstance(value, numbers.Real) and not isinstance(value, bool) and value % 1 == 0:
        value = f"{float(value):04.0f}" if 0 < float(value) < 10_000 else None
    if isinstance(value, datetime.date):
        return value, value
    if hasattr(value, "end_time"):  # pandas' Period
        return value.start_time, value.end_time
    with suppress(AttributeError, ValueError):
        text = value.strip()[:10]
        if re.fullmatch(r"[0-9]{4}(-[0-9]{2})?", text):
            start = np.datetime64(text)
            stop = start + np.timedelta64(1, "M" if "-" in text else "Y")
            days = start.astype("M8[D]"), stop - np.timedelta64(1, "D")
            first, last = (datetime.date.fromisoformat(str(day)) for day in days)
            return first, last
        day = datetime.date.fromisoformat(text)
        return day, day
    return None
