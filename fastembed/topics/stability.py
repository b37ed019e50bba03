"""Fits a model with several seeds, to see which of its topics come back."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

import numpy as np

from ..basics.errors import InputError, InputTypeError
from ..basics.options import integer
from ..corpus import Source
from ..files.table import Table
from ..models.model import checked_rules, fitted_of, read_training, set_fitted
from .analysis.matching import profiles, stabilities
from .mixture_model import MixtureModel

RUNS = integer(2)

_KEEP_EVERY_WORD: dict[str, Any] = {
    "tokenizer": None,
    "stop_words": None,
    "min_count": 1,
    "min_df": 1,
    "max_df": 1.0,
}

_Model = TypeVar("_Model", bound=MixtureModel[Any])


@dataclass(frozen=True, eq=False, repr=False)
class TopicStability(Generic[_Model]):
    """What `topic_stability` returns.

    Attributes:
        table: A `Table` with the columns `topic` and `stability`, for the topics of `model`.
        model: The fitted run that is most like the others.
    """

    table: Table
    model: _Model

    def __repr__(self) -> str:
        return f"The most typical run is {self.model!r}.\n{self.table!r}"


def topic_stability(
    model: _Model, X: Source, runs: int = 5, **fit_arguments: Any
) -> TopicStability[_Model]:
    """Fits a topic model with several seeds, and measures how reliably each topic comes back.

    A topic's stability is its mean similarity to the matching topic of each other run, from 0 to 1.
    docs/how-to/topics.md says how to read it. All the runs stay in memory until one is chosen.

    Args:
        model: Any topic model but `LSI`. Copies of it are fitted with its seed and the following
            ones, and the model itself is not changed.
        X: The documents, which are read once.
        runs: How many copies to fit.
        **fit_arguments: Passed on to `fit`, as in `times="year"`.

    Returns:
        A result whose `model` is the most typical run, and whose `table` has the columns `topic`
        and `stability` for that run.

    >>> from fastembed import LDA
    >>> result = topic_stability(LDA(n_topics=2), ["tea cake tea", "bolt nut bolt"] * 10, runs=3)
    >>> result.table["stability"].round(1).tolist(), result.model.n_topics
    ([1.0, 1.0], 2)
    """
    if not isinstance(model, MixtureModel):
        raise InputTypeError(
            "topic_stability takes a probabilistic topic model, such as LDA(n_topics=30), and "
            f"then the documents; its first argument is of type {type(model).__name__}"
        )
    RUNS.check("runs", runs)
    require_no_checkpoint(model)
    require_fit_keywords(model, fit_arguments, topic_stability)
    checked_rules(model)
    copies = with_seeds(model, runs)
    corpus = read_training(model, X)
    arguments = {  # an iterator would serve only the first run
        name: list(value) if isinstance(value, Iterator) else value
        for name, value in fit_arguments.items()
    }
    for copy in copies:
        copy.fit(corpus, **arguments)

    scores = stabilities([profiles(fitted_of(copy).learned.topics) for copy in copies])
    typical = int(scores.mean(axis=1).argmax())
    chosen, stability = copies[typical], scores[typical]
    fitted = fitted_of(chosen)
    set_fitted(chosen, replace(fitted, learned=replace(fitted.learned, stability=stability)))
    table = Table({"topic": np.arange(len(stability)), "stability": stability})
    return TopicStability(table, chosen)


def stability_on_own_documents(model: _Model, runs: int) -> TopicStability[_Model]:
    """`topic_stability` for a fitted model, on the documents that it holds."""
    earlier = fitted_of(model)
    learned = earlier.learned
    if learned.word_totals is not None or not len(learned.corpus):
        raise InputError(
            "the model does not hold all its training documents, since they stayed on a cluster "
            "or came as a stream; fit it on all of them at once, and on a cluster with --gather"
        )
    # The words are chosen already. Filters might now choose others, or need a file that is gone.
    unfiltered = replace(model, **_KEEP_EVERY_WORD)
    result = topic_stability(unfiltered, learned.corpus, runs, **learned.fit_arguments)

    # New text is still to be read and filtered as before.
    fitted = fitted_of(result.model)
    options = fitted.options | {name: earlier.options[name] for name in _KEEP_EVERY_WORD}
    kept = replace(fitted.learned, common_words=learned.common_words, n_columns=learned.n_columns)
    set_fitted(result.model, replace(fitted, learned=kept, rules=earlier.rules, options=options))
    result.model.set_params(**{name: getattr(model, name) for name in _KEEP_EVERY_WORD})
    return result


def with_seeds(model: _Model, runs: int) -> list[_Model]:
    """Unfitted copies, with the model's seed and those that follow it."""
    return [replace(model, seed=(int(model.seed) + run) % 2**64) for run in range(runs)]


def require_no_checkpoint(model: MixtureModel[Any]) -> None:
    if model.checkpoint:
        raise InputError(
            "this call fits several models, but a checkpoint holds only one; set checkpoint=None"
        )


def require_fit_keywords(
    model: MixtureModel[Any], names: Iterable[str], caller: Callable[..., Any]
) -> None:
    """A misspelt keyword of the caller's own lands among those for `fit`."""
    own, passed = (list(inspect.signature(f).parameters) for f in (caller, model.fit))
    passed = [keyword for keyword in passed[1:] if keyword != "y"]
    for name in set(names).difference(passed):
        known = ", ".join([*own[2:-1], *passed])
        raise InputTypeError(f"{caller.__name__} has no argument {name!r}; it takes {known}")
