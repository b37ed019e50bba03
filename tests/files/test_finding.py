"""Which files a folder or a pattern stands for."""

from pathlib import Path

import pytest

import fastembed as fe
from tests.helpers import needs_posix, refused

NAMES = ["a/1.txt", "a/b/2.txt", "a.txt", "c1/4.txt", "c[1]/3.txt", "d.md"]


@pytest.fixture(autouse=True)
def _files(write, tmp_path, monkeypatch):
    """Each holds its own name."""
    monkeypatch.chdir(tmp_path)
    for name in [*NAMES, ".e.txt", "a/.git/5.txt"]:
        write(name, name)


def found(source):
    return [name for (name,) in fe.Corpus(source)]


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        (".", NAMES),
        ("**", NAMES),
        ("**/*", NAMES),
        ("**/*.txt", NAMES[:5]),
        ("*.txt", ["a.txt"]),
        ("a*", NAMES[:3]),
        ("*/[14].???", ["a/1.txt", "c1/4.txt"]),
        ("c[1]/*", ["c[1]/3.txt"]),
        (".*.txt", [".e.txt"]),
    ],
)
def test_patterns(pattern, names):
    assert found(pattern) == found([Path(pattern).absolute()]) == names


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("*.csv", "nothing matches this pattern"),
        ("a.txt/*", "nothing matches this pattern"),
        ("b.txt", "no such file"),
        ("Is this text?", "put it in a list"),
        ("a long text * " * 999, "put it in a list"),
    ],
    ids=lambda text: text[:20],
)
def test_a_name_that_finds_nothing(name, reason):
    with refused(FileNotFoundError, reason):
        fe.Corpus(name)


def test_side_files_are_left_out_unless_they_are_named(write):
    spark = ["_SUCCESS", ".1.txt.crc", "_temporary/0/part", "_committed_12", "_common_metadata"]
    for name in [*spark, "Thumbs.db", "desktop.ini", "~$book.xlsx", "_notes.txt"]:
        write(name, f"a/b/{name}")
    assert found("a/b") == found("a/b/*") == ["a/b/2.txt", "_notes.txt"]
    assert found("a/b/_SUCCESS") == ["_SUCCESS"]


def test_a_delta_table_is_refused(write):
    write("{}", "a/_delta_log/0.json")
    with refused(ValueError, "Delta table", "Arrow"):
        fe.Corpus("a")


@needs_posix("symbolic links for ordinary users")
def test_a_link_back_to_a_folder_above_is_not_followed():
    Path("a/b/up").symlink_to("..")
    assert found("a") == found("a/**/*.txt") == NAMES[:2]
