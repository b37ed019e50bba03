"""Draws quality against seconds."""

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from .results import ANALOGIES

OURS, FIRST_PEER, SECOND_PEER = "#d55e00", "#0072b2", "#009e73"
WORD_LINES = {
    "recommended": ("fastembed, recommended", "#000000"),
    "fastembed": ("fastembed, skip-gram", OURS),
    "gensim": ("gensim, skip-gram", FIRST_PEER),
    "fasttext": ("fastText, skip-gram", SECOND_PEER),
}
TOPIC_LINES = {
    "fastembed": ("fastembed, after a warm-up", OURS),
    "tomotopy": ("tomotopy", FIRST_PEER),
    "mallet": ("MALLET", SECOND_PEER),
}


def draw(axes, runs, lines, title, passes, measure, label):
    for name, (shown, colour) in lines.items():
        groups = sorted(runs.where(name=name).by(passes).items())
        points = {count: (group["seconds"], group[measure]) for count, group in groups}
        for count, point in points.items():
            axes.annotate(count, point, (1, 5), textcoords="offset points", ha="right", c=colour)
        axes.plot(*zip(*points.values(), strict=True), "o-", color=colour, label=shown)
    axes.set(title=f"{title}, by {passes}", xscale="log", xlabel="seconds", ylabel=label)
    axes.xaxis.set_major_locator(LogLocator(subs=[1, 3]))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    axes.margins(0.1)
    axes.legend(frameon=False, ncols=2, loc="upper center", bbox_to_anchor=(0.5, -0.16))


def draw_chart(results, path):
    words = results.runs("words").where(architecture="skipgram", vector_size=100)
    topics = results.runs("lda").where(topics=100)
    of_words = words, WORD_LINES, "Word vectors", "epochs"
    of_topics = topics, TOPIC_LINES, "LDA, 100 topics", "sweeps"
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "race", "font.size": 9}):
        figure = Figure((12, 4), layout="constrained")
        first, second, third = figure.subplots(1, 3)
        draw(first, *of_words, ANALOGIES, "analogy accuracy")
        draw(second, *of_words, "men", "word similarity (MEN)")
        draw(third, *of_topics, "log_likelihood", "log-likelihood per token")
        figure.savefig(path, metadata={"Date": None})
