from ..basics.arrays import Floats, Ids, Longs, TopicIds

class TopicCounts:
    """See csrc/topics/counts.h. With `counts` alone the table is dense."""

    def __init__(
        self,
        n_topics: int,
        counts: Ids,
        topics: Ids | None = None,
        starts: Longs | None = None,
        lengths: Ids | None = None,
    ) -> None: ...
    def add_runs(
        self, assignments: TopicIds, offsets: Longs, owners: Ids, amounts: Ids | None = None
    ) -> None: ...

class GibbsKernel:
    """See csrc/kernels/gibbs.h. The layout of the counts decides which sampler runs."""

    def __init__(
        self,
        *,
        isa: str,
        others: Ids,
        offsets: Longs,
        n_owners: int,
        assignments: TopicIds,
        documents: TopicCounts,
        words: TopicCounts,
        alpha: Floats,
        eta: float,
        eta_sum: float,
    ) -> None: ...
    def sample(self, begin: int, end: int, stream: int, totals: Longs) -> float:
        """The change in log-likelihood, apart from the terms in the totals."""

def take_places(keys: Longs, cursors: Longs) -> None:
    """Replaces each key by its cursor, and advances that."""
