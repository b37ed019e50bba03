from typing import Any

from ..basics.arrays import Floats, Ids, Longs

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
    ) -> None:
        """The rows of the dense features follow the first `n_rows`."""

    def train(self, documents: Longs, first_rate: float, last_rate: float) -> float:
        """Gives the sum of the losses."""

    def scores(self, documents: Longs) -> Floats: ...
