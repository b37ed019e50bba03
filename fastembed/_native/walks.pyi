"""See csrc/graphs/. Every node must be a position in the arrays that have an entry for each."""

from ..basics.arrays import Doubles, Ids, Longs

def count_nodes(nodes: Ids, counts: Longs) -> None: ...
def append_to_rows(
    rows: Ids,
    nodes: Ids,
    weights: Doubles | None,
    cursors: Longs,
    grouped_nodes: Ids,
    grouped_weights: Doubles | None,
) -> None: ...
def merge_repeats(
    nodes: Ids, weights: Doubles | None, offsets: Longs, new_offsets: Longs
) -> None: ...

class Walker:
    """For any number of threads. All rows must be indexed first, which overwrites the weights."""

    def __init__(
        self,
        offsets: Longs,
        neighbours: Ids,
        weights: Doubles | None,
        length: int,
        p: float,
        q: float,
        order_stream: int,
        step_stream: int,
    ) -> None: ...
    def index_rows(self, begin: int, end: int) -> None: ...
    def walk(self, first: int, tokens: Ids, lengths: Longs) -> int: ...
    def cancel(self) -> None: ...
