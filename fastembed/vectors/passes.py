"""One pass over a matrix's rows, on as many threads as it is worth.

A pass takes milliseconds, so the caller works too. A thread that was started in its place would
often have to wait for the system to find it a core.
"""

import os
from collections.abc import Callable, Iterator
from typing import TypeVar

from ..basics.arrays import slices
from ..runtime.machine import usable_cpus
from ..runtime.threads import Workers

_THREAD_BYTES = 2**23  # fewer take less time to read than a thread takes to start
_SPAN_BYTES = 2**28  # for the sake of Ctrl-C
_SPANS_PER_THREAD = 8  # so that a late thread delays nothing

_Result = TypeVar("_Result")


def search_threads() -> int:
    """A server that holds NumPy to some threads means that for every search."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(usable_cpus(), int(limit))) if limit.isdecimal() else usable_cpus()


def shared_pass(
    work: Callable[[Iterator[slice]], _Result], n_rows: int, row_bytes: int
) -> list[_Result]:
    """Each thread calls `work` once, which takes spans of rows in rising order while they last."""
    most = n_rows * row_bytes // _THREAD_BYTES
    if most < 2 or (threads := min(most, search_threads())) == 1:
        return [work(slices(n_rows, _SPAN_BYTES // row_bytes))]
    size = min(-(-n_rows // (threads * _SPANS_PER_THREAD)), _SPAN_BYTES // row_bytes)
    spans = list(slices(n_rows, size))
    unclaimed, own = iter(spans), []

    def shares() -> Iterator[Iterator[slice]]:
        """Gives each worker its task, and then does the caller's own share of the work."""
        yield from [unclaimed] * (threads - 1)
        try:
            own.append(work(unclaimed))
        finally:
            spans.clear()

    with Workers(threads - 1) as workers:
        return [*workers.map(work, shares()), *own]
