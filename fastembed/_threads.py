"""Python threads around native calls, which release the GIL.

The calling thread only waits, so it is free to notice Ctrl-C and to draw the progress bar.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from typing import TypeVar

Task = Iterator[int]
"""Work that pauses between short native calls, to say how many tokens the last one covered."""

_TICK_SECONDS = 0.1

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Workers:
    """A pool for one `with` block. Leaving the block, for any reason, stops and joins it."""

    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix="fastembed")
        self._stop = threading.Event()

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._pool.shutdown(cancel_futures=True)

    def run(self, tasks: Iterable[Task], advance: Callable[[int], object] | None = None) -> int:
        """Runs the tasks side by side, and returns the tokens that they covered.

        `advance` is told of new progress now and then, on the calling thread.
        """
        queue, claim = iter(tasks), threading.Lock()
        covered = [0] * self._threads

        def work(worker: int) -> None:
            while not self._stop.is_set():
                with claim:
                    task = next(queue, None)
                if task is None:
                    return
                for tokens in task:
                    covered[worker] += tokens
                    if self._stop.is_set():
                        return

        running = {self._pool.submit(work, worker) for worker in range(self._threads)}
        reported = 0
        while running:
            finished, running = wait(running, _TICK_SECONDS, FIRST_EXCEPTION)
            for future in finished:
                future.result()
            news = sum(covered) - reported
            reported += news
            if advance:
                advance(news)
        return reported

    def map(
        self, function: Callable[[_Item], _Result], items: Iterable[_Item]
    ) -> Iterator[_Result]:
        """Results in order. The calling thread reads `items`, and never far ahead of the work."""
        pending: deque[Future[_Result]] = deque()
        for item in items:
            pending.append(self._pool.submit(function, item))
            if len(pending) > 2 * self._threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    def each(self, function: Callable[[_Item], object], items: Iterable[_Item]) -> None:
        deque(self.map(function, items), maxlen=0)
