from ..basics.arrays import Floats, Ids, Longs

ENTRY_COST: int
BACKGROUND_COST: int

class Rows:
    """A matrix in compressed sparse rows."""

    def __init__(self, offsets: Longs, columns: Ids, values: Floats) -> None: ...

def fold_in(
    isa: str,
    words: Rows,
    alpha: Floats,
    scales: Floats,
    eta: float,
    observed: Rows,
    scored: Rows | None,
    shares: Floats,
) -> float:
    """Fills in `shares`, and returns the log-probability of all that is `scored`.

    `alpha` has one row, or a row for each document.
    """
