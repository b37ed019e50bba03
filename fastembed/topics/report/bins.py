"""Cuts numbers and dates into few enough bins to draw."""

import math
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from ...basics.arrays import Array, Doubles, Longs
from .captions import caption_of

_MOST_BINS, _QUANTILES = 100, 10
_MONDAY = np.datetime64("1970-01-05")
_MOST_EXACT = 1e12  # captions have as many digits


@dataclass(frozen=True)
class Bins:
    codes: Longs
    """The bin of each of the given values. No bin is empty."""
    captions: list[str]
    places: list[float] | None
    """On an axis, if the bins are of one width."""
    note: str = ""


def bins_of_numbers(values: list[Any], sizes: Longs) -> Bins:
    """Of distinct values, each of which `sizes` documents have."""
    exact = np.array(values, object)
    numbers = exact.astype(np.float64)
    fits_axis = bool(np.abs(numbers).max() < _MOST_EXACT)
    if len(values) <= _MOST_BINS:
        distinct, codes = np.unique(exact, return_inverse=True)
        places = distinct.astype(np.float64).tolist() if fits_axis else None
        return Bins(codes, list(map(_caption, distinct)), places)
    if fits_axis:
        bins = _of_round_width(numbers)
        # A few outliers would leave most documents in one bin.
        if np.bincount(bins.codes, sizes).max() <= sizes.sum() / 2:
            return bins
    return _of_like_size(exact, sizes)


def bins_of_dates(moments: Array) -> Bins:
    """By the shortest period that gives few enough."""
    days, months = moments.astype("M8[D]"), moments.astype("M8[M]")
    clock = {"minute": moments.astype("M8[m]"), "hour": moments.astype("M8[h]").astype("M8[m]")}
    periods = {
        **(clock if (moments != days).any() else {}),
        "day": days,
        "week": days - (days - _MONDAY) % np.timedelta64(7, "D"),
        "month": months,
        "quarter": months - (months.astype(np.int64) % 3).astype("m8[M]"),
        "year": moments.astype("M8[Y]"),
    }
    for period, floors in periods.items():
        starts, codes = np.unique(floors, return_inverse=True)
        if len(starts) <= _MOST_BINS:
            captions = [_period_caption(period, start) for start in starts]
            places = starts.astype("M8[m]").astype(np.int64).tolist()
            note = "By week, from Monday." if period == "week" else f"By {period}."
            return Bins(codes, captions, places, note)
    bins = _of_round_width(periods["year"].astype(np.float64) + 1970)
    return replace(bins, note=bins.note.replace(".", " years."))


def _period_caption(period: str, start: Any) -> str:
    if period == "quarter":
        return f"{start.astype('M8[Y]')}-Q{start.astype(np.int64) % 12 // 3 + 1}"
    return str(start).replace("T", " ")


def _of_round_width(numbers: Doubles) -> Bins:
    """The width is 1, 2 or 5 times a power of ten."""
    are_whole, span = bool((numbers % 1 == 0).all()), float(np.ptp(numbers)) or 1
    powers = count(math.floor(math.log10(span / _MOST_BINS)))
    widths = (factor * 10.0**power for power in powers for factor in (1, 2, 5))
    width = next(width for width in widths if span / width <= _MOST_BINS)
    # Rounding keeps 0.3 out of the bin below it.
    floors, codes = np.unique(np.floor((numbers / width).round(9)), return_inverse=True)
    starts = floors * width + 0.0  # not -0
    if are_whole:
        lows = np.maximum(starts, numbers.min())
        highs = np.minimum(starts + width - 1, numbers.max())
    else:
        lows, highs = starts, (floors + 1) * width
    captions = list(map(_range_caption, lows.tolist(), highs.tolist()))
    return Bins(codes, captions, ((lows + highs) / 2).tolist(), f"In steps of {_caption(width)}.")


def _of_like_size(values: Array, sizes: Longs) -> Bins:
    order = np.argsort(values, kind="stable")
    before = np.cumsum(sizes[order]) - sizes[order]
    quantiles = before * _QUANTILES // sizes.sum()
    _, firsts, ranks = np.unique(quantiles, return_index=True, return_inverse=True)
    lasts = np.append(firsts[1:], len(values)) - 1
    captions = list(map(_range_caption, values[order[firsts]], values[order[lasts]]))
    return Bins(ranks[np.argsort(order)], captions, None, "In ranges of about as many documents.")


def _range_caption(low: Any, high: Any) -> str:
    return _caption(low) if low == high else f"{_caption(low)} to {_caption(high)}"


def _caption(number: Any) -> str:
    return caption_of(number) or ""
