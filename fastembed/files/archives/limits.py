"""Limits that keep a small archive from filling the memory or the disk (docs/how-to/files.md)."""

from ...basics.errors import InputError
from ..locations import Location

MOST_MEMBERS = 150_000  # a tar has no count, so all of these are listed before it is refused
MOST_EXPANSION = 200  # text shrinks to about a quarter, and logs to a fiftieth
FREE_BYTES = 2**28  # up to here, any expansion is harmless


def require_within_limits(
    location: Location, size: int, *, n_members: int = 0, n_bytes: int = 0
) -> None:
    """For an archive of `size` bytes that holds at least so much."""
    if n_members > MOST_MEMBERS:
        excess = f"has more members than the limit of {MOST_MEMBERS:,}"
    elif n_bytes > max(FREE_BYTES, MOST_EXPANSION * size):
        excess = (
            f"expands from {size:,} bytes to at least {n_bytes:,}, past the limit of "
            f"{MOST_EXPANSION} times its size or {FREE_BYTES // 2**20} MiB, whichever is more"
        )
    else:
        return
    raise InputError(
        f"{location}: the archive {excess}; if you trust it, unpack it and read what it holds"
    )
