import pytest


def pytest_pycollect_makemodule():
    pytest.importorskip("torch", reason="install the extra 'neural'")
