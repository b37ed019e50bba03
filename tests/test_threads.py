"""The pool that all threaded work goes through."""

import itertools
import queue
import threading
import time
import weakref

import pytest

import fastembed as fe
from fastembed.runtime import threads
from fastembed.runtime.threads import Workers
from tests.helpers import ctrl_c_at, no_thread_left


def test_ctrl_c_at_any_moment_arrives_as_itself_and_ends_the_work():
    busy = set()

    def nap(number):
        busy.add(number)
        time.sleep(0.001)
        busy.remove(number)
        return 1

    def is_interrupted(moment):
        try:
            with Workers(3) as workers, ctrl_c_at(moment):
                workers.run(map(nap, [number]) for number in range(4))
                workers.each(nap, range(8))
        except KeyboardInterrupt:
            return True
        return False

    for moment in itertools.count():
        with no_thread_left():
            interrupted = is_interrupted(moment)
            assert not busy
        if not interrupted:
            break
    assert moment > 30


def test_map_keeps_the_order_and_reads_little_ahead():
    items = iter(range(100))
    with Workers(3) as workers:
        results = workers.map(lambda item: time.sleep(0.003 * (item % 3 == 0)) or item, items)
        assert list(itertools.islice(results, 10)) == list(range(10))
    assert next(items) == 10 + 2 * 3


@pytest.mark.parametrize("error", [ZeroDivisionError, SystemExit, queue.Empty])
def test_an_error_on_a_thread_reaches_the_caller(error):
    def fail(_):
        raise error

    with no_thread_left(), Workers(2) as workers:
        with pytest.raises(error):
            workers.each(fail, range(9))
        with pytest.raises(error):
            workers.run([map(fail, range(1))])


def test_stop_iteration_on_a_thread_is_not_the_end_of_the_items():
    with Workers(2) as workers, pytest.raises(RuntimeError, match="StopIteration"):
        workers.each(next, [iter("a"), iter(""), iter("b")])


@pytest.mark.parametrize("n_allowed", [0, 1, 2])
def test_the_work_is_done_when_the_system_refuses_threads(monkeypatch, n_allowed):
    attempts, start = itertools.count(), threads.start_new_thread

    def start_or_refuse(*arguments):
        if next(attempts) >= n_allowed:
            raise RuntimeError("can't start new thread")
        start(*arguments)

    monkeypatch.setattr(threads, "start_new_thread", start_or_refuse)
    news = []
    with no_thread_left(), Workers(3) as workers:
        with pytest.warns(fe.FastembedWarning, match=f"{n_allowed} of 3 threads") as caught:
            assert workers.run((iter([1, 2]) for _ in range(5)), news.append) == 15
        assert list(workers.map(abs, range(0, -20, -1))) == list(range(20))
        with pytest.raises(ZeroDivisionError):
            workers.each(lambda item: 1 / item, [1, 0, 1])
    assert (sum(news), len(caught)) == (15, 1)


def test_leaving_drops_the_work_that_has_not_started():
    started, begun = [], threading.Event()

    def work(item):
        started.append(item)
        begun.set()
        while not workers._is_closed:
            time.sleep(0.001)

    def items():
        yield from range(2)
        assert begun.wait(60)
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError), Workers(1) as workers:
        workers.each(work, items())
    assert started == [0]


def test_an_idle_thread_holds_neither_item_nor_result():
    class Large:
        pass

    alive = weakref.WeakSet()

    def make(_=None):
        alive.add(large := Large())
        return large

    with Workers(2) as workers:
        workers.each(make, map(make, range(9)))
        deadline = time.monotonic() + 60
        while alive and time.monotonic() < deadline:
            time.sleep(0.001)
        assert not alive
