"""The baskets that a model is asked about."""

from dataclasses import dataclass

import numpy as np

from ....basics.arrays import Longs
from ....corpus import Key
from ....corpus.encoding import Encoded
from ....corpus.vocabulary import keys_at


@dataclass(frozen=True, eq=False)
class Batch:
    """Basket i has the keys at `items[offsets[i]:offsets[i + 1]]`, and each has a vector."""

    keys: list[Key]
    items: Longs
    offsets: Longs

    @classmethod
    def of_one(cls, keys: list[Key]) -> "Batch":
        return cls(keys, np.arange(len(keys)), np.array([0, len(keys)]))

    @classmethod
    def of_run(cls, encoded: Encoded, run: slice) -> "Batch":
        """Consecutive baskets, with only the keys that they use."""
        offsets = encoded.offsets[run.start : run.stop + 1]
        used, items = np.unique(encoded.tokens[offsets[0] : offsets[-1]], return_inverse=True)
        return cls(keys_at(encoded.vocabulary, used), items, offsets - offsets[0])

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def sizes(self) -> Longs:
        return self.offsets[1:] - self.offsets[:-1]

    def baskets(self) -> list[list[Key]]:
        parts = np.split(self.items, self.offsets[1:-1])
        return [[self.keys[item] for item in part.tolist()] for part in parts]
