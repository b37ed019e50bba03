"""The training loop, on a job that only takes notes."""

import threading

import pytest

from fastembed.training.loop import train
from fastembed.training.run import Job
from tests.helpers import no_thread_left


class Notes(Job):
    tokens_per_epoch, threads = 60, 3
    store = restore = result = None

    def __init__(self, fail_at=None):
        self.done, self.fail_at = [], fail_at

    def task(self, *label):
        for _ in range(2):
            if label == self.fail_at:
                raise ZeroDivisionError
            self.done.append(label[:2])
            yield 3

    def stages(self, epoch):
        for stage in range(2):
            yield [self.task(epoch, stage, number) for number in range(5)]

    def finish(self, epoch):
        return 1 / (epoch + 1)


def run(job, epochs, **options):
    return train(job, epochs, **({"progress": None, "label": "notes"} | options))


def test_stages_run_in_order_from_any_epoch():
    job = Notes()
    history = run(job, range(3, 5))
    assert job.done == [(epoch, stage) for epoch in (3, 4) for stage in (0, 1) for _ in range(10)]
    assert [(epoch.loss, epoch.tokens) for epoch in history] == [(1 / 4, 60), (1 / 5, 60)]


def test_the_tasks_of_a_stage_run_side_by_side():
    barrier = threading.Barrier(5, timeout=60)

    class Meeting(Notes):
        threads = 5

        def task(self, *_):
            barrier.wait()
            yield 1

    assert run(Meeting(), range(1))[0].tokens == 10


def test_a_callback_can_stop_training():
    assert len(run(Notes(), range(9), after_epoch=lambda history: history[-1].loss < 0.4)) == 3


def test_a_failing_task_stops_the_others():
    class Endless(Notes):
        def stages(self, epoch):
            yield [iter(lambda: 1, 0), self.task(0, 0, 0)]

    with no_thread_left(), pytest.raises(ZeroDivisionError):
        run(Endless(fail_at=(0, 0, 0)), range(1))


def test_the_bar_shows_rate_time_left_and_loss(capsys):
    run(Notes(), range(2), progress=True)
    last = capsys.readouterr().err.split("\r")[-1]
    for part in ("notes: 100%", "120/120", "<00:00", "tokens/s", "pass 2/2", "loss 0.5000"):
        assert part in last


@pytest.mark.parametrize("terminal", [False, True])
def test_by_default_only_a_terminal_gets_a_bar(capsys, monkeypatch, terminal):
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    run(Notes(), range(1))
    assert bool(capsys.readouterr().err) == terminal
