"""Training and scoring a classifier from the shell, and mistakes in any of its commands."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest

import fastembed as fe
from tests.cli.classifying import NEW, as_lines, examples


@pytest.mark.parametrize(
    "source",
    ["train.txt", "train.csv --column text", "texts.txt --data train.csv", "corpus", "marked.txt"],
)
def test_training_from_each_place_that_labels_can_have(command, model, write, source):
    write(as_lines(text for _, text in examples()), "texts.txt")
    write(as_lines(f"{text} #{label}" for label, text in examples()), "marked.txt")
    command("corpus train.txt --label-prefix __label__ --tokenizer words -o corpus")
    source += " --label-prefix #" * (source == "marked.txt")
    facts = command(f"text-classifier {source} --threads 1 -o trained --json")
    assert (facts["documents"], facts["labels"], facts["multi_label"]) == (300, 3, False)
    np.testing.assert_array_equal(fe.load("trained").predict_proba(NEW), model.predict_proba(NEW))
    assert command(f"test trained {source} --json")["accuracy"] == model.score("train.txt")


def test_another_column_and_a_quantized_model(command, model):
    line = "text-classifier train.csv --column text --labels kind --threads 1"
    assert command(f"{line} -o full").startswith("full: 3 labels and 11 words")
    command(f"{line} --quantize -o small")
    assert fe.load("small").predict(NEW[:2]).tolist() == ["teas", "cakes"]
    expected = fe.load("full").quantize().predict_proba(NEW)
    np.testing.assert_array_equal(fe.load("small").predict_proba(NEW), expected)


def test_several_labels_in_a_cell(command, write):
    rows = ["tea; cake,leaf crumb", "tea,leaf pot", "cake,crumb oven", ",steel nut"] * 40
    write(as_lines(["tags,text", *rows]), "tags.csv")
    flags = "tags.csv --column text --labels tags --label-separator ;"
    line = f"text-classifier {flags} --threads 1 -o model"
    assert command(line).startswith("model: 2 labels (multi-label) and ")
    assert command(f"{line} --json")["multi_label"] is True
    assert command(f"test model {flags} --json")["accuracy"] == 1
    lines = command("predict model tags.csv --column text").splitlines()[:4]
    labels = [set(line.split()[::2]) for line in lines]
    assert labels == [{"tea", "cake"}, {"tea"}, {"cake"}, set()]


@pytest.mark.parametrize("source", ["t.csv --column text", "t.txt --data t.csv", "corpus"])
def test_labels_that_are_the_same_number_stay_apart(command, write, source):
    rows = [("1.1", "green leaf"), ("1.10", "sweet crumb"), ("2", "steel nut")] * 20
    write(as_lines(["label,text", *map(",".join, rows)]), "t.csv")
    write(as_lines(text for _, text in rows), "t.txt")
    command("corpus t.csv --column text --metadata label --tokenizer words -o corpus")
    for flags in ("", "--label-separator ;"):
        command(f"text-classifier {source} {flags} -o model")
        assert fe.load("model").classes_.tolist() == ["1.1", "1.10", "2"]
        assert command(f"test model {source} {flags} --json")["accuracy"] == 1
    command(f"labeled-lda {source} --labels label --tokenizer words --iterations 1 -o topics")
    assert fe.load("topics").labels_ == ["1.1", "1.10", "2"]
    write("label,text\n2,steel nut\n", "whole.csv")  # whose labels alone are numbers
    assert command("test model whole.csv --column text --json")["accuracy"] == 1


def test_scores_for_people_and_for_programs(command, model, write):
    write("__label__tea green leaf\n__label__jam sweet crumb\n", "test.txt")
    evaluation = model.evaluate("test.txt")
    assert command("test model test.txt") == f"{evaluation}\n"
    facts = command("test model test.txt --json")
    assert facts["calibration_error"] == evaluation.calibration_error
    assert {"label": "jam", "predicted": "cake", "count": 1} in facts["confusion"]
    jam = {"label": "jam", "precision": None, "recall": 0, "f1": 0, "support": 1}
    assert facts["table"][-1] == jam
    assert "NaN" not in json.dumps(facts)


def test_info_and_transform(command, model):
    assert "labels: 3 (Bolt-1, cake, tea)\n" in command("info model")
    assert command("info model --json")["labels"] == ["Bolt-1", "cake", "tea"]
    _, *rows = csv.reader(io.StringIO(command("transform model new.txt")))
    np.testing.assert_allclose(np.array(rows, float)[:, 1:], model.transform(NEW), atol=1e-5)


@pytest.mark.parametrize("quantize", [None, {}], ids=["bin", "ftz"])
def test_models_of_fasttext(command, write, tmp_path, quantize):
    from tests.classify import fasttext_models

    path = fasttext_models.train(tmp_path, fasttext_models.training_text(4), quantize)
    reference = fasttext_models.Reference(path)
    lines = Path("train.txt").read_text("utf-8").split("\n")[:-1]
    cells = [line.split("\t") for line in command(f"predict {path} train.txt").splitlines()]
    expected = [reference.top_labels(line)[0] for line in lines]
    assert [label for label, _ in cells] == [label for label, _ in expected]
    np.testing.assert_allclose([float(p) for _, p in cells], [p for _, p in expected], atol=1e-4)
    right = [line.startswith(f"__label__{y} ") for line, (y, _) in zip(lines, cells, strict=True)]
    assert command(f"test {path} train.txt --json")["precision"] == np.mean(right)
    assert command(f"info {path} --json")["labels"] == reference.classes
    assert len(command(f"transform {path} train.txt --label-prefix __label__ --json")) == len(lines)


@pytest.mark.parametrize(
    ("line", "mentions"),
    [
        ("text-classifier new.txt -o out", ["new.txt", "no line has a label", "--column"]),
        ("text-classifier train.csv -o out", ["train.csv", "looks like a table", "--column"]),
        ("text-classifier train.csv --labels label -o out", ["with --column,", "--label-prefix"]),
        ("predict model new.txt --id-column id", ["--id-column, --metadata and --delimiter need"]),
        ("predict model new.txt 3", ["3: no such file; for that many labels, write -k 3"]),
        ("predict model Who", ["no such file; to pass text itself, pipe it in"]),
        ("word2vec Who -o out", ["no such file; to pass text itself, pipe it in"]),
        ("text-classifier train.txt --labels kind -o out", ["'kind'", "--column", "--data"]),
        ("text-classifier train.txt --document file -o out", ["'label'", "--data"]),
        ("text-classifier train.csv --column text --labels y -o out", ["no column 'y'"]),
        ("lda train.txt --label-prefix __label__ --workers 2 -o out", ["--label-prefix"]),
        ("test model new.txt", ["no line has a label"]),
        ("evaluate model", ["fastembed test"]),
        ("test corpus train.txt", ["holds a Corpus, not a TextClassifier"]),
        ("predict new.txt model", ["new.txt", "fastText"]),
        ("predict model missing.txt -o out", ["missing.txt", "no such file"]),
        ("predict model new.txt --top 0", ["--top must be 1 or more"]),
        ("predict model new.txt --threshold 80", ["--threshold", "from 0 to 1"]),
        ("predict model new.txt --threads 0", ["--threads"]),
        ("predict model new.txt --keep", ["--keep needs a label or --threshold"]),
        ("predict model new.txt --keep jam", ["'jam'", "'Bolt-1', 'cake', 'tea'"]),
        ("predict model corpus --keep tea", ["no text", "original files"]),
        ("predict model bad.jsonl --column text -o out", ["bad.jsonl, line 3", "not valid JSON"]),
        ("predict model gap.jsonl --column text -o out", ["gap.jsonl, line 2", "missing values"]),
        ("predict model gap.jsonl --column body -o out", ["no column 'body'"]),
        ("predict model latin.txt -o out", ["latin.txt, line 2", "errors='replace'"]),
    ],
)
def test_mistakes_are_named(command, model, write, line, mentions):
    fe.Corpus(NEW).save("corpus")
    write('{"text": "tea"}\n\n{"text": \n', "bad.jsonl")
    write('{"text": "tea"}\n{"text": null}\n', "gap.jsonl")
    write(b"tea\ncaf\xe9\n", "latin.txt")
    error = command(line, status=1)
    assert [mention for mention in mentions if mention not in error] == []
    assert not Path("out").exists()
