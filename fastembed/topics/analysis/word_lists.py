"""The coherence of any lists of words, such as the topics of another tool."""

import reprlib
from collections.abc import Iterable

import numpy as np

from ...basics.errors import InputError, InputTypeError, warn
from ...basics.options import SWITCH, THREADS, is_word_list
from ...corpus import Corpus, Key, Source
from ...corpus.corpus import encoded_of
from ...corpus.vocabulary import find_keys
from ...files.table import Table
from ...runtime.machine import usable_cpus
from .coherence import are_absent, check_measure, checked_window, confirmations


def topic_coherence(
    topics: Iterable[Iterable[Key]],
    X: Source,
    *,
    measure: str = "npmi",
    window: int | None = None,
    like_gensim: bool = False,
    threads: int | None = None,
) -> Table:
    """Measures the coherence of any lists of words, such as the topics of another tool.

    For a model of this library, use its `coherence`. docs/methods/topic-scores.md defines the
    measures.

    Args:
        topics: For each topic, a list of two words or more, the most important first.
        X: The documents in which to count how often the words occur together.
        measure: `"npmi"`, `"uci"`, `"c_v"` or `"u_mass"`.
        window: The number of tokens in a window, in place of the measure's own.
        like_gensim: Whether to count windows as gensim 4.4 does, in order to get its figures.
        threads: The most threads to use. By default, the CPUs that this process may use.

    Returns:
        A `Table` with a row for each `topic`. Its `coherence` is the mean score of the topic's
        pairs of words (or for `"c_v"`, of its words), and `std` is the standard deviation of those
        scores.

    >>> table = topic_coherence([["tea", "cake"], ["tea", "nut"]], ["tea cake", "bolt nut"])
    >>> table["coherence"].round(1).tolist()
    [1.0, -0.9]
    """
    check_measure(measure, window)
    SWITCH.check("like_gensim", like_gensim)
    THREADS.check("threads", threads)
    lists = [_checked(words) for words in topics]
    corpus = X if isinstance(X, Corpus) else Corpus(X, threads=threads)
    if not corpus.n_tokens:
        raise InputError("coherence needs documents with tokens")
    window = checked_window(corpus, measure, window)
    _warn_if_absent(corpus, lists)

    lengths = np.array([len(words) for words in lists])
    means, deviations = np.zeros((2, len(lists)))
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        ids = np.array([find_keys(corpus.vocabulary, lists[topic]) for topic in alike])
        n_threads = int(threads or usable_cpus())
        scores = confirmations(encoded_of(corpus), ids, measure, window, n_threads, like_gensim)
        if measure == "c_v":  # absent words agree with each other, which would be the best score
            scores[are_absent(corpus, ids)] = -1
        for topic, row in zip(alike, scores, strict=True):  # alone, so no other list rounds it
            means[topic], deviations[topic] = row.mean(), row.std()
    return Table({"topic": np.arange(len(lists)), "coherence": means, "std": deviations})


def _checked(given: Iterable[Key]) -> list[Key]:
    words = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else given
    if not isinstance(words, list) or not is_word_list(words):
        raise InputTypeError(f"each topic must be a list of words, not {reprlib.repr(given)}")
    if len(words) < 2:
        raise InputError(f"each topic needs two words or more, not {words}")
    return words


def _warn_if_absent(corpus: Corpus, lists: list[list[Key]]) -> None:
    words = list(dict.fromkeys(word for words in lists for word in words))
    if len(absent := np.flatnonzero(are_absent(corpus, find_keys(corpus.vocabulary, words)))):
        warn(
            "words that do not occur in the reference documents get the lowest score: "
            f"{reprlib.repr([words[n] for n in absent])}; prepare these documents in the same "
            "way as those that the topics came from"
        )
