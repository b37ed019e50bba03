"""See csrc/corpus/bags.h."""

from ..basics.arrays import Doubles, Floats, Ids, Longs

def fill_bags(
    tokens: Ids, offsets: Longs, begin: int, end: int, rows: Longs | None, weights: Doubles | None
) -> tuple[Longs, Ids, Doubles]:
    """The offsets, words and amounts of the bags of the documents from `begin` up to `end`."""

def fill_means(
    tokens: Ids,
    offsets: Longs,
    begin: int,
    end: int,
    rows: Longs | None,
    weights: Doubles | None,
    factors: Doubles | None,
    is_by_length: bool,
) -> tuple[Longs, Longs, Floats]:
    """The words, offsets and shares of their means. Entries after the last offset are not set."""
