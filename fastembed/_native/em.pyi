from ..basics.arrays import Doubles, Floats, Ids, Longs

LEAST_WEIGHT: float

class EmKernel:
    """See csrc/kernels/em.h."""

    def __init__(
        self,
        *,
        isa: str,
        offsets: Longs,
        others: Ids,
        amounts: Floats,
        n_topics: int,
        counts: Floats,
        weights: Floats,
        other_weights: Floats,
        prior: Floats | None,
        background: float = 0,
    ) -> None: ...
    def count_topics(self, begin: int, end: int) -> float: ...
    def weigh_words(self, begin: int, end: int, normalisers: Floats, whole: bool) -> float: ...
    def fit_documents(self, begin: int, end: int, guarded: bool, log_shares: Doubles) -> float: ...
    def infer_topics(self, begin: int, end: int, rounds: int, tolerance: float) -> None: ...

def are_within(values: Floats, low: float, high: float) -> bool:
    """Far sooner than NumPy for a short array. NaN is not."""
