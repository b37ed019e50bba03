"""pytest's side of a run: the redirection, the guards, and a file of the outcomes."""

import json
import os
import random
import sys
from pathlib import Path

import numpy as np
import pytest

from . import redirect

_OUTSIDE = {
    "os.exec",
    "os.posix_spawn",
    "os.system",
    "socket.connect",
    "socket.getaddrinfo",
    "socket.gethostbyname",
    "socket.sendto",
    "subprocess.Popen",
}
_outcomes = {}


def _stay_inside(event, arguments):
    """Another process could import the real gensim, unseen."""
    if event in _OUTSIDE:
        raise PermissionError(f"these tests may use neither a network nor a program ({event})")


def pytest_configure(config):
    os.environ["PATH"] = ""  # so the tests that look for the fasttext program skip
    os.environ.pop("FT_HOME", None)
    redirect.install()
    sys.addaudithook(_stay_inside)


def pytest_pycollect_makeitem(collector, name, obj):
    """One module imports another's class of tests, which should count once."""
    if isinstance(obj, type) and obj.__module__.startswith("gensim.test.test_"):
        return None if obj.__module__ == collector.module.__name__ else []
    return None


@pytest.fixture(autouse=True)
def _same_draws_each_run():
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002 (the tests draw from the global generator)


def pytest_runtest_logreport(report):
    name = report.nodeid.partition("::")[2]
    if _outcomes.get(name, "passed") == "passed":
        _outcomes[name] = report.outcome


def pytest_sessionfinish(session, exitstatus):
    result = {"outcomes": _outcomes, "gensim_code": redirect.gensim_code_in_use()}
    Path("outcomes.json").write_text(json.dumps(result))
