"""The command that measures the headline figures, and the tables that it generates."""

import json

import pytest

from bench import measure, pages, tables

SETUP = {"processor": "one", "commit": "a"}


def test_the_tables_are_those_of_the_results():
    results, names = pages.read_results(), []
    for page in pages.PAGES:
        text = page.read_text("utf-8")
        assert text == pages.filled(text, results), "run `python -m bench --rewrite`"
        names += [mark[2] for mark in pages.MARKS.finditer(text)]
    assert sorted(names) == sorted(tables.BLOCKS)


def test_the_results_have_every_case():
    assert pages.read_results().cases.keys() == measure.CASES.keys()


def case(seconds):
    return lambda _: [{"name": "ours", "seconds": seconds}]


def raising(error):
    def case(_):
        raise error

    return case


def saved_seconds(progress):
    cases = json.loads(progress.read_text())["cases"]
    return {name: case["runs"][0]["seconds"] for name, case in cases.items()}


def test_a_stopped_run_goes_on(tmp_path):
    progress = tmp_path / "progress.json"
    with pytest.raises(KeyboardInterrupt):
        measure.measure_cases(
            {"a": case(1.0), "b": raising(KeyboardInterrupt)}, None, SETUP, progress
        )
    measure.measure_cases({"a": case(9.0), "b": case(2.0)}, None, SETUP, progress)
    assert saved_seconds(progress) == {"a": 1, "b": 2}


@pytest.mark.parametrize("failing", [raising(ValueError), case(float("nan"))])
def test_a_case_that_fails_does_not_stop_the_others(tmp_path, failing):
    progress = tmp_path / "progress.json"
    with pytest.raises(SystemExit, match=r"failed: a\."):
        measure.measure_cases({"a": failing, "b": case(2.0)}, None, SETUP, progress)
    assert saved_seconds(progress) == {"b": 2}


@pytest.mark.parametrize("changed", SETUP)
def test_runs_of_two_setups_are_not_mixed(tmp_path, changed):
    progress = tmp_path / "progress.json"
    measure.measure_cases({"a": case(1.0)}, None, SETUP, progress)
    with pytest.raises(SystemExit, match=f"differs in: {changed}"):
        measure.measure_cases({"b": case(2.0)}, None, SETUP | {changed: "other"}, progress)
    assert saved_seconds(progress) == {"a": 1}


def test_all_that_is_missing_is_named_first(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(measure, "PEERS", ["numpy", "no-such-peer"])
    with pytest.raises(SystemExit) as error:
        measure.measure(tmp_path, tmp_path / "progress.json")
    for name in (*measure.FILES, "no-such-peer", "mallet"):
        assert name.split("/")[-1] in str(error.value)
    assert "numpy" not in str(error.value)
