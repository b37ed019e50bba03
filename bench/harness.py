"""Runs each contender in a process of its own, so that its time and memory are its own."""

import json
import multiprocessing
import os
import platform
import re
import resource
import shutil
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median


def isolated(function, *arguments):
    """Calls the function in a fresh interpreter."""
    # Some machines pin OpenBLAS to an old kernel, which would slow the peers.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def timed(function, *arguments, rounds=1, **options):
    """The median seconds of a call, and its last result."""
    seconds = []
    for _ in range(rounds):
        start = time.perf_counter()
        result = function(*arguments, **options)
        seconds.append(time.perf_counter() - start)
    return median(seconds), result


def _status_megabytes(field):
    return int(re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def peak_megabytes():
    """The most memory that this process has had resident, mapped files included."""
    if sys.platform == "linux":  # where ru_maxrss would start at the parent's
        return _status_megabytes("VmHWM")
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


class HeapWatch:
    """Samples the resident memory that no file backs, which the system cannot take back (Linux)."""

    def __enter__(self):
        self.peak_megabytes = 0
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch)
        self._thread.start()
        return self

    def _watch(self):
        done = False
        while not done:
            done = self._done.wait(0.02)
            self.peak_megabytes = max(self.peak_megabytes, _status_megabytes("RssAnon"))

    def __exit__(self, *_):
        self._done.set()
        self._thread.join()


def plain_copy(path, folder, repeats=1):
    """An uncompressed copy, which every contender reads at its best."""
    import smart_open  # not at the top, where it would add to every contender's memory

    copy = Path(folder) / f"corpus-{repeats}.txt"
    with copy.open("wb") as target:
        for _ in range(repeats):
            with smart_open.open(path, "rb") as source:
                shutil.copyfileobj(source, target)
    return str(copy)


def describe_machine(threads):
    import fastembed as fe

    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return f"{model[1] if model else platform.machine()}, {fe.cpu_info().isa}, {threads} threads"


def print_table(header, rows):
    """As Markdown, ready for the docs."""
    print()
    for cells in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, cells)), "|", flush=True)


def record(path, **run):
    """Adds a run to the file that bench.chart reads, if one was asked for."""
    if path:
        with Path(path).open("a", encoding="utf-8") as file:
            print(json.dumps(run, default=float), file=file)


def log(message):
    print(message, file=sys.stderr, flush=True)
