"""Each item's probability of being another item of a basket."""

from dataclasses import dataclass
from functools import reduce
from operator import iadd
from typing import Any

import numpy as np

from ....basics.arrays import Floats, Longs, offsets_of, slices
from ....corpus.vocabulary import counts_of, find_keys
from ....vectors.matrices import weighted_sums
from ..fitted import FittedWords
from ..network import Network
from ..prediction import log_noise_of, subsampled_counts
from .batch import Batch
from .lift import Lift

BLOCK_FLOATS = 2**23

# The whole basket finds what only its items together point to, but it hides all except the main
# interest. A larger share gains a little on baskets of one interest, and loses more on the rest.
_WHOLE_BASKET_SHARE = 0.15


@dataclass(frozen=True, eq=False)
class Probabilities:
    """The mean of what each item predicts alone; for CBOW, mixed with what they do together."""

    network: Network
    log_prior: Floats
    """What must be added to a score to make it a log probability, up to a constant."""
    item_scale: Floats | float
    """Turns an item's input vector into a context that is as long as those of training."""
    lift: Lift | None

    @classmethod
    def of(cls, learned: FittedWords, options: dict[str, Any]) -> "Probabilities":
        network = learned.network
        kept = subsampled_counts(network, options)
        # Training met each item `kept` times, but the question is which baskets hold it.
        log_prior = log_noise_of(network, options) + np.log(_holders(learned) / kept)
        if network.biases is not None:
            log_prior += network.biases
        log_prior = (log_prior - log_prior.max()).clip(min=np.finfo(np.float32).min)
        item_scale = _item_scale(learned, options)
        lift = Lift.of(learned.companions) if learned.companions else None
        return cls(network, log_prior.astype(np.float32), item_scale, lift)

    def __call__(self, batch: Batch) -> Floats:
        """A row for each basket, which holds no item twice."""
        vectors = self.network.input_vectors
        inputs = vectors[batch.keys]
        chances = self._of_vectors(batch, inputs)
        if self.lift is None:
            return chances
        rows = find_keys(vectors.vocabulary, batch.keys)
        return self.lift.sharpen(chances, batch, inputs, rows)

    def _of_vectors(self, batch: Batch, inputs: Floats) -> Floats:
        shares = np.repeat(1 / batch.sizes, batch.sizes).astype(np.float32)
        if self.network.shape.combination == "each":
            return self._mixtures(inputs, batch.items, batch.offsets, shares)
        # Each whole basket is one more context, after those of its items.
        contexts = np.vstack([inputs * self.item_scale, self._wholes(batch, inputs, shares)])
        ends, numbers = batch.offsets[1:], np.arange(len(batch) + 1)
        members = np.insert(batch.items, ends, len(inputs) + numbers[:-1])
        shares = np.insert(shares * (1 - _WHOLE_BASKET_SHARE), ends, _WHOLE_BASKET_SHARE)
        return self._mixtures(contexts, members, batch.offsets + numbers, shares)

    def _wholes(self, batch: Batch, inputs: Floats, shares: Floats) -> Floats:
        """Each basket's items, combined as in training."""
        if self.network.shape.combination == "sum":
            return weighted_sums(inputs, batch.items, batch.offsets)
        if self.network.places is None:
            return weighted_sums(inputs, batch.items, batch.offsets, shares)
        return weighted_sums(inputs * self.item_scale, batch.items, batch.offsets, np.sqrt(shares))

    def _mixtures(self, contexts: Floats, members: Longs, offsets: Longs, shares: Floats) -> Floats:
        """Weighted sums of the contexts' predictions, each of which is computed only once."""

        def part(span: slice) -> Floats:
            odds, inside = (
                self._odds(contexts[span]),
                (span.start <= members) & (members < span.stop),
            )
            rows = members[inside] - span.start
            weights = shares[inside] / odds.sum(axis=1)[rows]
            return weighted_sums(odds, rows, offsets_of(inside)[offsets], weights)

        spans = slices(len(contexts), BLOCK_FLOATS // len(self.log_prior))
        return reduce(iadd, map(part, spans))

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


def _item_scale(learned: FittedWords, options: dict[str, Any]) -> Floats | float:
    """CBOW learned from means of n vectors, which are about 1/sqrt(n) as long as one of them."""
    if learned.network.places is not None:  # whose sums are divided by sqrt(n) already
        return np.asarray(learned.network.places.mean(axis=0))
    n_tokens = counts_of(learned.vocabulary).clip(min=1).sum()
    n_others = n_tokens / max(1, learned.frequencies.n_documents) - 1
    if window := options["window"]:
        n_others = min(n_others, 2 * window if options["fixed_window"] else window + 1)
    return float(max(1, n_others) ** -0.5)
