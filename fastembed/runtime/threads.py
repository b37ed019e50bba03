"""Python threads around native calls, which release the GIL.

The calling thread only waits, so it is free to notice Ctrl-C and to draw the progress bar. It
touches only locks and queues that are written in C. `threading.Thread` and `concurrent.futures`
hold locks across Python code, where a KeyboardInterrupt can strand one and hang the process.
"""

from _thread import LockType, allocate_lock, start_new_thread
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

Task = Iterator[int]
"""Work that pauses between short native calls, to say how many tokens the last one covered."""

_TICK_SECONDS = 0.1

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_Reply = tuple[Any, list[BaseException]]
_Replies = SimpleQueue[_Reply]
_Order = tuple[Callable[[Any], Any], Any, _Replies]


class Workers:
    """A pool for one `with` block. Leaving the block, for any reason, stops and joins it."""

    def __init__(self, threads: int) -> None:
        self._threads, self._n_started = threads, 0
        self._orders: SimpleQueue[_Order | None] = SimpleQueue()
        self._lives: list[LockType] = []  # each is held by a thread until it ends
        self._is_closed = False

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *_: object) -> None:
        self._is_closed = True
        self._orders.put(None)
        for life in self._lives:
            life.acquire()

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
            if len(pending) > 2 * self._threads:
                yield _result(pending.popleft().get())
        while pending:
            yield _result(pending.popleft().get())

    def each(self, function: Callable[[_Item], object], items: Iterable[_Item]) -> None:
        deque(self.map(function, items), maxlen=0)

    def _submit(self, function: Callable[[_Item], object], item: _Item, replies: _Replies) -> None:
        self._orders.put((function, item, replies))
        if self._n_started < self._threads:
            self._n_started += 1
            start_new_thread(self._serve, ())

    def _serve(self) -> None:
        life = allocate_lock()
        with life:
            self._lives.append(life)
            while self._obey(self._orders.get()):
                pass
            self._orders.put(None)  # for the next thread

    def _obey(self, order: _Order | None) -> bool:
        """Whether to go on. A call of its own, so that an idle thread holds no data."""
        if order is None or self._is_closed:
            return False
        function, item, replies = order
        try:
            replies.put((function(item), []))
        except BaseException as error:
            replies.put((None, [error]))
        return True


def _result(reply: _Reply) -> Any:
    result, errors = reply
    if errors:
        raise errors.pop()  # left in a variable, it would form a cycle with its traceback
    return result
