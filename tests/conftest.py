import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import fastembed as fe

pytest_plugins = ["tests.skipping"]

os.environ.pop("RAY_ADDRESS", None)  # which would send the tests to a real cluster

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(params=fe.cpu_info().available)
def isa(request, monkeypatch):
    """Runs a test once for each instruction set that this CPU has."""
    monkeypatch.setenv("FASTEMBED_ISA", request.param)
    return request.param


@pytest.fixture
def long_rounds(monkeypatch):
    """Lets deterministic training use all its threads on a small corpus too."""
    monkeypatch.setattr("fastembed.embeddings.predictive.workload._ROUNDS_PER_DOUBLING", 2)
    monkeypatch.setattr("fastembed.embeddings.predictive.workload._SHORTEST_ROUND", 0)


@pytest.fixture(scope="session")
def data():
    """The folder of real data that docs/benchmarks.md describes."""
    if not os.environ.get("FASTEMBED_DATA"):
        pytest.skip("set FASTEMBED_DATA to the folder of real data")
    return Path(os.environ["FASTEMBED_DATA"])


@pytest.fixture
def write(tmp_path):
    """Writes text or bytes to a new file, exactly as given."""

    def write(content, name="file.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
