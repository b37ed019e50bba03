import gzip
import os
import pickle

import lz4.frame
import pandas as pd
import pytest
import smart_open.compression
from hypothesis import given
from hypothesis import strategies as st

import fastembed as fe
from fastembed.corpus.readers.options import FileOptions
from fastembed.corpus.tokenizers import PLAIN, TextRules
from fastembed.distributed.shares import divide, files_of
from fastembed.distributed.survey import Survey
from tests.files.archives import tar_bytes, zip_bytes
from tests.helpers import needs_posix, refused


def read_shares(source, n_shares, **options):
    shares = divide(files_of(source), FileOptions(**options), n_shares)
    shares = [pickle.loads(pickle.dumps(share)) for share in shares]  # as workers get them
    return shares, [share.read(FileOptions(**options), PLAIN, threads=1) for share in shares]


@given(st.lists(st.text("ab é\r\n\ufeff", max_size=30), min_size=1, max_size=3), st.integers(1, 6))
def test_every_document_has_exactly_one_share(write, texts, n_shares):
    paths = [write(text, f"{number}.txt") for number, text in enumerate(texts)]
    whole, (_, corpora) = fe.Corpus(paths), read_shares(paths, n_shares)
    assert [document for corpus in corpora for document in corpus] == list(whole)
    survey = Survey.joined([Survey.of(corpus) for corpus in corpora])
    assert survey.n_documents == len(whole)
    counts = [dict(zip(s.vocabulary, s.vocabulary.counts, strict=True)) for s in (survey, whole)]
    assert counts[0] == counts[1]


def test_a_plain_file_is_cut_evenly(write):
    _, corpora = read_shares(write("".join(f"line {n:03}\r\n" for n in range(400))), 4)
    assert all(98 <= len(corpus) <= 102 for corpus in corpora)


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("packed.txt.gz", gzip.compress(b"a\nb\nc\nd\ne\n"), {}),
        ("packed.txt.lz4", lz4.frame.compress(b"a\nb\nc\nd\ne\n"), {}),
        ("one.zip", zip_bytes({"a": "a\nb\nc\nd\ne\n"}), {}),
        ("wide.txt", "a\nb\nc\nd\ne\n".encode("utf-16"), {"encoding": "utf-16"}),
        ("table.csv", b'n,text\n1,a\n2,"b\n"\n3,c\n4,d\n5,e\n', {"column": "text"}),
    ],
    ids=["gzip", "lz4", "zip", "utf-16", "table"],
)
def test_a_file_that_cannot_be_cut_is_dealt(write, name, content, options):
    _, (first, second) = read_shares(write(content, name), 2, **options)
    assert (list(first), list(second)) == ([["a"], ["c"], ["e"]], [["b"], ["d"]])


def test_a_codec_that_smart_open_has_gained_is_known(write, monkeypatch):
    monkeypatch.setitem(smart_open.compression._COMPRESSOR_REGISTRY, ".new", gzip.open)
    _, corpora = read_shares(write(gzip.compress(b"a\n" * 1000), "a.new"), 2)
    assert list(map(len, corpora)) == [500, 500]


@pytest.mark.parametrize(("name", "pack"), [("a.txt", bytes), ("a.gz", gzip.compress)])
def test_a_file_that_changes_after_it_was_divided_is_refused(write, name, pack):
    path = write(pack(b"ab\n" * 10), name)
    shares = divide([path], FileOptions(), 2)
    write(pack("éééé\n".encode() * 20), name)
    for share in shares:
        with refused(ValueError, path, "changed"):
            share.read(FileOptions(), PLAIN, threads=1)


def test_a_file_that_changes_while_an_earlier_one_is_read_is_refused(write):
    def split(text):
        write("a\nb\n", "second")
        return text.split()

    (share,) = divide([write("a\n" * 9, "first"), write("a\n", "second")], FileOptions(), 1)
    with refused(ValueError, "second", "changed"):
        share.read(FileOptions(), TextRules.of(split, None), threads=1)


def test_enough_packed_files_go_whole(write):
    paths = [write(gzip.compress(b"a\n"), f"parts/{n}.gz") for n in range(4)]
    shares, _ = read_shares(paths[0].parent, 2)
    assert [share.locations for share in shares] == [paths[:2], paths[2:]]


@pytest.mark.parametrize(
    ("name", "pack"),
    [("a.zip", zip_bytes), ("a.tgz", lambda files: gzip.compress(tar_bytes(files)))],
)
def test_an_archive_is_shared_by_its_members(write, tmp_path, monkeypatch, name, pack):
    write(pack({"_SUCCESS": "", **{f"{letter}.txt": letter for letter in "badc"}}), name)
    for source in (name, f"{name}/*.txt", "a.*"):
        monkeypatch.chdir(tmp_path)
        shares = pickle.dumps(divide(files_of(source), FileOptions(), 2))
        monkeypatch.chdir(tmp_path.parent)
        corpora = [share.read(FileOptions(), PLAIN, threads=1) for share in pickle.loads(shares)]
        assert list(map(list, corpora)) == [[["a"], ["b"]], [["c"], ["d"]]]


@pytest.mark.parametrize("n_shares", [1, 2, 3, 4, 7])
@pytest.mark.parametrize(
    ("kind", "options"),
    [("csv", {"column": "text"}), ("parquet", {}), ("xlsx", {"column": "text", "sheet": 0})],
)
def test_a_folder_of_tables_with_its_description(write, kind, options, n_shares):
    folder = write("", "_SUCCESS").parent
    for letter in "abc":
        save = getattr(
            pd.DataFrame({"text": [letter]}), "to_excel" if "sheet" in options else f"to_{kind}"
        )
        save(path := folder / f"{letter}.{kind}", index=False)
    write("x" * path.stat().st_size, "README.md")
    _, corpora = read_shares(folder, n_shares, **options)
    assert [document for corpus in corpora for document in corpus] == [["a"], ["b"], ["c"]]


@pytest.mark.parametrize(
    ("content", "mention"),
    [(tar_bytes({"a": "a\n" * 9999}), "tar archive"), (b"a\0\n\0" * 99, "UTF-16")],
    ids=["tar", "utf-16"],
)
def test_bytes_that_are_not_text_are_refused_before_they_are_cut(write, content, mention):
    with refused(ValueError, mention):
        divide([write(content)], FileOptions(), 2)


@pytest.mark.parametrize("source", ["-", [["a", "b"]], fe.Corpus(["a"]), iter(["a"])])
def test_only_files_can_be_shared(source):
    with refused(TypeError, "path"):
        files_of(source)


@needs_posix("mkfifo")
def test_a_pipe_and_a_saved_corpus_are_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    fe.Corpus(["a"]).save(tmp_path / "saved")
    for name in ("pipe", "saved"):
        with refused(ValueError, name, "files of text"):
            files_of(tmp_path / name)
