import pickle
import stat

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import fastembed as fe
from fastembed.storage import Contents, model_file, read_contents, write_contents
from tests.helpers import ctrl_c_at, needs_posix, refused


@pytest.fixture
def vectors():
    return fe.Vectors(fe.Vocabulary(["tea", "", "a b\n\0\udc80"], [3, 2, 1]), np.eye(3, 2) + 1)


@pytest.fixture
def path(tmp_path, vectors):
    vectors.save(tmp_path / "model.safetensors")
    return tmp_path / "model.safetensors"


def same(first, second):
    return (
        first.vocabulary == second.vocabulary
        and np.array_equal(first.vocabulary.counts, second.vocabulary.counts)
        and np.array_equal(first.matrix, second.matrix)
    )


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize("keys", [["a", "", "b c\n\0\udc80"], [-(2**63), 0, 10**12], []])
def test_vectors_come_back(tmp_path, keys, mmap):
    vectors = fe.Vectors(keys, np.arange(5 * len(keys)).reshape(-1, 5))
    vectors.save(tmp_path / "v")
    assert same(fe.load(tmp_path / "v", mmap=mmap), vectors)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")  # in a finalizer
def test_ctrl_c_at_any_moment_of_a_load_is_not_taken_for_damage(path, vectors):
    interrupted = 0
    for moment in range(1500):
        try:
            with ctrl_c_at(moment):
                loaded = fe.load(path)
        except KeyboardInterrupt:
            interrupted += 1
    assert 100 < interrupted < 1400
    assert same(loaded, vectors)


def test_it_is_an_ordinary_safetensors_file(path, vectors):
    assert np.array_equal(load_file(path)["vectors"], vectors.matrix)


def test_a_mapped_model_survives_a_save_over_it(path, vectors):
    mapped = fe.load(path, mmap=True)
    mapped.save(path)
    fe.Vectors(["other"], [[1]]).save(path)
    assert same(mapped, vectors)


def test_every_cut_is_refused(path, write):
    whole = path.read_bytes()
    for content in [*(whole[:length] for length in range(len(whole))), whole + b"\0"]:
        with refused(ValueError, "cut.safetensors"):
            fe.load(write(content, "cut.safetensors"), mmap=True)


@pytest.mark.parametrize("flip", [0x01, 0x04, 0x80])
def test_no_damaged_byte_changes_the_result(path, vectors, write, flip):
    whole, messages = path.read_bytes(), []
    for position in range(len(whole)):
        damaged = bytearray(whole)
        damaged[position] ^= flip
        try:
            assert same(fe.load(write(damaged, "damaged")), vectors)
        except fe.FastembedError as error:
            messages.append(str(error))
    assert len(messages) > len(whole) - 16  # the header is padded with spaces
    assert all("damaged" in message for message in messages)


def test_mapping_skips_only_the_checksums_of_matrices(path, vectors, write):
    whole = path.read_bytes()
    damaged = write(whole.replace(vectors.matrix.tobytes(), bytes(24)))
    assert not fe.load(damaged, mmap=True).matrix.any()
    with refused(ValueError, "'vectors'", "checksum"):
        fe.load(damaged, mmap=True, verify=True)
    with refused(ValueError, "vocabulary", "checksum"):
        fe.load(write(whole.replace(b"tea", b"sea")), mmap=True, verify=False)


def test_foreign_and_newer_files_are_refused(path, vectors, write, monkeypatch):
    with refused(ValueError, "not a fastembed model"):
        fe.load(write(pickle.dumps(vectors)))
    save_file({"x": np.zeros(1)}, path)
    with refused(ValueError, "not one that fastembed wrote"):
        fe.load(path)
    write_contents(path, Contents("oracle"))
    with refused(ValueError, "'oracle'", "newer"):
        fe.load(path)
    with monkeypatch.context() as future:
        future.setattr(model_file, "FORMAT_VERSION", 99)
        vectors.save(path)
    with refused(ValueError, path, "version 99", "upgrade"):
        fe.load(path)
    with refused(FileNotFoundError, "absent"):
        fe.load(path.with_name("absent"))


@pytest.mark.parametrize(
    ("name", "tensor"),
    [
        ("vectors", np.zeros((2, 2), np.float32)),
        ("vectors", np.zeros((3, 2), np.float64)),
        ("vocabulary.offsets", np.array([0, 3, 2, 11])),
        ("vocabulary.counts", np.array([1])),
    ],
)
def test_parts_that_do_not_fit_are_refused_despite_good_checksums(path, name, tensor):
    contents = read_contents(path, mmap=False, verify=True)
    contents.tensors[name] = tensor
    write_contents(path, contents)
    with refused(ValueError, path, name):
        fe.load(path)


@needs_posix("symbolic links for ordinary users")
def test_saving_keeps_links_and_permissions(path, vectors, write):
    assert path.stat().st_mode == write("").stat().st_mode
    path.chmod(0o640)
    link = path.with_name("latest")
    link.symlink_to(path)
    fe.Vectors(["other"], [[1]]).save(link)
    assert link.is_symlink()
    assert list(fe.load(path)) == ["other"]
    assert stat.S_IMODE(path.stat().st_mode) == 0o640


def test_an_impossible_target_is_named(tmp_path, vectors):
    with refused(FileNotFoundError, "absent/model"):
        vectors.save(tmp_path / "absent/model")
    with refused(OSError, "not a regular file"):
        vectors.save(tmp_path)
