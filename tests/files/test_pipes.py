"""Runs of whole lines, from files and from pipes."""

import io
import os

from hypothesis import given
from hypothesis import strategies as st

from fastembed.files.pipes import is_pipe, runs_of_lines
from fastembed.files.reading import Decoding
from tests.helpers import needs_posix, refused


@given(st.text("ab é\r\n"), st.integers(1, 20))
def test_runs_hold_whole_lines_and_keep_to_their_size(write, text, size):
    lines = [line.removesuffix("\n") + "\n" for line in io.StringIO(text, newline=None)]
    runs = [run.lines for run in runs_of_lines(write(text.encode()), Decoding(), size)]
    assert b"".join(runs).decode() == "".join(lines)
    longest = max((len(line.encode()) for line in lines), default=0)
    assert all(run.endswith(b"\n") and len(run) <= 2 * size + longest for run in runs)


@needs_posix("mkfifo")
def test_a_pipe_gives_what_it_has_when_it_pauses(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    assert is_pipe(path)
    runs = runs_of_lines(path, Decoding(), 2**20)
    with path.open("r+b", buffering=0) as writer:
        writer.write(b"tea\r\nca")
        assert next(runs) == (b"tea\n", True)
        writer.write(b"ke\njam")
        assert next(runs) == (b"cake\n", True)
    assert [run.lines for run in runs] == [b"jam\n"]


@needs_posix("mkfifo")
def test_a_pipe_of_compressed_bytes_is_refused(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    with path.open("r+b", buffering=0) as writer:
        writer.write(b"\x1f\x8b\x08\0")
        with refused(ValueError, "compressed with gzip"):
            next(runs_of_lines(path, Decoding(), 2**20))
