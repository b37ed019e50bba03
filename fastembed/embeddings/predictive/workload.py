"""How much work a token is, and which rows it uses: what a word2vec run is cut up and cached by."""

import math

import numpy as np

from ..._native.word2vec import RUN, SPAN
from ...basics.arrays import Doubles, Floats
from ...basics.errors import warn
from ...basics.sparse import spread
from ...corpus import Corpus
from ...training.documents import longest_document
from .settings import Settings, kernel_loss, negatives_of
from .weights import Weights

# Multiply-adds in one native call. About a tenth of a second: long beside copying the hot rows, and
# short beside a user's patience after Ctrl-C.
RANGE_COST = 2**30

_CACHED_BYTES, _UNCACHED_SLOWDOWN = 2**27, 4  # larger matrices wait for memory, not for arithmetic
_RANGES_PER_THREAD = 16
_ROUNDS_PER_DOUBLING = 160  # in a deterministic run; with fewer, its vectors are worse
_SHORTEST_ROUND = 1 / 64  # of RANGE_COST; merging would take most of a shorter one's time
_HOT_USES = 16  # in one range, from which a row is worth a thread's own copy
_MAX_HOT_FLOATS = 2**21
_SLOW_SOFTMAX_WORDS = 5_000
_MAX_BATCH_USES = 8  # of one input row, each times its rate factor
_MAX_SHARED_WORDS = 40  # the same, summed over the words of a typical context
_MAX_SHARING_WINDOWS = 20  # of one batch, that one token stands in
_MAX_TURN_FLOATS = 2**15  # so that a batch's contexts stay in the cache
_SHARING_TURNS = 16  # that draw the same negatives


def use_rates(weights: Weights, shares: Doubles) -> dict[str, Doubles]:
    """By matrix, how often a token uses each row. `shares` is that for the words themselves."""
    rates = {"inputs": shares, "outputs": shares}
    if weights.tree:
        by_branch = spread(shares, *weights.tree.paths, weights.tree.children.size)
        rates["outputs"] = by_branch.reshape(-1, 2).sum(axis=1)
    elif weights.shape.loss == "softmax":
        rates["outputs"] = np.full(len(shares), shares.sum())
    if weights.bags:
        rates["ngrams"] = spread(shares, *weights.bags, len(weights.matrices["ngrams"]))
    if weights.shape.n_weighted:
        rates["places"] = np.full(weights.shape.n_weighted, shares.sum())
    return rates


def turn_size(
    corpus: Corpus, weights: Weights, settings: Settings, shares: Doubles, factors: Floats | None
) -> int:
    """The tokens in a row that join one batch. `factors` are those of the inputs' rates.

    Where a batch's steps land together, too many for one word would overshoot.
    """
    shape = weights.shape
    n_turns = SPAN // RUN if kernel_loss(shape, settings) == "in_batch" else 1
    lands_together = shape.combination == "weighted" or n_turns > 1
    if not lands_together or not shares.any():  # a worker's documents may have no known word
        return RUN
    steps = n_turns * (shares if factors is None else shares * factors)
    context = min(2 * settings.window, longest_document(corpus))
    most = min(
        RUN,
        _MAX_BATCH_USES / steps.max(),
        _MAX_SHARED_WORDS / (context * np.average(steps, weights=shares)),
        _MAX_SHARING_WINDOWS / shares.sum() if context > _MAX_SHARING_WINDOWS else RUN,
        _MAX_TURN_FLOATS / shape.vector_size,
    )
    return 1 << (max(1, int(most)).bit_length() - 1)


def share_out(
    corpus: Corpus,
    weights: Weights,
    settings: Settings,
    rates: dict[str, Doubles],
    threads: int,
    n_tags: float = 1,
) -> tuple[int, int]:
    """The threads to use, and the tokens in one native call."""
    most = RANGE_COST / _token_cost(corpus, weights, settings, rates, n_tags)
    unit = SPAN if kernel_loss(weights.shape, settings) == "in_batch" else 1
    if settings.deterministic:
        n_tokens = corpus.n_tokens * len(settings.epochs)
        while threads > 1 and _round_share(n_tokens, threads) < max(unit, most * _SHORTEST_ROUND):
            threads -= 1
        if threads > 1:
            most = min(most, _round_share(n_tokens, threads))
    # Few rows are hot in a short range, and many threads are where hot rows matter most.
    per_thread = np.clip(32 // threads, 4, _RANGES_PER_THREAD)
    size = int(min(most, corpus.n_tokens // (threads * per_thread)))
    return threads, max(1, size // unit) * unit


def _round_share(n_tokens: int, threads: int) -> float:
    """The most tokens for a replica in one round. More replicas must be merged more often."""
    return n_tokens / (_ROUNDS_PER_DOUBLING * math.log2(threads) * threads)


def _token_cost(
    corpus: Corpus,
    weights: Weights,
    settings: Settings,
    rates: dict[str, Doubles],
    n_tags: float,
) -> float:
    """In multiply-adds. `n_tags` are those of a token's document."""
    shape, kept = weights.shape, rates["inputs"].sum()
    reach = settings.window * (2 if settings.fixed_window else 1) + 1
    context = min(reach, longest_document(corpus)) + 30 * settings.document_sample
    context += n_tags - 1
    targets = rates["outputs"].sum() + kept * negatives_of(shape, settings)
    if shape.combination == "each":
        rows = context * targets
    else:
        rows = 2 * (kept * context + shape.n_places * targets)
    rows += 4 * np.sum(rates.get("ngrams", 0))
    # A score has a fixed cost too, and so has a token that is dropped.
    cost = rows * (weights.matrices["inputs"].shape[1] + 32) + 32
    if weights.matrices["outputs"].nbytes > _CACHED_BYTES:
        cost *= _UNCACHED_SLOWDOWN
    return float(cost)


def count_hot_rows(weights: Weights, rates: dict[str, Doubles], size: int) -> dict[str, int]:
    return {
        name: min(
            int(np.count_nonzero(rate * size >= _HOT_USES)),
            _MAX_HOT_FLOATS // weights.matrices[name].shape[1],
        )
        for name, rate in rates.items()
    }


def replica_bytes(
    weights: Weights, settings: Settings, rates: dict[str, Doubles], size: int
) -> int:
    """About how much one thread copies in a round."""
    n_rows = {name: np.minimum(1, rate * size).sum() for name, rate in rates.items()}
    if kernel_loss(weights.shape, settings) == "negative":
        n_rows["outputs"] += size * settings.negative / _SHARING_TURNS
    matrices = weights.matrices
    return sum(
        int(min(n, len(matrices[name]))) * matrices[name][0].nbytes for name, n in n_rows.items()
    )


def warn_if_slow(weights: Weights, settings: Settings) -> None:
    n_words = len(weights.vocabulary)
    if weights.shape.loss == "softmax" and n_words > _SLOW_SOFTMAX_WORDS:
        warn(
            f"loss='softmax' scores all {n_words:,} words for every prediction, which is slow: "
            f"about {n_words // (settings.negative + 1):,} times the work of loss='negative'; "
            "use that, loss='hierarchical' or max_vocab_size"
        )
