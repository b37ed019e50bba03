"""The cluster that `fit` starts keeps to itself. A mock stands in for all else on the network."""

import json
import os
from pathlib import Path

import pytest

from tests.helpers import ROOT, needs_proc, run_python

FIT_TWICE = """
import json, os, signal, sys
import ray
from fastembed import distributed
from tests.distributed.test_loopback import listening_addresses
from tests.helpers import small_word2vec

signal.signal(signal.SIGTERM, own := lambda *_: None)
before, addresses = dict(os.environ), set()
for _ in range(2):
    model = small_word2vec(epochs=1, callback=lambda _: addresses.update(listening_addresses()))
    distributed.fit(model, sys.argv[1], workers=2)
changed = [name for name in ("HOME", "RAY_AUTH_TOKEN") if os.getenv(name) != before.get(name)]
print(json.dumps([sorted(addresses), signal.getsignal(signal.SIGTERM) is own, changed]))
"""
# As /proc spells 127.0.0.1, the same address within IPv6, and ::1.
LOOPBACK = {"0100007F", "0000000000000000FFFF00000100007F", "00000000000000000000000001000000"}


def listening_addresses():
    """Of the processes that have this one's mock network."""
    mark, sockets = os.environ["MOCK_NETWORK_LOGS"].encode(), set()
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (
                mark in (process / "environ").read_bytes()
                or os.getpgid(int(process.name)) == os.getpgrp()
            ):
                sockets |= {str(link.readlink()) for link in (process / "fd").iterdir()}
        except OSError:  # it has ended, or is another user's
            continue
    rows = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.open()]
    return {r[1].split(":")[0] for r in rows if r[3] == "0A" and f"socket:[{r[9]}]" in sockets}


@pytest.fixture
def run_on_mock_network(tmp_path, monkeypatch):
    """With an empty home, and none of Ray's settings."""
    for name in [name for name in os.environ if name.startswith("RAY_") or "proxy" in name.lower()]:
        monkeypatch.delenv(name)
    (tmp_path / "home").mkdir()
    environment = {
        "HOME": str(tmp_path / "home"),
        "MOCK_NETWORK_LOGS": str(tmp_path),
        "PYTHONPATH": os.pathsep.join(map(str, [Path(__file__).with_name("mock_network"), ROOT])),
    }
    return lambda *arguments: run_python(*arguments, env=environment, start_new_session=True)


def test_the_mock_catches_an_attempt(run_on_mock_network, tmp_path):
    status, _, _ = run_on_mock_network("-c", "import socket; socket.getaddrinfo('a.invalid', 80)")
    assert (status, (tmp_path / "outside").read_text()) == (1, "a.invalid\n")


@needs_proc
def test_a_local_cluster_keeps_to_itself(run_on_mock_network, write, tmp_path):
    status, output, errors = run_on_mock_network("-c", FIT_TWICE, write("tea and cake\n" * 50))
    assert status == 0, errors
    addresses, has_own_handler, changed = json.loads(output.splitlines()[-1])
    assert set() < set(addresses) <= LOOPBACK
    assert (has_own_handler, changed) == (True, [])
    processes = (tmp_path / "processes").read_text()
    assert "worker.py" in processes  # so Ray's own processes had the mock too
    assert "dashboard.py" not in processes
    assert not (tmp_path / "outside").exists()
    assert not list((tmp_path / "home").iterdir())
