"""What is done differently on Windows. `.ci/platforms windows` also runs these under Wine."""

import os
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

import fastembed as fe
from fastembed.cli import main
from fastembed.files.atomic import CAN_REPLACE_MAPPED
from fastembed.files.locations import is_url
from fastembed.files.pipes import runs_of_lines
from fastembed.files.positions import read_at, write_at
from fastembed.files.reading import Decoding
from fastembed.files.scratch import scratch_file
from fastembed.runtime.machine import require_memory
from fastembed.runtime.threads import map_runs
from tests.helpers import planted_documents, python, refused, small_word2vec


def test_threads_share_a_file_and_no_byte_is_translated():
    pieces = [b"\r\n\x1a\n%04d" % number for number in range(500)]
    with scratch_file() as file:
        descriptor, backwards = file.fileno(), range(len(pieces))[::-1]
        map_runs(lambda n: write_at(descriptor, memoryview(pieces[n]), 8 * n), backwards, 4)
        assert map_runs(lambda n: read_at(descriptor, 8, 8 * n), range(len(pieces)), 4) == pieces


def test_a_drive_is_not_a_url():
    assert is_url("s3://bucket/news.txt")
    assert not is_url("C://data/news.txt")


def test_files_come_in_the_same_order_on_every_system(write, tmp_path):
    names = ["a/z.txt", "a-b/a.txt", "aB/a.txt"]  # "-" < "/" < "B" < "\\"
    for name in names:
        write(name, name)
    corpus = fe.Corpus(tmp_path / "*" / "*.txt", document="file")
    assert [words[0] for words in corpus] == names


def test_a_zip_may_hold_a_name_that_is_not_utf8(tmp_path):
    header, path = zipfile.ZipInfo("cafX.txt"), tmp_path / "old.zip"
    header.create_system = 3  # Unix
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(header, "tea")
    path.write_bytes(path.read_bytes().replace(b"cafX", b"caf\xe9"))
    assert list(fe.Corpus(path)) == [["tea"]]


def test_memory_is_measured():
    require_memory(2**28, "a matrix", "use less")
    with refused(MemoryError, "use less"):
        require_memory(2**50, "a matrix", "use less")


def test_a_mapped_file_is_replaced_or_the_refusal_is_explained(tmp_path):
    fe.Vectors(["old"], [[1]]).save(path := tmp_path / "vectors")
    mapped, new = fe.load(path, mmap=True), fe.Vectors(["new"], [[2]])
    if CAN_REPLACE_MAPPED:
        new.save(path)
    else:
        with refused(PermissionError, path, "mmap=True"):
            new.save(path)
    assert mapped["old"] == [1]
    assert list(fe.load(path)) == ["new" if CAN_REPLACE_MAPPED else "old"]
    assert list(tmp_path.iterdir()) == [path]


def test_a_resumed_run_replaces_its_checkpoint(tmp_path):
    def interrupt(model):
        if len(model.history_) == 2:
            raise KeyboardInterrupt

    documents, options = planted_documents(), {"epochs": 4, "checkpoint": tmp_path / "checkpoint"}
    with pytest.raises(KeyboardInterrupt):
        small_word2vec(callback=interrupt, **options).fit(documents)
    earlier = options["checkpoint"].read_bytes()
    assert len(small_word2vec(**options).fit(documents).history_) == 4
    assert options["checkpoint"].read_bytes() != earlier


def test_a_command_may_rewrite_a_saved_file_in_place(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fe.Corpus(["tea and more cake"]).save("corpus")
    assert main(["corpus", "corpus", "--split", "2", "-o", "corpus"]) == 0
    assert len(fe.load("corpus")) == 2
    fe.Vectors(["tea"], [[1, 2]]).save(path := "v.safetensors")
    assert main(["convert", path, "--quantize", "int8", "-o", path]) == 0
    assert fe.load(path).dtype == "int8"


def test_standard_input_gives_what_it_has_when_it_pauses(monkeypatch):
    reading, writing = os.pipe()
    with os.fdopen(reading, encoding="utf-8") as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        runs = runs_of_lines("-", Decoding(), 2**20)
        with os.fdopen(writing, "wb", buffering=0) as writer:
            writer.write(b"tea\r\nca")
            assert next(runs) == (b"tea\n", True)
            writer.write(b"ke")
        assert b"".join(run.lines for run in runs) == b"cake\n"


def test_redirected_output_is_utf8_with_line_feeds(tmp_path):
    fe.Vectors(["tea", "чай"], np.eye(2)).save(path := tmp_path / "vectors")
    with python("-m", "fastembed", "similar", path, "tea") as process:
        output = process.stdout.buffer.read()
    assert "чай".encode() in output
    assert output.endswith(b"\n")
    assert b"\r" not in output


def test_a_file_name_in_a_list_is_noticed_with_either_separator(write):
    path = write("tea", Path("folder", "news"))
    with pytest.warns(fe.FastembedWarning, match="pass Path objects"):
        fe.Corpus([str(path)])
