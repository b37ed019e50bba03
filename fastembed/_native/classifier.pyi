from typing import Any

from ..basics.arrays import Floats, Ids, Longs

NEGATIVES: int

class Trainer:
    """See csrc/kernels/classifier.h. Any number of threads may use it at once."""

    def __init__(
        self,
        isa: str,
        weights: Any,
        *,
        n_rows: int,
        features: tuple[Ids, Longs],
        labels: tuple[Ids, Longs],
        dense: Floats,
        noise: Any,
        is_multi_label: bool,
    ) -> None:
        """The rows of the dense features follow the first `n_rows`."""

    def train(self, documents: Longs, first: float, last: float, stream: int) -> float:
        """At a rate that falls from `first` to `last`. Gives the sum of the losses."""

    def hidden(self, documents: Longs) -> Floats: ...
