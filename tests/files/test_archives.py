"""Archives give what their unpacked folders give, or a refusal that says why not."""

import bz2
import gzip
import io
import lzma
import os
import struct
import tarfile
import zipfile
from pathlib import Path

import lz4.frame
import pandas as pd
import pytest

import fastembed as fe
from fastembed.files.archives import limits
from fastembed.files.finding import files_at
from fastembed.files.reading import raw_pieces
from tests.files.archives import tar_bytes, zip_bytes
from tests.helpers import ROOT, needs_posix, refused

LONG_NAME = "texts/é/" + "n" * 120
MEMBERS = {
    "texts/b.txt": "no last end",
    LONG_NAME: "\ufeffwindows\r\n",
    "texts/a/c.txt.gz": gzip.compress(b"packed\n"),
    "texts/a.txt": "tea and cake\nnut and bolt\n",
    "texts/empty": "",
    "texts/._a.txt": b"\0\5\x16\7",
    "__MACOSX/texts/a.txt": b"\0\5\x16\7",
}
NAMES = ["texts/a/c.txt.gz", "texts/a.txt", "texts/b.txt", "texts/empty", LONG_NAME]
LINES = ["packed", "tea and cake", "nut and bolt", "no last end", "windows"]
PACKERS = {
    "a.tar": tar_bytes,
    "gnu.tar": lambda members: tar_bytes(members, format=tarfile.GNU_FORMAT),
    "a.tar.gz": lambda members: gzip.compress(tar_bytes(members)),
    "a.TBZ2": lambda members: bz2.compress(tar_bytes(members)),
    "a.txz": lambda members: lzma.compress(tar_bytes(members)),
    "a.tar.lz4": lambda members: lz4.frame.compress(tar_bytes(members)),
    "decompressed by a browser.tgz": tar_bytes,
    "a.zip": zip_bytes,
    "stored.ZIP": lambda members: zip_bytes(members, zipfile.ZIP_STORED),
}

both_kinds = pytest.mark.parametrize("name", ["a.tar.gz", "a.zip"])


@pytest.fixture
def pack(write):
    return lambda members, name: write(PACKERS[name](members), name)


def lines_of(source, **options):
    return [" ".join(document) for document in fe.Corpus(source, **options)]


@pytest.mark.parametrize("name", PACKERS)
def test_an_archive_is_read_as_its_folder(pack, name):
    path = pack(MEMBERS, name)
    assert lines_of(path) == lines_of(path, tokenizer=str.split) == LINES
    assert fe.Corpus(path, document="file").ids == tuple(f"{path}/{name}" for name in NAMES)
    assert list(path.parent.iterdir()) == [path]


@both_kinds
def test_members_are_chosen_as_in_a_folder(pack, write, name):
    path = pack(MEMBERS, name)
    assert lines_of(path / "texts/a") == lines_of(f"{path}/**/*.gz") == ["packed"]
    assert lines_of(f"{path.parent}/*{name}/texts/b.txt") == ["no last end"]
    assert lines_of(write("beside", "z.txt").parent) == [*LINES, "beside"]
    with refused(FileNotFoundError, "no such file in the archive", "texts/b.txt"):
        fe.Corpus(path / "b.txt")


@both_kinds
@pytest.mark.parametrize("kind", ["csv", "parquet", "xlsx"])
def test_tables_in_an_archive(pack, name, kind):
    frame, buffer = pd.DataFrame({"text": LINES}), io.BytesIO()
    getattr(frame, "to_excel" if kind == "xlsx" else f"to_{kind}")(buffer)
    path = pack({f"{number}.{kind}": buffer.getvalue() for number in (2, 1)}, name)
    assert lines_of(path, column="text") == LINES * 2


@both_kinds
def test_a_reader_of_one_file_takes_the_only_member_or_a_named_one(pack, name):
    assert list(fe.Vectors.read(pack({"v/50d.txt": "tea 1 2", "v/._50d.txt": ""}, name))) == ["tea"]
    path = pack({"50d.txt": "tea 1 2", "counts": "1 0:2"}, name)
    assert fe.Corpus.read_counts(path / "counts").n_tokens == 2
    with refused(ValueError, "2 files", f"{path}/50d.txt"):
        fe.Vectors.read(path)


def test_links_lead_to_their_members(pack):
    hard, soft = (tarfile.LNKTYPE, "./a/1"), (tarfile.SYMTYPE, "../a/2")
    members = [("./a/1", "tea"), ("./a/2", hard), ("./b/3", soft), ("./a/1", hard)]
    assert lines_of(pack(members, "a.tar.gz")) == ["tea"] * 3


def test_names_are_those_that_unpacking_gives(write):
    unflagged = zip_bytes({"XX.txt": "tea"}).replace(b"XX", "é".encode())  # as by zip and Finder
    for content, name in [(unflagged, "é.txt"), (zip_bytes({"..\\a\\b": "tea"}), "a/b")]:
        path = write(content, "a.zip")
        assert fe.Corpus(path, document="file").ids == (f"{path}/{name}",)


