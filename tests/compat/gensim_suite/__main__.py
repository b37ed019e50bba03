"""python -m tests.compat.gensim_suite [MODULE ...] [pytest's options, such as -k NAME -x]

With any option, pytest's own output is shown too.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import takewhile
from pathlib import Path

from .redirect import TESTS
from .scoring import COLUMNS, LISTS, Score, read_list, score

ROOT = Path(__file__).parents[3]


def run_module(module, options):
    """In a process and a folder of its own, since the tests leave files behind."""
    listed = read_list((LISTS / f"{module}.txt").read_text())
    command = [sys.executable, "-m", "pytest", str(TESTS / f"test_{module}.py")]
    command += ["-p", f"{__package__}.plugin", "-p", "no:cacheprovider", "--assert=plain"]
    command += ["-c", os.devnull, f"--rootdir={TESTS}", f"--confcutdir={TESTS}", "-q", "--tb=short"]
    command += [
        "--disable-warnings",
        "--show-capture=no",
        "-o",
        "faulthandler_timeout=600",
        *options,
    ]
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "PYTHONHASHSEED": "0",
            "PYTHONPATH": str(ROOT),
            "TMPDIR": folder,
        }
        ended = subprocess.run(
            command, cwd=folder, env=environment, text=True, capture_output=not options
        )
        if ended.returncode not in (0, 1):
            output = f"{ended.stdout or ''}{ended.stderr or ''}"
            return Score(problems=[f"pytest ended with status {ended.returncode}\n{output}"])
        found = json.loads(Path(folder, "outcomes.json").read_text())
    result = score(found["outcomes"], listed, is_whole=not options)
    result.problems += [f"gensim's own {name} was imported" for name in found["gensim_code"]]
    if result.counts["failed"] and not options:
        result.problems.append(f"to see why, run: python -m {__package__} {module} -k NAME")
    return result


def main(arguments):
    named = list(takewhile(lambda argument: not argument.startswith("-"), arguments))
    options = arguments[len(named) :]
    modules = named or [path.stem for path in LISTS.iterdir()]
    modules.sort(key=lambda name: -(TESTS / f"test_{name}.py").stat().st_size)  # the longest first
    start = time.perf_counter()
    with ThreadPoolExecutor(1 if options else min(4, len(os.sched_getaffinity(0)))) as pool:
        results = pool.map(partial(run_module, options=options), modules)
    scores = dict(zip(modules, results, strict=True))
    problems = [f"{module}: {problem}" for module in modules for problem in scores[module].problems]
    scores["all"] = Score(sum((result.counts for result in scores.values()), Counter()))
    print(*problems, f"{'':20}{''.join(f'{name:>9}' for name in COLUMNS)}  public passed", sep="\n")
    for module, result in scores.items():
        counts = "".join(f"{result.counts[name]:9}" for name in COLUMNS)
        print(f"{module:20}{counts}{result.share:15.1%}")
    print(f"{'FAILED' if problems else 'passed'} in {time.perf_counter() - start:.0f} s")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
