from ..basics.arrays import Array, Longs

def count_line_feeds(text: bytes) -> int: ...
def with_line_feeds(text: bytes) -> bytes:
    """With a line feed for each CRLF and CR."""

def with_marks(text: Array, places: Longs, mark: int) -> bytes:
    """With that byte put in before each of the rising places."""

def abridge_ascii(text: bytes) -> bytes:
    """A shorter text, with the same line ends and the same faults as UTF-8."""

def part_labels(lines: bytes, prefix: bytes) -> tuple[bytes, bytes]:
    """The lines without their labels, and for each a line of those, such as b" tea cake "."""
