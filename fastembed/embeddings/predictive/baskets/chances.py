"""Each item's probability of being another item of a basket."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ....basics.arrays import Floats, Longs, offsets_of, slices
from ....corpus.sampling import keep_probabilities
from ....corpus.vocabulary import counts_of
from ....vectors.matrices import weighted_sums
from ..fitted import FittedWords
from ..network import Network
from ..prediction import log_noise_of
from .batch import Batch

BLOCK_FLOATS = 2**23

# The whole basket finds what only its items together point to, but hides all except its main
# interest. Of the shares tried in bench/recommend.py, this one loses least on either count.
_WHOLE_BASKET_SHARE = 0.15


@dataclass(frozen=True, eq=False)
class Chances:
    """The mean of what each item predicts alone; for CBOW, mixed with what they do together."""

    network: Network
    log_prior: Floats
    """What must be added to a score to make it a log probability, up to a constant."""
    item_scale: Floats | float
    """Turns an item's input vector into a context that is as long as those of training."""

    @classmethod
    def of(cls, learned: FittedWords, options: dict[str, Any]) -> "Chances":
        network = learned.network
        counts = counts_of(learned.vocabulary).clip(min=1)
        kept = counts * keep_probabilities(counts, options["sample"], options["sample_rule"])
        # Training met each item `kept` times, but the question is which baskets hold it.
        log_prior = log_noise_of(network, options) + np.log(_holders(learned) / kept)
        if network.biases is not None:
            log_prior += network.biases
        log_prior = (log_prior - log_prior.max()).clip(min=np.finfo(np.float32).min)
        return cls(
            network, log_prior.astype(np.float32), _item_scale(learned, options, counts.sum())
        )

    def __call__(self, batch: Batch) -> Floats:
        """A row for each basket, which holds no item twice."""
        network, sizes = self.network, batch.sizes
        inputs = network.input_vectors[batch.keys]
        shares = np.repeat(1 / sizes, sizes).astype(np.float32)
        if network.shape.combination == "each":
            return self._sum_over_items(batch, inputs, shares)
        chances = self._sum_over_items(
            batch, inputs * self.item_scale, shares * (1 - _WHOLE_BASKET_SHARE)
        )
        if network.places is None:
            contexts = weighted_sums(inputs, batch.items, batch.offsets, shares)
        else:
            contexts = weighted_sums(inputs, batch.items, batch.offsets, np.sqrt(shares))
            contexts *= self.item_scale
        odds = self._odds(contexts)
        odds *= _WHOLE_BASKET_SHARE / odds.sum(axis=1, keepdims=True)
        chances += odds
        return chances

    def _sum_over_items(self, batch: Batch, contexts: Floats, weights: Floats) -> Floats:
        """An item's probabilities are computed once, however many baskets hold it."""
        total: Floats | None = None
        for span in slices(len(contexts), BLOCK_FLOATS // len(self.log_prior)):
            odds = self._odds(contexts[span])
            inside = (span.start <= batch.items) & (batch.items < span.stop)
            rows, offsets = batch.items[inside] - span.start, offsets_of(inside)[batch.offsets]
            part = weighted_sums(odds, rows, offsets, weights[inside] / odds.sum(axis=1)[rows])
            total = part if total is None else np.add(total, part, out=total)
        assert total is not None
        return total

    def _odds(self, contexts: Floats) -> Floats:
        """For each context, numbers in proportion to the items' probabilities."""
        if self.network.tree:
            scores = np.array([self.network.scores(context) for context in contexts], np.float32)
        else:
            scores = contexts @ self.network.outputs.T
        scores += self.log_prior
        scores -= scores.max(axis=1, keepdims=True)
        return np.exp(scores, out=scores)


def _holders(learned: FittedWords) -> Longs:
    """How many baskets held each item. For a model from fastText's file, only counts are known."""
    counts, holders = counts_of(learned.vocabulary), learned.frequencies.by_row
    return (holders if holders[counts > 0].all() else counts).clip(min=1)


def _item_scale(learned: FittedWords, options: dict[str, Any], n_tokens: int) -> Floats | float:
    """CBOW learned from means of n vectors, which are about 1/sqrt(n) as long as one of them."""
    if learned.network.places is not None:  # whose sums are divided by sqrt(n) already
        return np.asarray(learned.network.places.mean(axis=0))
    n_others = n_tokens / max(1, learned.frequencies.n_documents) - 1
    if window := options["window"]:
        n_others = min(n_others, 2 * window if options["fixed_window"] else window + 1)
    return float(max(1, n_others) ** -0.5)
