"""Pictures, drawn with matplotlib where it is installed."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..basics.arrays import Floats
from ..basics.errors import require_extra


def plot_map(labels: Sequence[str], units: Floats, ax: Any) -> Any:
    """The points on their first two principal components."""
    ax = ax or _new_axes()
    left, spreads, _ = np.linalg.svd(units - units.mean(axis=0), full_matrices=False)
    points = np.zeros((len(units), 2))
    points[:, : len(spreads)] = (left * spreads)[:, :2]
    ax.scatter(*points.T, s=14)
    for label, point in zip(labels, points, strict=True):
        # Without parse_math, a word between dollar signs would be set as a formula.
        ax.annotate(label, point, xytext=(4, 3), textcoords="offset points", parse_math=False)
    ax.set(xticks=[], yticks=[])
    ax.set_aspect("equal", adjustable="datalim")
    ax.margins(0.12)
    return ax


def plot_losses(losses: Sequence[float], ax: Any) -> Any:
    ax = ax or _new_axes()
    ax.plot(range(1, len(losses) + 1), losses, marker="o" if len(losses) <= 40 else "")
    ax.set(xlabel="pass over the corpus", ylabel="loss")
    ax.xaxis.get_major_locator().set_params(integer=True)
    return ax


def _new_axes() -> Any:
    require_extra("plot", "matplotlib")
    from matplotlib import pyplot

    return pyplot.subplots(layout="constrained")[1]
