import pytest

from tests.helpers import run_python

SUITE = {
    "test_plain.py": """
import os, pytest
def test_always(): pass
def test_sometimes():
    if "EXTRA" not in os.environ: pytest.skip("needs the extra")
""",
    "extra/conftest.py": """
import os, pytest
def pytest_pycollect_makemodule():
    if "EXTRA" not in os.environ: pytest.skip("the folder needs it", allow_module_level=True)
""",
    "extra/test_extra.py": "def test_inside(): pass",
    "pytest.ini": "",
}


@pytest.fixture
def run(tmp_path, write):
    for name, text in SUITE.items():
        write(text, name)

    def run(*options, **variables):
        options = "--disable-plugin-autoload", "-p", "tests.skipping", "--passed=passed", *options
        variables["PYTEST_ADDOPTS"] = ""
        return run_python("-m", "pytest", *options, cwd=tmp_path, env=variables)[:2]

    return run


def test_a_second_run_takes_what_the_first_skipped(run, tmp_path):
    assert run("-p", "xdist", "--numprocesses=1")[0] == 0
    assert (tmp_path / "passed").read_text() == "test_plain.py::test_always\n"
    status, output = run("--no-skips", EXTRA="1")
    assert status == 0
    assert "2 passed, 1 deselected" in output


def test_no_skips_fails_a_skipped_test_and_a_skipped_folder(run):
    status, output = run("--no-skips", "--continue-on-collection-errors")
    assert status == 1
    assert "would be skipped: Skipped: needs the extra" in output
    assert "would be skipped: Skipped: the folder needs it" in output
