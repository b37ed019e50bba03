from ..basics.arrays import Array, Floats, Longs

def measure_rows(isa: str, values: Array, results: Floats, query: Floats | None = None) -> None: ...
def scan_rows(
    isa: str,
    values: Array,
    scales: Floats,
    chosen: Longs | None,
    span: slice,
    query: Floats,
    scores: Floats,
    rows: Longs,
) -> None: ...
def pool_rows(
    isa: str,
    values: Array,
    steps: Floats | None,
    rows: Longs,
    offsets: Longs | None,
    weights: Floats | None,
    results: Floats,
) -> None: ...
