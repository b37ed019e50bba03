"""The workers as Ray actors: finding room for them, calling them, and noticing their loss."""

import logging
import os
import signal
import socket
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

import ray
from ray.exceptions import GetTimeoutError, OutOfDiskError, RayError, RaySystemError, RayTaskError

from ..basics.errors import ClusterError, InputError
from ..corpus.readers.options import FileOptions
from ..corpus.tokenizers import TextRules
from ..runtime.machine import usable_cpus
from .loopback import start_local_cluster
from .shares import Share
from .survey import Survey
from .worker import MakeLearner, Worker

log = logging.getLogger("fastembed.distributed")

_TRIAL_CPUS = 8  # a local cluster offers so many on any machine, to try a few workers out
_CONNECT_SECONDS = 5


class WorkerLostError(Exception):
    """A worker, or something that it had made, is gone."""


@contextmanager
def ray_cluster(address: str | None, n_cpus: int, timeout: float) -> Iterator[None]:
    """The cluster that this process has joined; or, for the block, the named or a local one."""
    if ray.is_initialized():
        if address:
            raise InputError("this process has already joined a Ray cluster; leave out address")
        yield
        return
    address = address or os.environ.get("RAY_ADDRESS") or "local"
    with _keeping_sigterm_handler():
        try:
            _join(address, n_cpus, timeout)
            yield
        finally:
            ray.shutdown()


def _join(address: str, n_cpus: int, timeout: float) -> None:
    try:
        if address == "local":
            start_local_cluster(max(usable_cpus(), min(n_cpus, _TRIAL_CPUS)))
        else:
            _await_listener(address, timeout)
            ray.init(address, logging_level=logging.ERROR)
    except (ConnectionError, ValueError) as error:
        raise ClusterError(f"cannot join the Ray cluster at {address!r}: {error}") from error


@contextmanager
def _keeping_sigterm_handler() -> Iterator[None]:
    """Ray installs its own, and never takes it back."""
    handler = signal.getsignal(signal.SIGTERM)
    try:
        yield
    finally:
        if handler is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, handler)


def _await_listener(address: str, timeout: float) -> None:
    """Left to itself, Ray keeps trying a wrong HOST:PORT for many minutes."""
    place, deadline = urlsplit(f"//{address}"), time.monotonic() + timeout
    while place.port:
        try:
            with socket.create_connection((place.hostname, place.port), _CONNECT_SECONDS):
                return
        except OSError as error:
            if time.monotonic() > deadline:
                raise ConnectionError(f"no answer within timeout={timeout:g} ({error})") from error
            time.sleep(0.2)


