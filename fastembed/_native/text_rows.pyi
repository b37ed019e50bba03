from ..basics.arrays import Floats, Longs

def parse_rows(text: bytes, start: int, values: Floats, bounds: Longs) -> tuple[int, int]:
    """Fills rows from plain lines. Returns where it stopped, and how many rows it filled."""
