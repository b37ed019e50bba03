"""Files that threads read in parts, against Python's codec and against reading them in order."""

import gzip
import io
import os
import re
from contextlib import contextmanager
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastembed as fe
from fastembed._native.lines import abridge_ascii, count_line_feeds, with_line_feeds
from fastembed.corpus.readers.files import Files
from fastembed.corpus.readers.large_files import LargeFile
from fastembed.corpus.readers.options import FileOptions
from fastembed.files.locations import ByteRange
from tests.helpers import needs_posix, refused

GOOD = [b" ", b"\r", b"\n", b"a", b"x" * 31, b"tea and " * 9, *map(str.encode, "é茶😀\ufeff")]
BAD = [b"\x80", b"\xc3", b"\xe8\x8c", b"\xc0\xaf", b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"\xff"]
TEXT = "".join(f"word{n} {n}\n" for n in range(2000))

good_bytes = st.lists(st.sampled_from(GOOD)).map(b"".join)
any_bytes = st.lists(good_bytes | st.sampled_from(BAD), max_size=5).map(b"".join)
sizes = st.integers(4, 200)


@contextmanager
def blocks_of(size):
    with patch("fastembed.corpus.blocks.TEXT_BLOCK_SIZE", size):
        yield


def documents_in(text):
    unmarked = re.sub("(?m)^\ufeff+", "", io.StringIO(text, newline=None).read())
    return [line.split() for line in io.StringIO(unmarked)]


@given(any_bytes)
def test_line_ends(data):
    assert with_line_feeds(data) == re.sub(b"\r\n?", b"\n", data)
    assert count_line_feeds(data) == data.count(b"\n")


@given(any_bytes, st.integers(1, 200))
def test_abridged_pieces_keep_all_but_plain_ascii(data, size):
    def outline(data):
        return re.sub("[ -\x7f]+", "a", data.decode(errors="surrogateescape"))

    pieces = [abridge_ascii(data[start : start + size]) for start in range(0, len(data), size)]
    assert outline(b"".join(pieces)) == outline(data)


@pytest.mark.parametrize("tokenizer", ["whitespace", "words"])
@given(good_bytes, st.sampled_from(BAD), any_bytes, sizes, st.integers(1, 4))
def test_the_first_bad_byte_is_named(write, tokenizer, before, bad, after, block, threads):
    data, line = before + bad + b"." + after, len(re.findall(b"\r\n?|\n", before)) + 1
    later = write(b"damaged", "later.gz")
    for path in (write(data), write(gzip.compress(data), "file.gz")):
        with blocks_of(block), refused(ValueError, f"{path}, line {line}: not valid utf-8"):
            fe.Corpus([path, later], tokenizer=tokenizer, threads=threads)


@given(st.lists(good_bytes, min_size=1, max_size=4), sizes, st.integers(1, 4))
def test_large_and_small_files_in_a_row(write, contents, block, threads):
    paths = [write(data, f"{number}.txt") for number, data in enumerate(contents)]
    with blocks_of(block):
        corpus = fe.Corpus(paths, threads=threads)
    assert list(corpus) == [d for data in contents for d in documents_in(data.decode())]


@given(good_bytes, good_bytes, good_bytes, sizes)
def test_a_range_of_bytes(write, before, data, after, block):
    location = ByteRange(write(before + data + after), len(before), len(before + data))
    with blocks_of(block):
        corpus = fe.Corpus(Files([location], FileOptions()))
    assert list(corpus) == documents_in(data.decode())


def read_meanwhile(path, change):
    """Changes the file once it is open and its first part has been handed out."""

    def parts(file, size):
        rest = original(file, size)
        yield next(rest)
        change(path)
        yield from rest

    original = LargeFile.parts
    os.utime(path, (0, 0))
    with blocks_of(256), patch.object(LargeFile, "parts", parts):
        return fe.Corpus(path, threads=2)


@pytest.mark.parametrize("content", [b"", TEXT.upper().encode(), b"\xff" * len(TEXT) * 2], ids=len)
def test_a_file_that_changes_is_refused(write, content):
    with refused(ValueError, path := write(TEXT), "changed"):
        read_meanwhile(path, lambda path: path.write_bytes(content))


@needs_posix("way to replace an open file")
def test_a_rename_over_the_file_leaves_the_reader_the_old_one(write):
    assert list(read_meanwhile(write(TEXT), write("new", "other").replace)) == documents_in(TEXT)
    with refused(ValueError, "line 2001"):
        read_meanwhile(write(TEXT.encode() + b"\xff"), write("new", "other").replace)


@needs_posix("/dev/fd")
def test_no_file_stays_open(write):
    paths = [write(TEXT, f"{number}.txt") for number in range(9)]
    before = os.listdir("/dev/fd")  # noqa: PTH208
    with blocks_of(2**12):
        fe.Corpus(paths, threads=3)
    assert len(os.listdir("/dev/fd")) <= len(before)  # noqa: PTH208
