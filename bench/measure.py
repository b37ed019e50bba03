"""Measures every case, and saves after each one, so that a run that was stopped can go on."""

import hashlib
import json
import platform
import re
import shutil
import subprocess
import tempfile
import traceback
from datetime import date
from importlib import metadata
from pathlib import Path

import fastembed as fe

from .cases import CASES, FILES, THREADS, Races
from .harness import log, logged, processor, timed
from .pages import ROOT

PEERS = "gensim", "fasttext", "tomotopy", "scikit-learn", "numpy", "scipy"
MEASURED_CODE = "bench", "csrc", "fastembed", "setup.py"


def missing(data):
    """The names of all that the run needs and lacks."""
    lacking = [str(data / name) for name in FILES if not (data / name).is_file()]
    for package in (*PEERS, "matplotlib"):
        if not any(metadata.distributions(name=package)):
            lacking.append(f"the package {package}")
    programs = (name for name in ("mallet", "java", "git") if not shutil.which(name))
    return lacking + [f"the program {name}, on the PATH" for name in programs]


def _output(*command):
    return subprocess.check_output(command, cwd=ROOT, text=True).strip()


def _mallet_version():
    """MALLET cannot tell it, but its folder or its conda package is named for it."""
    home = Path(shutil.which("mallet")).resolve().parents[1]
    names = " ".join(path.name for path in [home, *home.glob("conda-meta/*")])
    found = re.search(r"mallet-(\d+(\.\d+)*)", names, re.IGNORECASE)
    return found[1] if found else "of unknown version"


def describe_setup(data):
    """All that must be the same for two cases to stand in one file."""
    if changed := _output("git", "status", "--short", *MEASURED_CODE):
        raise SystemExit(f"The results name a commit, so commit these first:\n{changed}")
    versions = {"python": platform.python_version()}
    versions |= {package: metadata.version(package) for package in PEERS}
    versions |= {"mallet": _mallet_version(), "java": _output("java", "--version").split()[1]}
    return {
        "processor": processor(),
        "cores": fe.cpu_info().threads,
        "instruction set": fe.cpu_info().isa,
        "threads": THREADS,
        "system": platform.system(),
        "commit": _output("git", "rev-parse", "HEAD"),
        "versions": versions,
        "data": {name: hashlib.sha256((data / name).read_bytes()).hexdigest() for name in FILES},
    }


def earlier_cases(progress, setup):
    if not progress.exists():
        return {}
    earlier = json.loads(progress.read_text("utf-8"))
    if changed := [name for name, value in setup.items() if earlier["setup"].get(name) != value]:
        raise SystemExit(
            f"{progress} holds an unfinished run that differs in: {', '.join(changed)}. "
            "Delete it to start again."
        )
    return earlier["cases"]


def _save(results, path):
    path.parent.mkdir(exist_ok=True)
    draft = path.with_suffix(".part")
    draft.write_text(json.dumps(results, indent=1, allow_nan=False) + "\n", "utf-8")
    draft.replace(path)


def _rounded(run):
    return {key: float(f"{v:.6g}") if isinstance(v, float) else v for key, v in run.items()}


def measure_cases(cases, races, setup, progress):
    """Measures the cases that `progress` lacks. One that fails does not stop the others."""
    done = earlier_cases(progress, setup)
    for name, case in cases.items():
        if name in done:
            continue
        log(f"== {name}")
        try:
            seconds, runs = timed(list, map(_rounded, logged(case(races))))
            result = {name: {"date": date.today().isoformat(), "runs": runs}}
            _save({"setup": setup, "cases": done | result}, progress)
        except Exception:
            log(traceback.format_exc())
        else:
            done |= result
            log(f"== {name} took {seconds:.0f} s")
    if failed := [name for name in cases if name not in done]:
        raise SystemExit(f"These cases failed: {'; '.join(failed)}. Run again to retry them.")


def measure(data, progress):
    if lacking := missing(data):
        raise SystemExit("\n  ".join(["Missing (see docs/benchmarks.md):", *lacking]))
    setup = describe_setup(data)
    with tempfile.TemporaryDirectory() as folder:
        measure_cases(CASES, Races(data, folder), setup, progress)