@pytest.mark.parametrize(
    ("members", "name", "mention"),
    [
        ([("a", "tea"), ("a", "cake")], "a.zip", "a.zip/a: is in the archive more than once"),
        ({"a": "tea", "a/b": "cake"}, "a.tar", "a file and a folder of one name"),
        ({"a": (tarfile.SYMTYPE, "../outside")}, "a.tar", "does not lead to a file"),
        ({"a": (tarfile.FIFOTYPE, "")}, "a.tar", "a pipe"),
        ({"b.zip": zip_bytes({"a": "tea"})}, "a.tar", "within an archive"),
        ({".hidden": "tea"}, "a.zip", "holds no files"),
        ({"a": b"tea\ncaf\xe9"}, "a.zip", "a.zip/a, line 2"),
    ],
)
def test_a_member_that_cannot_be_read_is_named(pack, members, name, mention):
    with refused(ValueError, mention):
        fe.Corpus(pack(members, name))


def test_a_password_is_named(write):
    content = bytearray(zip_bytes({"a": "tea"}))
    content[content.index(b"PK\1\2") + 8] |= 1
    with refused(ValueError, "password"):
        fe.Corpus(write(content, "a.zip"))


TWO = {"a": "tea", "b": "cake"}
DAMAGED = {
    "cut between members.tar": tar_bytes(TWO)[:1024],
    "cut within a member.tar": tar_bytes(TWO)[:1538],
    "bad header.tar": tar_bytes(TWO)[:1024] + b"?" + tar_bytes(TWO)[1025:],
    "joined.tar": tar_bytes(TWO) * 2,
    "bad checksum.tgz": gzip.compress(tar_bytes(TWO))[:-8] + bytes(8),
    "cut.zip": zip_bytes(TWO)[:-30],
    "bad checksum.zip": zip_bytes(TWO, zipfile.ZIP_STORED).replace(b"cake", b"coke"),
    "page.zip": b"<html>Not found</html>",
}


@pytest.mark.parametrize("name", DAMAGED)
def test_a_damaged_archive_is_refused(write, name):
    with refused(Exception, name, "cannot be unpacked", "cut short, damaged"):
        fe.Corpus(write(DAMAGED[name], name))


@both_kinds
def test_an_archive_that_changes_after_it_was_listed_is_refused(pack, name):
    first, _ = files_at(pack(TWO, name))
    os.utime(pack({"a": "nut"}, name), (0, 0))
    with refused(ValueError, "changed"):
        list(raw_pieces(first))


@both_kinds
@needs_posix("/dev/fd")
def test_only_one_archive_is_open_at_a_time(write, name):
    def count_open_files(text):
        return [len(list(Path("/dev/fd").iterdir()))]

    paths = [write(PACKERS[name]({"b": "1", "a": "2"}), f"{n}{name}") for n in range(20)]
    before = count_open_files("")[0]
    assert max(fe.Corpus(paths, tokenizer=count_open_files).vocabulary) <= before + 3


@both_kinds
def test_the_limit_of_members(pack, monkeypatch, name):
    monkeypatch.setattr(limits, "MOST_MEMBERS", 3)
    assert len(fe.Corpus(pack(dict.fromkeys("abc", "tea"), name))) == 3
    with refused(ValueError, name, "more members than the limit of 3", "unpack it"):
        fe.Corpus(pack(dict.fromkeys("abcd", "tea"), name))


def test_headers_alone_are_enough_to_refuse(write):
    """Neither file holds what it announces, so nothing more can have been read."""
    header = tarfile.TarInfo("a")
    header.size = limits.FREE_BYTES
    with refused(ValueError, "200 times its size or 256 MiB"):
        fe.Corpus(write(gzip.compress(header.tobuf()), "a.tgz"))
    end = struct.pack("<4s28xQ16x4s", b"PK\6\6", limits.MOST_MEMBERS + 1, b"PK\6\7")
    with refused(ValueError, "more members"):
        fe.Corpus(write(end, "a.zip"))


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (zip_bytes(dict.fromkeys("ab", "a\n" * 2**18)), "a.zip"),
        (zip_bytes({"a.gz": gzip.compress(b"a\n" * 2**19)}), "packed twice.zip"),
        (zip_bytes({"xl/sheet.xml": "a\n" * 2**19}), "a.xlsx"),
        (gzip.compress(tar_bytes({"a": "a\n" * 2**19})), "a.tgz"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_limit_of_expansion(write, monkeypatch, content, name):
    monkeypatch.setattr(limits, "FREE_BYTES", 2**18)
    with refused(ValueError, name, "expands", "limit of 200 times"):
        fe.Corpus(write(content, name))


def test_the_manual_states_the_limits():
    page = (ROOT / "docs/how-to/files.md").read_text("utf-8")
    assert f"{limits.MOST_MEMBERS:,}" in page
    assert f"{limits.MOST_EXPANSION} times" in page
    assert f"{limits.FREE_BYTES // 2**20} MiB" in page


def test_archives_are_not_written(tmp_path):
    with refused(ValueError, "not written"):
        fe.Vectors(["a"], [[1]]).export(tmp_path / "a.tar.gz", format="glove")
    assert not list(tmp_path.iterdir())
