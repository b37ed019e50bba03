from ..basics.arrays import Floats, Ids

def train_pairs(
    isa: str,
    rows: Floats,
    vector_size: int,
    pairs: Ids,
    rate: float,
    log_x_max: float,
    exponent: float,
) -> float:
    """See csrc/kernels/glove.h. Any number of threads may train the same rows at once."""
