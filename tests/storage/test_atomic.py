"""A write that is cut off, by a full disk or a kill, leaves the earlier file whole."""

import errno
import os
import signal
import stat

import pytest

import fastembed as fe
from fastembed.files.atomic import replacing
from tests.helpers import needs_posix, refused, run_python

# Past RLIMIT_FSIZE a write fails as on a full disk, or the default action of SIGXFSZ kills.
PROGRAM = """
import resource, signal, numpy as np, fastembed as fe
vectors = fe.Vectors([f"w{{i}}" for i in range(1000)], np.ones((1000, 100)))
signal.signal(signal.SIGXFSZ, signal.{action})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
try:
    {call}
except OSError as error:
    print(isinstance(error, fe.FastembedError), error)
"""

writers = pytest.mark.parametrize(
    "call",
    [
        "vectors.save('target')",
        "fe.Corpus(np.ones((1000, 100), int)).save('target')",
        "vectors.export('target', format='word2vec-binary')",
        "vectors.export('target', format='glove')",
    ],
)


@writers
@needs_posix("limit on the size of files")
def test_a_full_disk(write, tmp_path, call):
    target = write("earlier", "target")
    _, output, _ = run_python("-Bc", PROGRAM.format(action="SIG_IGN", call=call), cwd=tmp_path)
    assert output.startswith("True target: ")
    assert target.read_text() == "earlier"
    assert list(tmp_path.iterdir()) == [target]


@writers
@needs_posix("limit on the size of files")
def test_a_kill(write, tmp_path, call):
    target = write("earlier", "target")
    status, _, _ = run_python("-Bc", PROGRAM.format(action="SIG_DFL", call=call), cwd=tmp_path)
    assert status == -signal.SIGXFSZ
    assert target.read_text() == "earlier"


@pytest.mark.parametrize("umask", [0o022, 0o177])
@needs_posix("umask")
def test_no_other_user_can_reach_a_draft_or_what_a_writer_puts_beside_it(write, tmp_path, umask):
    target = write("earlier", "target")
    target.chmod(0o600)
    usual = os.umask(umask)
    try:
        with replacing(target) as draft:
            assert draft.parent != tmp_path
            assert draft.parent.stat().st_mode & 0o777 == 0o700
            draft.write_text("secret")
            draft.with_name("scratch").write_text("secret")
    finally:
        os.umask(usual)
    assert (target.read_text(), stat.S_IMODE(target.stat().st_mode)) == ("secret", 0o600)
    assert list(tmp_path.iterdir()) == [target]


def test_a_save_needs_to_flush_the_file_but_not_its_folder(write, monkeypatch):
    def refuse_to_flush(is_kind):
        def fsync(descriptor):
            if is_kind(os.fstat(descriptor).st_mode):
                raise OSError(errno.EINVAL, "Invalid argument")

        monkeypatch.setattr(os, "fsync", fsync)

    target, vectors = write("earlier"), fe.Vectors(["a"], [[1]])
    refuse_to_flush(stat.S_ISREG)
    with refused(OSError, target):
        vectors.save(target)
    assert target.read_text() == "earlier"
    refuse_to_flush(stat.S_ISDIR)
    vectors.save(target)
    assert list(fe.load(target)) == ["a"]
