"""See csrc/corpus/bags.h."""

from ..basics.arrays import Doubles, Floats, Ids, Longs

def fill_bags(
    tokens: Ids, offsets: Longs, begin: int, end: int, rows: Longs | None, weights: Doubles | None
) -> tuple[Longs, Ids, Doubles]:
    """The offsets, words and amounts of the bags of the documents from `begin` up to `end`."""

def shares_in_bags(offsets: Longs, parts: Doubles, wholes: Doubles) -> Floats:
    """Each entry's part, divided by the sum of its bag's wholes."""
