"""A write that is cut off, by a full disk or a kill, leaves the earlier file whole."""

import signal

import pytest

from tests.helpers import run_python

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
def test_a_full_disk(write, tmp_path, call):
    target = write("earlier", "target")
    _, output, _ = run_python("-Bc", PROGRAM.format(action="SIG_IGN", call=call), cwd=tmp_path)
    assert output.startswith("True target: ")
    assert target.read_text() == "earlier"
    assert list(tmp_path.iterdir()) == [target]


@writers
def test_a_kill(write, tmp_path, call):
    target = write("earlier", "target")
    status, _, _ = run_python("-Bc", PROGRAM.format(action="SIG_DFL", call=call), cwd=tmp_path)
    assert status == -signal.SIGXFSZ
    assert target.read_text() == "earlier"
