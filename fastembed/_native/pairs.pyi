"""See csrc/corpus/pairs.h. A place is two int64, and a pair three int32, the last a float."""

from ..basics.arrays import Ids, Longs

def find_places(
    tokens: Ids,
    offsets: Longs,
    begin: int,
    end: int,
    window: int,
    first: int,
    cursors: Longs,
    places: Longs,
) -> None: ...
def count_pairs(tokens: Ids, first: int, bounds: Longs, places: Longs, pairs: Ids) -> int: ...
def count_documents(
    tokens: Ids, offsets: Longs, begin: int, end: int, latest: Longs, counts: Longs
) -> None: ...