def _threads_for(n_workers: int, wanted: int | None) -> int:
    """Those `wanted`, or else the most that each can have. A worker lies within one machine."""
    nodes: Any = ray.nodes  # which has no annotations
    cpus = [int(node["Resources"].get("CPU", 0)) for node in nodes() if node["Alive"]]
    for threads in [wanted] if wanted else range(max(cpus), 0, -1):
        if sum(n // threads for n in cpus) >= n_workers:
            return int(threads)
    raise ClusterError(
        f"workers={n_workers} with threads={wanted or 1} do not fit the cluster, whose machines "
        f"have {' + '.join(map(str, cpus))} CPUs; ask for fewer, or add machines first"
    )


class WorkerGroup:
    """A worker for each share. Leaving the `with` block ends them all."""

    def __init__(
        self,
        shares: Sequence[Share],
        options: FileOptions,
        rules: TextRules,
        threads: int | None,
        timeout: float,
    ) -> None:
        self.shares, self.rules, self._wanted_threads = shares, rules, threads
        self.threads = _threads_for(len(shares), threads)
        self._options, self._timeout = options, timeout
        self._actors: list[Any] = []
        self._merged: list[Any] = []

    def __enter__(self) -> "WorkerGroup":
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def __len__(self) -> int:
        return len(self.shares)

    def launch(self) -> Survey:
        """Replaces all workers. They read side by side, so that takes no longer than for one."""
        self._stop()
        with suppress(ClusterError):  # after a machine is lost, another may yet come in time
            self.threads = _threads_for(len(self), self._wanted_threads)
        actor: Any = ray.remote(num_cpus=self.threads)(Worker)
        self._actors = [actor.remote(self.threads) for _ in self.shares]
        try:
            _get([worker.is_ready.remote() for worker in self._actors], self._timeout)
        except GetTimeoutError:
            raise ClusterError(
                f"the cluster did not free {len(self)} x {self.threads} CPUs within "
                f"timeout={self._timeout:g} seconds; ask for fewer, or wait longer"
            ) from None
        pairs = zip(self._actors, self.shares, strict=True)
        return Survey.joined(_get([w.read.remote(s, self._options, self.rules) for w, s in pairs]))

    def start(self, make: MakeLearner) -> None:
        shared = _put(make)  # once, since it holds the vocabulary and perhaps a whole model
        _get([worker.start.remote(shared, n) for n, worker in enumerate(self._actors)])

    def round(self, request: Any) -> tuple[list[Any], list[Any]]:
        """The reports on training and on merging. Updates pass from worker to worker."""
        n = len(self)
        trained = [
            worker.train.options(num_returns=n + 1).remote(request, *self._merged)
            for worker in self._actors
        ]
        merged = [
            worker.merge.options(num_returns=2).remote(*(updates[shard] for updates in trained))
            for shard, worker in enumerate(self._actors)
        ]
        self._merged = [update for update, _ in merged]
        reports, sizes = zip(*_get([results[-1] for results in trained + merged]), strict=True)
        sent = sum(sum(own) - own[number] for number, own in enumerate(sizes[:n]))
        _log_round(sent + (n - 1) * sum(sizes[n:]))
        return list(reports[:n]), list(reports[n:])

    def ring(self, request: Any) -> list[Any]:
        """The workers' reports. All calls go out at once, and each waits only for its shard."""
        shared = _put(request)
        passed = [worker.begin_ring.remote(shared) for worker in self._actors]
        for method in ["hop"] * (len(self) - 1) + ["end_ring"]:
            pairs = zip(self._actors, passed[1:] + passed[:1], strict=True)
            passed = [getattr(worker, method).remote(shard) for worker, shard in pairs]
        reports, sizes = zip(*_get(passed), strict=True)
        _log_round(sum(sizes))
        return list(reports)

    def ask(self, question: str) -> list[Any]:
        """What each learner's method of that name gives."""
        return _get([worker.ask.remote(question) for worker in self._actors])

    def _stop(self) -> None:
        for worker in self._actors:
            ray.kill(worker)
        self._actors, self._merged = [], []


def _log_round(n_bytes: int) -> None:
    log.info("a round exchanged %d bytes", n_bytes)


def _put(value: Any) -> Any:
    try:
        return ray.put(value)
    except OutOfDiskError as error:
        raise _full_disk() from error


def _get(futures: list[Any], timeout: float | None = None) -> list[Any]:
    """An error of a worker's own reaches the caller as itself."""
    try:
        return list(ray.get(futures, timeout=timeout))
    except GetTimeoutError:
        raise
    except RayError as error:
        cause: BaseException = error
        while isinstance(cause, RayTaskError):
            cause = cause.cause
        if isinstance(cause, RaySystemError) or getattr(cause, "actor_init_failed", False):
            raise ClusterError(
                "a worker cannot start; install fastembed, and any tokenizer's module, on every "
                f"machine ({str(cause).strip().splitlines()[-1]})"
            ) from error
        if isinstance(cause, OutOfDiskError):
            raise _full_disk() from error
        if isinstance(cause, RayError):
            raise WorkerLostError(str(cause).strip().splitlines()[0]) from error
        raise cause from error


def _full_disk() -> ClusterError:
    return ClusterError(
        "a machine's disk is too full for Ray to spill data to; free some space, or set "
        "RAY_TMPDIR to a folder on another disk"
    )
