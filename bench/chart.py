"""Draws quality against seconds, from the runs that bench.recommended and bench.lda have recorded.

python -m bench.chart RECORD docs/images/race.svg
"""

import argparse
import json
from itertools import groupby
from pathlib import Path
from statistics import median

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

PANELS = [
    ("word2vec", "Word vectors", "epochs", "questions-words", "analogy accuracy"),
    ("word2vec", "Word vectors", "epochs", "men", "word similarity (MEN)"),
    ("lda:100", "LDA, 100 topics", "sweeps", "log_likelihood", "log-likelihood per token"),
]
LINES = {
    "recommended": ("fastembed, recommended", "#000000"),
    "skipgram": ("fastembed, skip-gram", "#d55e00"),
    "gensim": ("gensim, skip-gram", "#0072b2"),
    "fasttext": ("fastText, skip-gram", "#009e73"),
    "fastembed": ("fastembed", "#d55e00"),
    "tomotopy": ("tomotopy", "#0072b2"),
    "MALLET": ("MALLET", "#009e73"),
}


def draw(axes, runs, title, passes, measure, label):
    for name, (shown, colour) in LINES.items():
        own = sorted((run for run in runs if run["name"] == name), key=lambda run: run[passes])
        points = {}
        for count, group in groupby(own, lambda run: run[passes]):
            pairs = [(run["seconds"], run[measure]) for run in group]
            points[count] = [median(values) for values in zip(*pairs, strict=True)]
            axes.annotate(count, points[count], (5, -9), textcoords="offset points", color=colour)
        if points:
            axes.plot(*zip(*points.values(), strict=True), "o-", color=colour, label=shown)
    axes.set(title=f"{title}, by {passes}", xscale="log", xlabel="seconds", ylabel=label)
    axes.xaxis.set_major_locator(LogLocator(subs=[1, 3]))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    axes.margins(0.1)
    axes.legend(frameon=False, ncols=2, loc="upper center", bbox_to_anchor=(0.5, -0.16))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("record", type=Path)
    parser.add_argument("picture")
    arguments = parser.parse_args()
    runs = [json.loads(line) for line in arguments.record.read_text("utf-8").splitlines()]
    mpl.rcParams.update({"svg.fonttype": "none", "font.size": 9})
    figure = Figure((12, 4), layout="constrained")
    for axes, (case, *panel) in zip(figure.subplots(1, len(PANELS)), PANELS, strict=True):
        draw(axes, [run for run in runs if run["case"] == case], *panel)
    figure.savefig(arguments.picture, metadata={"Date": None})


if __name__ == "__main__":
    main()
