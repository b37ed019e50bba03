"""Compares numbers of topics on documents that the models have not seen."""

import time
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ..basics.errors import InputError, InputTypeError
from ..basics.options import options_of, real
from ..corpus import Corpus, Source
from ..files.plots import plot_scores
from ..files.table import Table
from ..models.model import checked_rules, fitted_of, read_training
from .analysis.matching import profiles, stabilities
from .analysis.topic_table import default_measure
from .formula import column_for, data_for, with_columns
from .gibbs.lda import LDA
from .mixture_model import MixtureModel
from .stability import RUNS, require_fit_keywords, require_no_checkpoint, with_seeds

_TITLES = {
    "perplexity": "held-out perplexity (lower is better)",
    "npmi": "coherence, NPMI (higher is better)",
    "u_mass": "coherence, UMass (higher is better)",
    "diversity": "diversity (higher is better)",
    "stability": "mean stability (higher is better)",
}


class TopicCountTable(Table):
    """The `Table` that `compare_topic_counts` returns, with a row for each number of topics."""

    def plot(self, axes: Any = None) -> list[Any]:
        """Draws each score against the number of topics, and returns the list of axes.

        Args:
            axes: The matplotlib axes to draw on, one for each score. By default, new ones are made.
        """
        scores = {title: self[name] for name, title in _TITLES.items() if name in self.columns}
        return plot_scores(self["n_topics"], "number of topics", scores, axes)


def compare_topic_counts(
    X: Source,
    n_topics: Iterable[int],
    *,
    model: MixtureModel[Any] | None = None,
    held_out: float = 0.1,
    stability_runs: int | None = None,
    **fit_arguments: Any,
) -> TopicCountTable:
    """Fits a topic model with each of several numbers of topics, and scores each fit.

    Args:
        X: The documents.
        n_topics: The numbers of topics to try, such as `[10, 20, 40]`.
        model: The model whose other options are used, by default `LDA()`. It is not changed. It can
            be any topic model but `LSI` and `LabeledLDA`.
        held_out: The share of the documents that are set aside at random, to measure perplexity.
        stability_runs: If given, each number is fitted with this many seeds, and the column
            `stability` has the mean stability of their topics. The other columns describe the first
            run.
        **fit_arguments: Passed on to `fit`, as in `times="year"`.

    Returns:
        A `Table` with the columns `n_topics`, `perplexity`, `npmi`, `diversity` and `seconds`,
        whose `plot()` draws the scores. `npmi` is the coherence in all the documents; for a matrix
        of counts, `u_mass` takes its place.

    >>> table = compare_topic_counts(["tea cake tea", "bolt nut bolt"] * 10, [1, 2])
    >>> int(table["n_topics"][table["perplexity"].argmin()])
    2
    """
    real(0, 1, above=True).check("held_out", held_out)
    RUNS.or_none().check("stability_runs", stability_runs)
    model = LDA() if model is None else model
    if not isinstance(n_topics, Iterable):
        raise InputTypeError(f"n_topics must be a list, such as [10, 20, 40], not {n_topics!r}")
    if not isinstance(model, MixtureModel):
        raise InputTypeError(
            "model must be a topic model that has a perplexity, such as LDA(), but is of type "
            f"{type(model).__name__}"
        )
    if "n_topics" not in {option.name for option in options_of(model)}:
        raise InputError(f"{type(model).__name__} has no option n_topics to compare")
    require_no_checkpoint(model)
    require_fit_keywords(model, fit_arguments, compare_topic_counts)
    models = [replace(model, n_topics=count) for count in n_topics]
    if not models:
        raise InputError("n_topics is empty; list the numbers of topics to try")
    for candidate in models:
        checked_rules(candidate)
    corpus, fit_arguments = _with_arguments_as_columns(read_training(model, X), fit_arguments)
    n_held_out = max(1, round(held_out * len(corpus)))
    if n_held_out >= len(corpus):
        raise InputError(f"held_out={held_out} leaves none of {len(corpus)} documents to train on")
    is_held_out = np.random.default_rng(model.seed).permutation(len(corpus)) < n_held_out
    training, unseen = corpus[~is_held_out], corpus[is_held_out]
    measure = default_measure(corpus)

    def judge(candidate: MixtureModel[Any]) -> dict[str, Any]:
        start = time.perf_counter()
        candidate.fit(training, **fit_arguments)
        seconds = time.perf_counter() - start
        row = {
            "n_topics": candidate.n_topics,
            "perplexity": candidate.perplexity(unseen),
            measure: candidate.coherence(corpus, measure=measure),
            "diversity": candidate.diversity(),
            "seconds": seconds,
        }
        if stability_runs:
            row["stability"] = _mean_stability(candidate, training, stability_runs)
        return row

    rows = [judge(models.pop(0)) for _ in range(len(models))]  # so that only one is kept at a time
    return TopicCountTable({name: np.array([row[name] for row in rows]) for name in rows[0]})


def _with_arguments_as_columns(
    corpus: Corpus, arguments: dict[str, Any]
) -> tuple[Corpus, dict[str, Any]]:
    """So that their values follow the documents into training or testing."""
    columns, named = dict(data_for(corpus, arguments.get("data")).columns), {}
    for name in arguments.keys() & {"times"}:
        named[name] = arguments[name] if isinstance(arguments[name], str) else name
        columns[named[name]] = column_for(corpus, arguments[name], name)
    return with_columns(corpus, columns), named


def _mean_stability(first: MixtureModel[Any], corpus: Corpus, runs: int) -> float:
    """Over the topics with words of all runs, of which the first is fitted already."""
    learned, others = fitted_of(first).learned, with_seeds(first, runs)[1:]
    found, have_words = [profiles(learned.topics)], [learned.topics.have_words]
    while others:
        topics = fitted_of(others.pop().fit(corpus, **learned.fit_arguments)).learned.topics
        found.append(profiles(topics))
        have_words.append(topics.have_words)
    return float(stabilities(found)[np.array(have_words)].mean())
