from .._arrays import Array, Floats, Ids, Longs

class Word2VecKernel:
    """See csrc/kernels/word2vec.h. Any number of threads may call `train` at once."""

    def __init__(
        self,
        *,
        isa: str,
        architecture: str,
        tokens: Ids,
        offsets: Longs,
        uses: Array,
        noise: Array,
        window: int,
        negative: int,
        inputs: Floats,
        outputs: Floats,
        vector_size: int,
        n_hot: int = 0,
    ) -> None: ...
    def train(
        self, begin: int, end: int, stream: int, rate: float, rate_step: float
    ) -> tuple[float, int]:
        """The summed loss, and the number of predictions in it."""
