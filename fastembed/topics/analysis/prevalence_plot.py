"""Draws topics' mean shares with intervals: as curves over time, or as a point for each group."""

import datetime
from collections.abc import Iterable
from typing import Any

import numpy as np

from ...basics.arrays import Array, Doubles, Longs
from ...basics.errors import InputError, warn
from ...basics.options import integer
from ...corpus.corpus import origin_of
from ...corpus.metadata import Column, Metadata
from ..fitted import FittedTopics
from ..formula import Design, column_for
from ..formula.variables import levels_of, numbers_of, require_complete, warn_if_outlying
from . import drawing
from .effects import LEVEL, Clusters, Estimates, cluster_codes, estimate
from .outcomes import Outcomes
from .regression import Regression

_DEFAULT_TOPICS, _MOST_GROUPS = 5, 100
_CURVE_POINTS, _MOST_DOTS = 100, 300


def largest_topics(learned: FittedTopics) -> list[int]:
    sums = learned.doc_topic.sum(axis=0, dtype=np.float64)
    return sorted(np.argsort(-sums, kind="stable")[:_DEFAULT_TOPICS].tolist())


def plot_prevalence(
    learned: FittedTopics,
    by: str | Iterable[Any],
    outcomes: Outcomes,
    df: int,
    cluster: Clusters,
    level: float,
    ax: Any,
) -> Any:
    LEVEL.check("level", level)
    integer(1, 100).check("df", df)
    name, column = by if isinstance(by, str) else "by", column_for(learned.corpus, by, "by")
    require_complete(name, column)
    clusters = cluster_codes(learned.corpus, origin_of(learned.corpus).metadata, cluster)
    times = None if column.levels or column.values.dtype == bool else numbers_of(column)

    def means(design: Doubles, contrasts: Doubles | None) -> Estimates:
        regression = Regression.of(design, clusters, contrasts)
        if regression.rests_on_one_cluster.any():
            warn(
                f"some values of {name!r} have no interval, since each rests on a single cluster; "
                + ("merge those groups, or leave them out" if times is None else "lower df")
            )
        return estimate(learned, regression, outcomes, level)

    if times is None:
        groups, design = _groups(name, column)
        estimates = means(design, None)
        ax = ax or drawing.new_axes(len(groups) * (1 + len(outcomes) // 2))
        handles, axis = _draw_groups(ax, groups, estimates), ax.xaxis
    else:
        warn_if_outlying(name, times)
        grid, design, contrasts = _spline(name, times, df)
        estimates = means(design, contrasts)
        ax = ax or drawing.new_axes()
        place = _as_dates if _holds_dates(column) else np.asarray
        handles, axis = _draw_curves(ax, place(grid), estimates), ax.yaxis
        dot_times, dots = _binned_means(times, outcomes.shares(learned.doc_topic))
        for line, shares in zip(handles, dots.T, strict=True):
            ax.plot(place(dot_times), shares, ".", color=line.get_color(), alpha=0.4, markersize=3)
        _name_times(ax, by if isinstance(by, str) else "", column)
    drawing.name_points(axis, f"mean share in percent, with {100 * level:g}% intervals")
    drawing.add_legend(ax, handles, [drawing.caption(learned, n) for n in outcomes.names])
    return ax


def _groups(name: str, column: Column) -> tuple[list[Any], Doubles]:
    """Their names, and the design whose coefficients are their means."""
    groups = levels_of(name, column)
    if len(groups) > _MOST_GROUPS:
        raise InputError(
            f"the column {name!r} has {len(groups):,} groups, such as {groups[0]!r}, which is too "
            "many to plot; merge them, or convert the column to numbers or dates for a curve"
        )
    distinct, codes = column.distinct()
    return groups, np.eye(len(groups))[[groups.index(value) for value in distinct]][codes]


def _spline(name: str, times: Doubles, df: int) -> tuple[Doubles, Doubles, Doubles]:
    """Evenly spaced times, the design of a natural spline, and its rows for those times."""
    df = min(df, len(np.unique(times)) - 1)
    if not df:
        raise InputError(f"the column {name!r} is the same for every document, so it has no curve")
    formula = f"cr(time, df={df})" if df > 1 else "center(time)"
    design = Design.of(formula, Metadata({"time": Column(times)}))
    grid = np.linspace(times.min(), times.max(), _CURVE_POINTS)
    return grid, design.matrix, design.matrix_for(Metadata({"time": Column(grid)}))


def _binned_means(times: Doubles, shares: Doubles) -> tuple[Doubles, Doubles]:
    """The plain mean at each time, or in bins of equal width if there are many times."""
    bins: Longs = np.unique(times, return_inverse=True)[1]
    if bins.max() >= _MOST_DOTS:
        edges = np.linspace(times.min(), times.max(), _CURVE_POINTS + 1)[1:-1]
        bins = np.unique(np.digitize(times, edges), return_inverse=True)[1]
    sums = np.array([np.bincount(bins, values) for values in (times, *shares.T)])
    means = (sums / np.bincount(bins)).T
    return means[:, 0], means[:, 1:]


def _draw_curves(ax: Any, times: Array, estimates: Estimates) -> list[Any]:
    lines = []
    for value, low, high in _as_shares(estimates):
        lines += ax.plot(times, value)
        ax.fill_between(times, low, high, color=lines[-1].get_color(), alpha=0.2, linewidth=0)
    return lines


def _draw_groups(ax: Any, groups: list[Any], estimates: Estimates) -> list[Any]:
    dots, n_outcomes = [], estimates.value.shape[1]
    for outcome, (value, low, high) in enumerate(_as_shares(estimates)):
        places = np.arange(len(groups)) + 0.7 * ((outcome + 0.5) / n_outcomes - 0.5)
        dots += ax.plot(value, places, "o", markersize=4, clip_on=False)
        ax.hlines(places, low, high, color=dots[-1].get_color())
    drawing.name_rows(ax, list(map(drawing.shown, groups)))
    ax.set_xlim(left=0)
    return dots


def _as_shares(estimates: Estimates) -> Doubles:
    """For each outcome, its values, lows and highs. A linear model can stray beyond 0 and 1."""
    return np.array([estimates.value, estimates.low, estimates.high]).clip(0, 1).transpose(2, 0, 1)


def _name_times(ax: Any, name: str, column: Column) -> None:
    from matplotlib.dates import ConciseDateFormatter

    ax.set_xlabel(drawing.shown(name), parse_math=False)
    ax.set_ylim(bottom=0)
    ax.grid(axis="y", alpha=0.3)
    if _holds_dates(column):
        ax.xaxis.set_major_formatter(ConciseDateFormatter(ax.xaxis.get_major_locator()))
    elif column.values.dtype.kind in "iu":
        ax.xaxis.get_major_locator().set_params(integer=True)


def _holds_dates(column: Column) -> bool:
    return isinstance(column.values[0], np.datetime64 | datetime.date | str)


def _as_dates(years: Doubles) -> Array:
    whole = (np.floor(years) - 1970).astype(np.int64).astype("M8[Y]")
    start, stop = whole.astype("M8[s]"), (whole + np.timedelta64(1, "Y")).astype("M8[s]")
    return np.asarray(start + (stop - start) * (years % 1))
