"""What every reader of files shares: noticing a change, and explaining what cannot be read."""

import bz2
import gzip
import lzma
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import lz4.frame
import pytest
from smart_open.compression import get_supported_extensions

import fastembed as fe
from fastembed.files import compression, reading
from tests.files.archives import zip_bytes
from tests.helpers import needs_posix, refused

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

TEXT = "".join(f"word{n} {n}\n" for n in range(2000)).encode()
PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "lz4": lz4.frame.compress}
PACKERS["zst"] = zstd.compress
READERS = {
    "lines": (TEXT, fe.Corpus),
    "whole file": (TEXT, lambda path: fe.Corpus(path, document="file")),
    "table": (b"text\n" + TEXT, lambda path: fe.Corpus(path, column="text")),
    "counts": (b"1 0:1\n" * 2000, fe.Corpus.read_counts),
    "vectors": (TEXT, fe.Vectors.read),
    "first vectors": (TEXT, lambda path: fe.Vectors.read(path, limit=1)),
    "pairs": (b"a b 1\n" * 2000, fe.Vectors(["a", "b"], [[1], [2]]).evaluate_similarity),
}


def overwrite(path):
    path.write_bytes(path.read_bytes().replace(b"1", b"2"))


def append(path):
    """Within one tick of the clock, so that only the size tells."""
    before = path.stat()
    with path.open("ab") as file:
        file.write(b"\n")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def truncate(path):
    path.write_bytes(b"")


@pytest.fixture
def meanwhile(monkeypatch):
    """Changes a file after its first piece has been read."""

    def meanwhile(path, change):
        def pieces(location):
            rest = original(location)
            yield next(rest)
            change(path)
            yield from rest

        os.utime(path, (0, 0))
        for module in ("fastembed.files.reading", "fastembed.vectors.formats.reading"):
            monkeypatch.setattr(f"{module}.raw_pieces", pieces)

    original = reading.raw_pieces
    monkeypatch.setattr(reading, "PIECE_BYTES", 256)
    return meanwhile


@pytest.mark.parametrize("change", [overwrite, append, truncate])
@pytest.mark.parametrize(("content", "read"), READERS.values(), ids=READERS)
def test_a_file_that_changes_while_it_is_read_is_refused(write, meanwhile, content, read, change):
    meanwhile(path := write(content), change)
    with refused(ValueError, path, "changed"):
        read(path)


@pytest.mark.parametrize("extension", PACKERS)
def test_a_change_to_a_compressed_file_is_not_called_damage(write, meanwhile, extension):
    meanwhile(path := write(PACKERS[extension](TEXT * 50), f"a.{extension}"), truncate)
    with refused(ValueError, "changed"):
        fe.Corpus(path)


def test_a_file_behind_standard_input_is_watched_too(write, meanwhile, monkeypatch):
    meanwhile(path := write(TEXT), overwrite)
    with path.open() as file, refused(ValueError, "changed"):
        monkeypatch.setattr(sys, "stdin", file)
        fe.Corpus("-")


@needs_posix("way to replace an open file")
def test_a_rename_over_the_file_leaves_the_reader_the_old_one(write, meanwhile):
    meanwhile(path := write(TEXT), write("new", "other").replace)
    assert len(fe.Corpus(path)) == 2000


@needs_posix("mkfifo")
def test_a_named_pipe_may_be_written_while_it_is_read(tmp_path, meanwhile):
    os.mkfifo(pipe := tmp_path / "pipe")
    meanwhile(pipe, os.utime)
    writer = threading.Thread(target=pipe.write_bytes, args=[TEXT], daemon=True)
    writer.start()
    assert len(fe.Corpus(pipe)) == 2000
    writer.join()


@pytest.mark.parametrize("extension", PACKERS)
def test_a_damaged_compressed_file_is_explained(write, extension):
    packed = PACKERS[extension](TEXT)
    assert len(fe.Corpus(write(packed, f"a.{extension}"))) == 2000
    for damaged in (packed[:-20], packed[:20] + b"\xff" * 999, TEXT):
        with refused(Exception, f"a.{extension}", "cannot be decompressed", "cut short"):
            fe.Corpus(write(damaged, f"a.{extension}"))


def test_zstd_with_a_long_window_and_several_frames(write, tmp_path):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 28})
    assert len(fe.Corpus(write((packer.compress(TEXT) + packer.flush()) * 2, "a.ZST"))) == 4000
    fe.Vectors(["a"], [[1]]).export(tmp_path / "a.vec.zst")
    assert zstd.decompress((tmp_path / "a.vec.zst").read_bytes()) == b"1 1\na 1.00000000\n"


@pytest.mark.parametrize("piece", [1, 5, 2**16])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_joined_files_lose_their_byte_order_marks(write, monkeypatch, encoding, piece):
    monkeypatch.setattr(reading, "PIECE_BYTES", piece)
    path = write("\ufefftea 1\r\n\ufeff\ufeffcake 2\r\ufeffnu\ufefft 3".encode(encoding))
    words = ["tea", "cake", "nu\ufefft"]
    assert [document[0] for document in fe.Corpus(path, encoding=encoding)] == words
    assert list(fe.Vectors.read(path, encoding=encoding)) == words


def test_a_key_keeps_its_mark_in_a_file_that_starts_without_one(write):
    assert list(fe.Vectors.read(write("the 1\n\ufeffthe 2\n"))) == ["the", "\ufeffthe"]


def test_a_file_that_changes_while_it_is_sought_in_is_refused(write):
    with refused(ValueError, "changed"), reading.seekable(path := write(TEXT)):
        append(path)


def test_a_missing_codec_is_named(write, monkeypatch):
    path = write("earlier", "a.vec.lz4")
    monkeypatch.setitem(sys.modules, "lz4.frame", None)
    for use in (fe.Corpus, fe.Vectors(["a"], [[1]]).export):
        with refused(ValueError, path, "lz4.frame", "pip install"):
            use(path)
    assert (list(path.parent.iterdir()), path.read_text()) == ([path], "earlier")


def test_plain_text_is_read_without_importing_the_codecs(write):
    script = "import sys, fastembed; fastembed.Corpus(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script, write(TEXT)], text=True)
    assert "smart_open" not in modules.split()
    assert not set(compression._PLAIN_SUFFIXES) & set(get_supported_extensions())


class Downloads(BaseHTTPRequestHandler):
    """Sends only half of a file whose name starts with "cut"."""

    def do_GET(self):
        bodies = {"txt": TEXT, "gz": gzip.compress(TEXT), "zip": zip_bytes({"a.txt": TEXT})}
        body = bodies[self.path.removesuffix("?dl=1").rpartition(".")[2]]
        self.send_response(404 if "absent" in self.path else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if self.path.startswith("/cut") else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Downloads) as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
        thread.join()


@pytest.mark.parametrize("extension", ["txt", "txt.gz", "txt.gz?dl=1", "zip"])
@pytest.mark.parametrize("read", [fe.Corpus, fe.Vectors.read])
def test_a_download_arrives_whole_or_is_refused(site, read, extension):
    assert len(read(f"{site}/whole.{extension}")) == 2000
    with refused(Exception, f"{site}/cut.{extension}", "download", "cut short"):
        read(f"{site}/cut.{extension}")
    with refused(OSError, f"{site}/absent.{extension}", "404"):
        read(f"{site}/absent.{extension}")
