"""Compares numbers of topics on documents that the models have not seen."""

import time
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ..basics.errors import InputError, InputTypeError
from ..basics.options import real
from ..corpus import Source
from ..corpus.corpus import origin_of
from ..files.table import Table
from ..models.model import checked_rules, read_training
from .gibbs.lda import LDA
from .mixture_model import MixtureModel


def compare_topic_counts(
    X: Source,
    n_topics: Iterable[int],
    *,
    model: MixtureModel[Any] | None = None,
    held_out: float = 0.1,
) -> Table:
    """Fits a copy of `model` (by default `LDA()`) for each number of topics, and scores it.

    A random share of the documents is `held_out` for the perplexity. Coherence is counted on all of
    them: "npmi", or "u_mass" for counts, which have no word order.
    """
    real(0, 1, above=True).check("held_out", held_out)
    model = LDA() if model is None else model
    if not isinstance(model, MixtureModel) or not isinstance(n_topics, Iterable):
        raise InputTypeError("pass a list of topic counts, and a model that has a perplexity")
    if model.checkpoint:
        raise InputError("a checkpoint holds one run, and this makes several; set it to None")
    models = [replace(model, n_topics=count) for count in n_topics]
    if not models:
        raise InputError("n_topics names no number of topics to try")
    for candidate in models:
        checked_rules(candidate)
    corpus = read_training(model, X)
    n_held_out = max(1, round(held_out * len(corpus)))
    if n_held_out >= len(corpus):
        raise InputError(f"held_out={held_out} leaves none of {len(corpus)} documents to train on")
    is_held_out = np.random.default_rng(model.seed).permutation(len(corpus)) < n_held_out
    training, unseen = corpus[~is_held_out], corpus[is_held_out]
    measure = "u_mass" if origin_of(corpus).form == "counts" else "npmi"

    def judge(candidate: MixtureModel[Any]) -> tuple[Any, ...]:
        start = time.perf_counter()
        candidate.fit(training)
        seconds = time.perf_counter() - start
        scores = candidate.perplexity(unseen), candidate.coherence(corpus, measure=measure)
        return candidate.n_topics, *scores, candidate.diversity(), seconds

    rows = [judge(models.pop(0)) for _ in range(len(models))]  # so that only one is kept at a time
    names = "n_topics", "perplexity", measure, "diversity", "seconds"
    return Table(dict(zip(names, map(np.array, zip(*rows, strict=True)), strict=True)))
