"""`predict` as a filter in a pipe."""

import json
import os
import select
import tracemalloc

import pytest

from tests.cli.classifying import NEW, as_lines
from tests.helpers import needs_posix, python


@pytest.mark.parametrize("name", ["big.txt", "big.jsonl", "big.csv"])
def test_memory_does_not_grow_with_the_input(command, model, write, monkeypatch, name):
    monkeypatch.setattr("fastembed.cli.predict._BATCH_BYTES", 2**14)
    text = "green leaf " * 20
    head, line = {
        "big.txt": ("", f"__label__a {text}"),
        "big.jsonl": ("", json.dumps({"id": text, "text": text})),
        "big.csv": ("id,text\n", f"{text},{text}"),
    }[name]
    size = write(head + f"{line}\n" * 40_000, name).stat().st_size
    flags = "" if name.endswith(".txt") else "--column text --id-column id"
    tracemalloc.start()
    try:
        assert "40,000 documents" in command(f"predict model {name} {flags} --threads 2 -o out")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < size / 3


@pytest.mark.parametrize("form", ["lines", "json", "csv"])
@needs_posix("select for pipes")
def test_a_pipe_gets_each_answer_before_it_sends_more(model, tmp_path, form):
    flags = [] if form == "lines" else ["--column", "text"]
    head = ["text", *["pot"] * 40] if form == "csv" else []

    def ask(text, n_answers):
        process.stdin.write(text)
        process.stdin.flush()
        answers = b""
        while answers.count(b"\n") < n_answers:
            assert select.select([process.stdout], [], [], 120)[0], "no answer came"
            answers += (more := os.read(process.stdout.fileno(), 2**16))
            assert more, process.stderr.read()
        return answers.decode().splitlines()[-1].split("\t")[0]

    with python("-m", "fastembed", "predict", tmp_path / "model", "-", *flags) as process:
        tea, cake = (json.dumps({"text": text}) if form == "json" else text for text in NEW[:2])
        assert ask(as_lines([*head, tea]) + cake[:4], len(head) or 1) == "tea"
        assert ask(f"{cake[4:]}\n", 1) == "cake"
        assert process.communicate(timeout=120) == ("", "")
        assert process.returncode == 0


def test_a_reader_that_leaves_early(model, write, tmp_path):
    path = write("green leaf\n" * 500_000, "many.txt")
    with python("-m", "fastembed", "predict", tmp_path / "model", path) as process:
        assert process.stdout.readline().startswith("tea\t")
        process.stdout.close()
        assert (process.stderr.read(), process.wait(120)) == ("", 141)
