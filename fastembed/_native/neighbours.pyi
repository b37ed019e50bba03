from ..basics.arrays import Floats, Longs

def keep_best(
    isa: str, dots: Floats, scales: Floats, first: int, scores: Floats, candidates: Longs
) -> None:
    """Updates each query's shortlist, a heap, with the candidates from `first` on."""
