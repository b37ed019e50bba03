"""Variational LDA's expectation step alone, for topics that the caller keeps in an array."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..._native.em import EmKernel, are_within
from ...basics.arrays import Array, Floats, Longs, padded_rows, padded_vector
from ...basics.errors import InputError
from ...basics.options import SWITCH, THREADS, integer, real
from ...basics.sparse import is_sparse, require_well_formed, transposed
from ...corpus.bags import Bags
from ...corpus.counts import without_empty_columns
from ...corpus.readers.bags import read_bags
from ...runtime.machine import current_isa
from ...runtime.threads import map_runs
from .expectation import owner_runs

_LEAST_WORD_WEIGHT = 1e-20  # less would make products denormal, which is slow
_MAX_VALUE = 1e15  # over the least background, it is still a float32


class TopicCounts(NamedTuple):
    """The expected counts of topics that `infer_topics` returns.

    Attributes:
        documents: How many tokens each document has of each topic, as an array of documents by
            topics. Adding alpha gives the parameters of each document's posterior.
        word_ids: The ids of the words that occur, in rising order. None without `count_words`.
        words: The counts of those words, as an array of words by topics. None without
            `count_words`.
    """

    documents: Floats
    word_ids: Longs | None
    words: Floats | None


def infer_topics(
    documents: Any,
    topic_word: Array,
    alpha: Any,
    *,
    iterations: int = 100,
    tolerance: float = 1e-3,
    start: Array | None = None,
    background: float = 1e-15,
    count_words: bool = False,
    threads: int | None = None,
) -> TopicCounts:
    """Infers documents' topics by variational Bayes, given an array of topics.

    This is the expectation step of `VariationalLDA` alone, for a training loop of your own. With a
    fitted model, use its `transform`.

    Args:
        documents: A sparse matrix of documents by words, or for each document a list of (word id,
            count) pairs.
        topic_word: An array of topics by words that holds p(word | topic), or exp E[log p]. It is
            read in place.
        alpha: The prior of each topic in a document, or one number for all.
        iterations: The most rounds to spend on a document.
        tolerance: A document is done after a round that changes its counts by less than this on
            average.
        start: The counts to start from, as an array of documents by topics. By default all are 1.
        background: A token's weight for belonging to no topic. Words that are far less likely than
            this in every topic drop out.
        count_words: Whether to count each word's topics too, as a step of training needs.
        threads: The most threads to use. By default, the CPUs that this process may use.

    Returns:
        A named tuple. Its `documents` has the expected counts, as an array of documents by topics.
        With `count_words`, `word_ids` lists the words that occur, and `words` has their counts by
        topic.

    >>> topics = np.array([[0.5, 0.5, 0], [0, 0, 1]])
    >>> infer_topics([[(0, 2), (2, 1)]], topics, alpha=0.1).documents.round().tolist()
    [[2.0, 1.0]]
    """
    _check_options(iterations, tolerance, background, count_words, threads)
    if (topic_word := np.asarray(topic_word)).ndim != 2 or not len(topic_word):
        raise InputError(f"topic_word must be topics by words, not of shape {topic_word.shape}")
    n_topics, n_words = topic_word.shape
    bags = _checked_bags(documents, n_words)
    word_ids, bags = _in_own_words(bags, n_words, distinct=count_words)
    word_weights = padded_rows(topic_word[:, word_ids].T)
    _require_range("topic_word", word_weights, 0)
    word_weights[word_weights < _LEAST_WORD_WEIGHT] = 0
    prior, counts = _prior_and_start(alpha, start, len(bags.offsets) - 1, n_topics)
    weights = np.zeros_like(counts)

    def kernel(rows: Bags, counts: Floats, weights: Floats, other_weights: Floats) -> EmKernel:
        return EmKernel(
            isa=current_isa(),
            offsets=rows.offsets,
            others=rows.words,
            amounts=np.ascontiguousarray(rows.amounts, np.float32),
            n_topics=n_topics,
            counts=counts,
            weights=weights,
            other_weights=other_weights,
            prior=prior,
            background=background,
        )

    infer = kernel(bags, counts, weights, word_weights).infer_topics
    runs = owner_runs(bags.offsets, n_topics)
    map_runs(lambda run: infer(run.start, run.stop, iterations, tolerance), runs, threads)
    if not count_words:
        return TopicCounts(counts[:, :n_topics], None, None)

    holders = Bags.of_matrix(transposed(bags.matrix(len(word_ids))))
    word_counts = np.zeros_like(word_weights)
    count = kernel(holders, word_counts, word_weights, weights).count_topics
    map_runs(lambda run: count(run.start, run.stop), owner_runs(holders.offsets, n_topics), threads)
    return TopicCounts(counts[:, :n_topics], word_ids, word_counts[:, :n_topics])


@lru_cache(typed=True)  # for one short document, checking takes longer than inferring
def _check_options(
    iterations: int, tolerance: float, background: float, count_words: bool, threads: int | None
) -> None:
    integer(0, 2**31 - 1).check("iterations", iterations)
    real(0).check("tolerance", tolerance)
    real(1e-20, 1).check("background", background)
    SWITCH.check("count_words", count_words)
    THREADS.check("threads", threads)


def _checked_bags(documents: Any, n_words: int) -> Bags:
    if not is_sparse(documents):
        bags = read_bags(documents, n_words)
    elif documents.shape[1:] != (n_words,):
        raise InputError(f"documents of the shape {documents.shape} need {n_words:,} columns")
    else:
        require_well_formed(documents)
        require_well_formed(matrix := documents.tocsr())
        bags = Bags.of_matrix(matrix)
    _require_range("the documents' counts", bags.amounts.astype(np.float32), 0)
    return bags


def _in_own_words(bags: Bags, n_words: int, *, distinct: bool) -> tuple[Array, Bags]:
    """The ids of the words that occur, and the bags with positions among those."""
    if not distinct and len(bags.offsets) <= 2:  # one document seldom lists a word twice
        return bags.words, Bags(
            bags.offsets, np.arange(len(bags.words), dtype=np.int32), bags.amounts
        )
    ids, matrix = without_empty_columns(bags.matrix(n_words))
    return ids, Bags.of_matrix(matrix)


def _prior_and_start(
    alpha: Any, start: Array | None, n_documents: int, n_topics: int
) -> tuple[Floats, Floats]:
    if np.shape(alpha) not in [(), (n_topics,)]:
        raise InputError(f"alpha must be one number, or one for each of {n_topics:,} topics")
    _require_range("alpha", alpha := np.full(n_topics, alpha, np.float32), 1e-20)
    shape = n_documents, n_topics
    start = np.ones(shape, np.float32) if start is None else np.asarray(start, np.float32)
    if start.shape != shape:
        raise InputError(f"start must have the shape {shape}, not {start.shape}")
    _require_range("start + alpha", start + alpha, 1e-20)
    return padded_vector(alpha), padded_rows(start)


def _require_range(name: str, values: Floats, least: float) -> None:
    if not are_within(values.ravel(), least, _MAX_VALUE):
        raise InputError(f"{name} must be numbers from {least:g} to {_MAX_VALUE:g}")
