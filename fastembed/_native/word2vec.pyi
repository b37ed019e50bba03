from ..basics.arrays import Array, Floats, Ids, Longs

RUN: int
"""The tokens in a row that an epoch visits (csrc/kernels/order.h)."""
SPAN: int
"""The steps among which in-batch negatives are found."""

class Matrix:
    """See csrc/kernels/weights.h. With `copies` and `slots` it is one thread's replica."""

    def __init__(
        self,
        rows: Floats,
        n_hot: int = 0,
        copies: Floats | None = None,
        slots: Ids | None = None,
        rate_factors: Floats | None = None,
    ) -> None: ...

class WordLists:
    def __init__(self, items: Ids, offsets: Longs) -> None: ...

class Windows:
    """See csrc/kernels/windows.h."""

    def __init__(
        self,
        *,
        tokens: Ids,
        offsets: Longs,
        uses: Array,
        window: int,
        fixed: bool = False,
        order: Longs | None = None,
        ordered_offsets: Longs | None = None,
    ) -> None: ...

class Word2VecKernel:
    """See csrc/kernels/word2vec.h. Unless it has replicas, many threads may use it at once."""

    def __init__(
        self,
        *,
        isa: str,
        windows: Windows,
        combination: str,
        loss: str,
        vector_size: int,
        inputs: Matrix,
        outputs: Matrix,
        ngrams: Matrix | None = None,
        documents: Matrix | None = None,
        places: Matrix | None = None,
        bags: WordLists | None = None,
        paths: WordLists | None = None,
        tags: WordLists | None = None,
        noise: Array | None = None,
        negative: int = 0,
        log_odds: float = 0,
        sample_share: float = 0,
        frozen: Array | None = None,
        frozen_outputs: bool = False,
        turn: int = ...,
        weight_decay: float = 0,
    ) -> None: ...
    def train(
        self, begin: int, end: int, stream: int, rate: float, rate_step: float
    ) -> tuple[float, int]:
        """The summed loss, and the number of predictions in it."""

    def infer(self, begin: int, end: int, stream: int, rate: float, rate_change: float) -> None:
        """One pass over each of the documents, in which the rate changes by that much."""

def combine(isa: str, replicas: list[Matrix], begin: int, end: int) -> None: ...
