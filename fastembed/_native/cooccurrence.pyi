from ..basics.arrays import Ids, Longs

def count_windows(
    tokens: Ids,
    offsets: Longs,
    first: int,
    last: int,
    watched: Ids,
    partner_offsets: Longs,
    partners: Ids,
    window: int,
    like_gensim: bool,
) -> Longs:
    """The words' counts, followed by the pairs'. See csrc/topics/cooccurrence.h."""
