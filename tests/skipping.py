"""The options by which two runs share the tests, and leave none out."""

from pathlib import Path

import pytest


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")
    parser.addoption(
        "--passed", type=Path, help="leave out the tests in this file, and add those that pass"
    )


def pytest_configure(config):
    if path := config.getoption("--passed"):
        config.pluginmanager.register(PassedTests(path))


class PassedTests:
    """Lets a second run, where more is installed, take just the tests that the first could not."""

    def __init__(self, path):
        self.path = path
        self.names = set(path.read_text().splitlines() if path.exists() else ())
        self.unfinished = set()

    def pytest_collection_modifyitems(self, config, items):
        config.hook.pytest_deselected(items=[item for item in items if item.nodeid in self.names])
        items[:] = [item for item in items if item.nodeid not in self.names]

    def pytest_runtest_logreport(self, report):
        if not report.passed:
            self.unfinished.add(report.nodeid)
        elif report.when == "call":
            self.names.add(report.nodeid)

    def pytest_sessionfinish(self, session):
        if not hasattr(session.config, "workerinput"):  # xdist's controller hears of every test
            self.path.write_text("".join(f"{n}\n" for n in sorted(self.names - self.unfinished)))


def without_skip(report, config):
    if report.skipped and config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"would be skipped: {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return without_skip((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return without_skip((yield), collector.config)
