"""Python threads around native calls, which release the GIL.

The calling thread only waits, so it is free to notice Ctrl-C and to draw the progress bar. It
touches only locks and queues that are written in C. `threading.Thread` and `concurrent.futures`
hold locks across Python code, where a KeyboardInterrupt can strand one and hang the process.
"""

from _thread import LockType, allocate_lock, start_new_thread
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from ..basics.errors import warn
from .machine import usable_cpus

Task = Iterator[int]
"""Work that pauses between short native calls, to say how many tokens the last one covered."""

_TICK_SECONDS = 0.1

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_Reply = tuple[Any, list[BaseException]]
_Replies = SimpleQueue[_Reply]
_Call = tuple[Callable[[Any], Any], Any, _Replies]


class Workers:
    """A pool for one `with` block. Leaving the block, for any reason, stops and joins it.

    If the system refuses a thread, those that did start do all the work, or else the caller does.
    So does the caller of `map` and `each` in a pool of no threads.
    """

    def __init__(self, threads: int, ahead: int = 0) -> None:
        """`map` reads two items ahead for each thread, or `ahead` items if those are more."""
        self._threads, self._n_started = threads, 0
        self._ahead = max(ahead, 2 * threads)
        self._can_start = True
        self._calls: SimpleQueue[_Call | None] = SimpleQueue()
        self._thread_locks: list[LockType] = []  # each is held by a thread until it ends
        self._is_closed = False

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *_: object) -> None:
        self._is_closed = True
        self._calls.put(None)
        for lock in self._thread_locks:
            lock.acquire()

    def run(self, tasks: Iterable[Task], advance: Callable[[int], object] | None = None) -> int:
        """Runs the tasks side by side, and returns the tokens that they covered.

        `advance` is told of new progress now and then, on the calling thread.
        """
        queue, claim = iter(tasks), allocate_lock()
        covered = [0] * self._threads

        def work(worker: int) -> None:
            while not self._is_closed:
                with claim:
                    task = next(queue, None)
                if task is None:
                    return
                for tokens in task:
                    covered[worker] += tokens
                    if self._is_closed:
                        return

        replies = _Replies()
        for worker in range(self._threads):
            self._submit(work, worker, replies)
        n_running, reported = self._threads, 0
        while n_running:
            try:
                reply = replies.get(timeout=_TICK_SECONDS)
            except Empty:
                pass
            else:
                _result(reply)
                n_running -= 1
            news = sum(covered) - reported
            reported += news
            if advance:
                advance(news)
        return reported

    def map(
        self, function: Callable[[_Item], _Result], items: Iterable[_Item]
    ) -> Iterator[_Result]:
        """Results in order. The calling thread reads `items`, and never far ahead of the work."""
        pending: deque[_Replies] = deque()
        for item in items:
            pending.append(_Replies())
            self._submit(function, item, pending[-1])
            if len(pending) > self._ahead:
                yield _result(pending.popleft().get())
        while pending:
            yield _result(pending.popleft().get())

    def each(self, function: Callable[[_Item], object], items: Iterable[_Item]) -> None:
        deque(self.map(function, items), maxlen=0)

    def _submit(self, function: Callable[[_Item], object], item: _Item, replies: _Replies) -> None:
        if self._can_start and self._n_started < self._threads:
            self._start_thread()
        if self._n_started:
            self._calls.put((function, item, replies))
        else:
            replies.put((function(item), []))

    def _start_thread(self) -> None:
        try:
            start_new_thread(self._run_calls, ())
        except RuntimeError:
            self._can_start = False
            warn(
                f"the system let only {self._n_started} of {self._threads} threads start, so this "
                "may be slower; lower `threads`, or raise the limit on processes or memory"
            )
        else:
            self._n_started += 1

    def _run_calls(self) -> None:
        lock = allocate_lock()
        with lock:
            self._thread_locks.append(lock)
            while self._run_call(self._calls.get()):
                pass
            self._calls.put(None)  # for the next thread

    def _run_call(self, call: _Call | None) -> bool:
        """Whether to go on. A method of its own, so that an idle thread holds no data."""
        if call is None or self._is_closed:
            return False
        function, item, replies = call
        try:
            replies.put((function(item), []))
        except BaseException as error:
            replies.put((None, [error]))
        return True


def threads_for(runs: Sized, threads: int | None) -> int:
    """How many to start: none unless there is work to share, and only then are the CPUs counted."""
    count = int(threads or usable_cpus()) if len(runs) > 1 else 0
    return count if count > 1 else 0


def map_runs(
    function: Callable[[_Item], _Result], runs: Iterable[_Item], threads: int | None
) -> list[_Result]:
    """The results in order."""
    runs = list(runs)
    if not (count := threads_for(runs, threads)):
        return [function(run) for run in runs]
    with Workers(count) as workers:
        return list(workers.map(function, runs))


def _result(reply: _Reply) -> Any:
    result, errors = reply
    if errors:
        raise errors.pop()  # left in a variable, it would form a cycle with its traceback
    return result
