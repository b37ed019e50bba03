"""How much work a token is, and which rows it uses: what a word2vec run is cut up and cached by."""

import numpy as np

from ...basics.arrays import Doubles
from ...basics.errors import warn
from ...basics.sparse import spread
from ...corpus import Corpus
from ...training.documents import longest_document
from .settings import Settings
from .weights import Weights

# Multiply-adds in one native call. About a tenth of a second: long beside copying the hot rows, and
# short beside a user's patience after Ctrl-C.
RANGE_COST = 2**30

_CACHED_BYTES, _UNCACHED_SLOWDOWN = 2**27, 4  # larger matrices wait for memory, not for arithmetic
_RANGES_PER_THREAD = 16
_HOT_USES = 16  # in one range, from which a row is worth a thread's own copy
_MAX_HOT_FLOATS = 2**21
_SLOW_SOFTMAX_WORDS = 5_000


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
    return rates


def range_size(
    corpus: Corpus, weights: Weights, settings: Settings, rates: dict[str, Doubles], threads: int
) -> int:
    """The tokens in one native call."""
    shape, kept = weights.shape, rates["inputs"].sum()
    reach = settings.window * (2 if settings.fixed_window else 1) + 1
    context = min(reach, longest_document(corpus)) + 30 * settings.document_sample
    targets = rates["outputs"].sum() + kept * settings.negative * (shape.loss == "negative")
    if shape.combination == "each":
        rows = context * targets
    else:
        rows = 2 * (kept * context + shape.n_places * targets)
    rows += 4 * np.sum(rates.get("ngrams", 0))
    # A score has a fixed cost too, and so has a token that is dropped.
    cost = rows * (weights.matrices["inputs"].shape[1] + 32) + 32
    if weights.matrices["outputs"].nbytes > _CACHED_BYTES:
        cost *= _UNCACHED_SLOWDOWN
    # Few rows are hot in a short range, and many threads are where hot rows matter most.
    per_thread = (
        _RANGES_PER_THREAD
        if settings.deterministic
        else np.clip(32 // threads, 4, _RANGES_PER_THREAD)
    )
    return max(1, min(int(RANGE_COST / cost), corpus.n_tokens // (threads * int(per_thread))))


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
    n_rows["outputs"] += size * settings.negative / 16  # draws are shared by that many turns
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
