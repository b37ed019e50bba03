import json

import pytest

import fastembed as fe
from fastembed.cli import main
from tests.cli.classifying import NEW, as_lines, examples


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs the command in a folder of its own, and returns what it printed."""
    monkeypatch.chdir(tmp_path)

    def command(line, status=0):
        try:
            assert main(line.split()) == status
        except SystemExit as exit:
            assert exit.code == status  # noqa: PT017
        output, errors = capsys.readouterr()
        assert not (output if status else errors)
        return json.loads(output) if "--json" in line and not status else output or errors

    return command


@pytest.fixture(scope="module")
def fitted():
    labels, texts = zip(*examples(), strict=True)
    return fe.TextClassifier(threads=1).fit(texts, labels)


@pytest.fixture
def model(fitted, write, tmp_path):
    fitted.save(tmp_path / "model")
    write(as_lines(f"__label__{label} {text}" for label, text in examples()), "train.txt")
    write(
        as_lines(["label,kind,text", *(f"{y},{y}s,{text}" for y, text in examples())]), "train.csv"
    )
    write(as_lines(NEW), "new.txt")
    return fitted


@pytest.fixture
def predict(capsysbinary, tmp_path, monkeypatch, model):
    """Gives all that is written, since JSON Lines are not one value."""
    monkeypatch.chdir(tmp_path)

    def predict(line):
        assert main(["predict", "model", *line.split()]) == 0
        output, errors = capsysbinary.readouterr()
        assert not errors
        return output.decode(errors="surrogateescape")

    return predict
