from ..basics.arrays import Ids, Longs

def hash_ngrams(
    spellings: bytes, bounds: Longs, shortest: int, longest: int, n_buckets: int
) -> tuple[Ids, Longs]:
    """See csrc/vectors/ngrams.h. All words' buckets, and the offsets that cut them by word."""
