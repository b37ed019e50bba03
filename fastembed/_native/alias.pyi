from ..basics.arrays import Array, Doubles, Longs

def build(shares: Doubles) -> Array:
    """Rows of (threshold, alias) from weights with a mean of one, which are overwritten."""

def sample(columns: Array, stream: int, draws: Longs) -> None: ...
