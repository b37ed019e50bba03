"""Users' text cannot drive a terminal, and reaches a pipe exactly."""

import json
import sys

import pytest

import fastembed as fe
from tests.helpers import needs_posix

WORD = "\x1b]0;title\a\x9b1m\u202eé"
SHOWN = r"\x1b]0;title\x07\x9b1m\u202eé"


@pytest.fixture
def terminal(monkeypatch):
    """Makes the named streams pass for terminals."""

    def terminal(*names):
        for name in names:
            monkeypatch.setattr(getattr(sys, name), "isatty", lambda: True)

    return terminal


@pytest.fixture
def _files(write, tmp_path):
    documents = [[WORD, "tea"]] * 9
    fe.Vectors(["tea", WORD], [[1], [2]]).save(tmp_path / "vectors")
    fe.LDA(n_topics=2, iterations=1).fit(documents).save(tmp_path / "lda")
    fe.Phrases().fit(documents).save(tmp_path / "phrases")
    write(json.dumps({"id": WORD, "text": WORD}), "new.jsonl")


@pytest.mark.usefixtures("_files")
@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("similar vectors tea", 0),
        ("topics lda", 0),
        ("transform lda new.jsonl --column text --id-column id", 0),
        ("transform phrases new.jsonl --column text", 0),
        pytest.param(f"convert vectors -o {WORD}.vec", 0, marks=needs_posix("such file names")),
        (f"info {WORD}", 1),
        (f"topics lda {WORD}", 2),
    ],
    ids=["similar", "topics", "ids", "documents", "file name", "error", "usage"],
)
def test_only_a_terminal_gets_control_characters_spelt_out(command, terminal, line, status):
    own, other = ("stderr", "stdout") if status else ("stdout", "stderr")
    terminal(other)
    piped = command(line, status)
    assert WORD in piped
    terminal(own)
    assert command(line, status) == piped.replace(WORD, SHOWN)


def test_a_key_cannot_forge_a_line(command, terminal):
    fe.Vectors(["tea", "a\n0.5\tb\r"], [[1], [2]]).save("vectors")
    terminal("stdout")
    assert command("similar vectors tea") == "1.0000\ta\\n0.5\tb\\r\n"
