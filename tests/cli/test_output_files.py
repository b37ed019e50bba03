"""A command does not write over its inputs, or under a misleading name without a word."""

import os
import sys
import zipfile
from pathlib import Path

import pytest

import fastembed as fe
from fastembed.cli import main

LINES = "__label__tea green leaf pot\n__label__cake sweet crumb oven\n" * 10


@pytest.fixture(autouse=True)
def inputs(command, write):
    write(LINES, "z.txt")
    write("label\n" + "tea\ncake\n" * 10, "data.csv")
    Path("folder").mkdir()
    Path("folder/a.txt").write_text(LINES)
    (os.link if sys.platform == "win32" else os.symlink)("z.txt", "link")
    with zipfile.ZipFile("z.zip", "w") as archive:
        archive.write("z.txt")
    command("corpus z.txt -o corpus")
    command("lda z.txt --n-topics 2 --iterations 1 -o lda")


@pytest.mark.parametrize(
    "line",
    [
        "predict model z.txt -o z.txt",
        "predict model z.txt -o model",
        "text-classifier z.txt -o z.txt",
        "text-classifier z.txt --data data.csv -o data.csv",
        "word2vec z.txt -o z.txt",
        "word2vec folder z.txt -o ./z.txt",
        "word2vec z.txt -o link",
        "word2vec link -o z.txt",
        "word2vec folder -o folder/a.txt",
        "word2vec *.txt -o z.txt",
        "word2vec z.zip/z.txt -o z.zip",
        "word2vec - -o z.txt",
        "word2vec corpus -o corpus",
        "corpus z.txt -o z.txt",
        "transform lda z.txt -o z.txt",
        "transform lda z.txt -o lda",
        "topics lda --table -o lda",
        "report lda -o lda",
        "report lda --texts z.txt -o z.txt",
        "effects lda label --data data.csv -o data.csv",
        "prevalence lda label -o lda",
        "topics lda --table --labels data.csv -o data.csv",
        "report lda --labels data.csv -o data.csv",
        "prevalence lda label --labels data.csv -o data.csv",
        "corpus z.txt --stop-words folder/a.txt -o folder/a.txt",
        "lda z.txt --stop-words folder/a.txt -o folder/a.txt",
        "word2vec z.txt --initial-vectors folder/a.txt -o folder/a.txt",
    ],
)
def test_an_input_is_not_overwritten(command, monkeypatch, line):
    if line.startswith("predict"):
        command("text-classifier z.txt -o model")
    output = Path(line.split()[-1])
    before = output.read_bytes()
    with Path("z.txt").open() as redirected:
        monkeypatch.setattr(sys, "stdin", redirected)
        assert "would be overwritten; give -o another file" in command(line, status=1)
    assert output.read_bytes() == before


def test_what_may_be_saved_over_itself(command):
    command("corpus corpus --min-length 5 -o corpus")
    assert "pot" not in fe.load("corpus").vocabulary
    command("stability lda --runs 2 -o lda")
    assert len(fe.load("lda").stability_) == 2
    command("word2vec z.txt --sample 0 -o vectors.safetensors")
    command(
        "word2vec z.txt --sample 0 --initial-vectors vectors.safetensors -o vectors.safetensors"
    )
    assert (
        command("convert vectors.safetensors --limit 2 -o vectors.safetensors --json")["keys"] == 2
    )
    command("phrases z.txt --scoring npmi --threshold 0.1 -o phrases")
    expected = command("transform phrases z.txt")
    command("transform phrases z.txt -o z.txt")
    assert Path("z.txt").read_text() == expected != LINES


@pytest.mark.filterwarnings("always::fastembed.FastembedWarning")
@pytest.mark.parametrize(
    "line", ["transform lda z.txt", "topics lda --table", "effects lda label --data data.csv"]
)
def test_csv_under_another_extension_gets_a_warning(command, capsys, line):
    command(f"{line} -o out.csv")
    assert main([*line.split(), "-o", "out.parquet"]) == 0
    assert "out.parquet: is written as CSV" in capsys.readouterr().err
