"""Hides an item of each basket, and seeks it among the recommendations for the others."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ....basics.arrays import Array, Longs
from ....basics.columns import one_each
from ....basics.errors import InputError, warn
from ....corpus import Key
from ....corpus.baskets import with_tokens, without_repeats
from ....corpus.counts import document_frequencies
from ....corpus.encoding import Encoded
from ....corpus.vocabulary import find_keys
from ....vectors.keys import type_advice, warn_of_other_type
from ..fitted import FittedWords
from .ranker import Ranker


@dataclass(frozen=True)
class BasketScore:
    """How well a model recommended the hidden items, as `Word2Vec.evaluate_baskets` found.

    Attributes:
        hit_rate: The share of the `total` whose hidden item was recommended.
        ndcg: The mean over the `total` of 1 / log2(1 + the hidden item's rank), with 0 for a miss.
        answered: The number of baskets that could be hits: the hidden item is known and in
            `among`, and another item is known. The rest of the `total` count as misses.
        total: The number of baskets that have an item besides the hidden one.
        too_short: The number of other baskets, which are left out.
    """

    hit_rate: float
    ndcg: float
    answered: int
    total: int
    too_short: int

    @property
    def coverage(self) -> float:
        """The share of the `total` that was `answered`."""
        return self.answered / self.total


def score_baskets(
    ranker: Ranker,
    baskets: Encoded,
    hidden: Iterable[Key] | None,
    *,
    method: str,
    topn: int,
    barred: Array,
    seed: int,
) -> BasketScore:
    sizes = np.diff(baskets.offsets)
    if hidden is None:
        sought = _random_items(without_repeats(baskets), seed)
    else:
        sought = one_each("hidden", hidden, len(sizes), "baskets")
        warn_of_other_type(ranker.vocabulary, sought[:100])
    hidden_tokens = np.repeat(find_keys(baskets.vocabulary, sought), sizes)
    rests = with_tokens(baskets, baskets.tokens != hidden_tokens)
    if not (total := int(np.count_nonzero(np.diff(rests.offsets)))):
        raise InputError(
            f"none of the {len(sizes):,} baskets has two different items, one to hide and one to "
            "find it by; pass a list of items for each basket, or Corpus.from_baskets(table, ...)"
        )

    wanted, usable = find_keys(ranker.vocabulary, sought), ranker.usable(rests)
    can_answer = (wanted >= 0) & ~barred[wanted] & (np.diff(usable.offsets) > 0)
    if not can_answer.any() and not type_advice(ranker.vocabulary, sought[:100]):
        warn(
            f"no basket can be a hit: the model must know its hidden item, such as {sought[0]!r}, "
            f"and another; the model's items are such as {ranker.vocabulary[:3]}"
        )
    usable = with_tokens(usable, np.repeat(can_answer, np.diff(usable.offsets)))
    n_hits, gain = 0, 0.0
    for positions, rows, _ in ranker.for_many(usable, method, topn, barred):
        ranks = np.nonzero(rows == wanted[positions, None])[1] + 1
        n_hits, gain = n_hits + len(ranks), gain + float(np.sum(1 / np.log2(1 + ranks)))
    return BasketScore(
        n_hits / total, gain / total, int(can_answer.sum()), total, len(sizes) - total
    )


def _random_items(baskets: Encoded, seed: int) -> list[Key | None]:
    """One of each basket. It depends neither on the model nor on the order within a basket."""
    keys, sizes = list(baskets.vocabulary), np.diff(baskets.offsets)
    key_ranks: Longs = np.argsort(sorted(range(len(keys)), key=keys.__getitem__))
    owners = np.repeat(np.arange(len(sizes)), sizes)
    in_order = baskets.tokens[np.lexsort((key_ranks[baskets.tokens], owners))]
    draws = (np.random.default_rng(seed).random(len(sizes)) * sizes).astype(np.int64)
    chosen = np.full(len(sizes), -1)
    chosen[sizes > 0] = in_order[(baskets.offsets[:-1] + draws)[sizes > 0]]
    return [keys[token] if token >= 0 else None for token in chosen.tolist()]


def warn_if_trained_on(baskets: Encoded, learned: FittedWords) -> None:
    """Other baskets would hardly hold every item exactly as often."""
    if len(baskets.offsets) - 1 != learned.frequencies.n_documents:
        return
    places = find_keys(baskets.vocabulary, learned.vocabulary)
    holders = document_frequencies(baskets)
    if (places >= 0).all() and np.array_equal(holders[places], learned.frequencies.by_row):
        warn(
            "these are the baskets that the model was trained on, so the score is too good; fit "
            "on some of them, such as baskets[:-1000], and evaluate on the others"
        )
