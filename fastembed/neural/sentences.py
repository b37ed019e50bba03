"""Sentences as rows of an embedding, and batches of them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ..basics.arrays import Array, Longs, positions_of, slices
from ..corpus import Corpus, Key, Vocabulary
from ..corpus.corpus import encoded_of
from ..corpus.selection import select_words
from ..corpus.vocabulary import find_keys

_PADDED_TOKENS, _TRAINING_TOKENS = 2**13, 2**16  # in a batch


@dataclass(frozen=True, eq=False)
class Sentences:
    ids: Array
    offsets: Longs

    @classmethod
    def of(cls, corpus: Corpus, vocabulary: Vocabulary, stop_words: frozenset[Key]) -> "Sentences":
        """Unknown words get the id after the vocabulary's last."""
        ids = find_keys(vocabulary, corpus.vocabulary)
        ids[ids < 0] = len(vocabulary)
        stopped = find_keys(corpus.vocabulary, stop_words)
        ids[stopped[stopped >= 0]] = -1
        encoded = select_words(encoded_of(corpus), ids, vocabulary)
        return cls(encoded.tokens, encoded.offsets)

    @property
    def lengths(self) -> Longs:
        return np.diff(self.offsets)

    def padded(self, positions: Longs, device: torch.device) -> tuple[Tensor, Tensor]:
        """The chosen sentences' ids, with zeros after their ends, and their lengths."""
        lengths = self.offsets[positions + 1] - self.offsets[positions]
        ids = np.zeros((len(positions), lengths.max(initial=1)), np.int64)
        inside = np.arange(ids.shape[1]) < lengths[:, None]
        ids[inside] = self.ids[positions_of(self.offsets[positions], lengths)]
        return torch.from_numpy(ids).to(device), torch.from_numpy(lengths).to(device)


def shuffled_batches(
    examples: Longs, keys: Longs, size: int, pool: int, generator: np.random.Generator
) -> list[Longs]:
    """Within each random `pool` of batches, like keys go together, which saves padding."""
    order, batches = generator.permutation(examples), []
    for span in slices(len(order), pool * size):
        ranked = order[span][np.argsort(keys[order[span]], kind="stable")]
        batches += [ranked[part] for part in slices(len(ranked), size)]
    return [batches[number] for number in generator.permutation(len(batches))]


def bounded(batches: list[Longs], lengths: Longs) -> list[Longs]:
    """Cuts up a batch that one very long text would pad beyond memory."""
    return [
        part
        for batch in batches
        for part in (
            [batch]
            if len(batch) * lengths[batch].max() <= _TRAINING_TOKENS
            else sorted_batches(batch, lengths, _TRAINING_TOKENS)
        )
    ]


def sorted_batches(
    examples: Longs, lengths: Longs, tokens: int = _PADDED_TOKENS
) -> Iterator[Longs]:
    """The longest first, and no more at a time than pad to about so many `tokens`."""
    order, start = examples[np.argsort(-lengths[examples], kind="stable")], 0
    while start < len(order):
        size = max(1, tokens // (int(lengths[order[start]]) + 8))
        yield order[start : start + size]
        start += size
