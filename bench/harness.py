"""Times each contender in a process of its own, so that its time and memory are its own.

A race yields runs. A run is a flat dict, whose floats are what was measured, and whose other values
say what ran.
"""

import argparse
import multiprocessing
import os
import platform
import re
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import chain, islice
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


def turns(rounds):
    """Each round's number and contender. They alternate, and so meet the same disturbances."""
    for number in range(max(rounds.values())):
        yield from ((number, name) for name, count in rounds.items() if number < count)


def _status_megabytes(field):
    return int(re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def peak_megabytes():
    """The most memory that this process has had resident, mapped files included."""
    if sys.platform == "linux":  # where ru_maxrss would start at the parent's
        return _status_megabytes("VmHWM")
    import resource  # which Windows lacks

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


def plain_copy(path, folder, repeats=1, lines=None):
    """An uncompressed copy, which every contender reads at its best."""
    import smart_open  # not at the top, where it would add to every contender's memory

    copy = Path(folder) / f"corpus-{repeats}-{lines or 'all'}.txt"
    with copy.open("wb") as target:
        for _ in range(repeats):
            with smart_open.open(path, "rb") as source:
                target.writelines(islice(source, lines))
    return str(copy)


def corpus_parser(description):
    """For a script that takes a text file, or a column of a table."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus")
    parser.add_argument("--column", help="if the corpus is a table")
    return parser


def processor():
    """Virtual machines often hide the product's name, so the family and model are given too."""
    cpuinfo = Path("/proc/cpuinfo")
    fields = dict(re.findall(r"(.+?)\s*: (.*)", cpuinfo.read_text())) if cpuinfo.exists() else {}
    if "cpu family" not in fields:
        return platform.processor() or platform.machine()
    return "{model name} (family {cpu family}, model {model})".format_map(fields)


def describe_machine(threads):
    import fastembed as fe

    return f"{processor()}, {fe.cpu_info().isa}, {threads} threads"


def markdown_row(cells):
    return f"| {' | '.join(map(str, cells))} |"


def print_table(header, rows):
    print()
    for cells in chain([header, ["---"] * len(header)], rows):
        print(markdown_row(cells), flush=True)


def logged(runs):
    for run in runs:
        log(", ".join(f"{key} {_cell(value)}" for key, value in run.items()))
        yield run


def print_runs(runs):
    """A row for each thing that ran, with the median of each measure."""
    groups, header = {}, {}
    for run in logged(runs):
        labels = tuple(value for value in run.values() if not isinstance(value, float))
        groups.setdefault(labels, []).append(run)
        header |= dict.fromkeys(run)

    def cell(group, key):
        first = group[0].get(key, "")
        return _cell(median(run[key] for run in group) if isinstance(first, float) else first)

    print_table(header, [[cell(group, key) for key in header] for group in groups.values()])


def _cell(value):
    return f"{value:.4g}" if isinstance(value, float) else value


def log(message):
    print(message, file=sys.stderr, flush=True)
