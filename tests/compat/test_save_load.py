"""`SaveLoad` writes plain data into a model file."""

import io
import logging
from collections import Counter, OrderedDict, defaultdict
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse

import fastembed as fe
from fastembed.compat.gensim.corpora import Dictionary
from fastembed.compat.gensim.models import KeyedVectors
from fastembed.compat.gensim.utils import FakeDict, SaveLoad
from fastembed.storage import is_model_file
from tests.helpers import refused


class Holder(SaveLoad):
    def __init__(self, **attributes):
        vars(self).update(attributes)


class WithVectors(Holder):
    def _to_saved(self):
        return self.vectors, {"matrix": self.vectors.matrix}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model"


def saved_and_loaded(value, path, **options):
    Holder(value=value).save(path)
    return Holder.load(path, **options).value


@pytest.mark.parametrize(
    "value",
    [
        [None, True, 2**70, -0.5, float("inf"), "\ud800é", b"\xff", Path("a"), ["list", "same"]],
        {1: (2,), "1": {3}, (1, 2): frozenset("a"), None: {}},
        [Counter("aab"), OrderedDict(b=1, a=2), defaultdict(list, a=[1])],
        [np.float32, np.dtype("f4"), np.float32(0.1), np.int64(3), np.bool_(True), np.str_("a")],
        {f"word{n}": n for n in range(99)},
        {n: np.float32(n) for n in range(99)},
        [*range(99), "a", 0.5, True, None],
    ],
)
def test_plain_data_keeps_its_types(value, path):
    assert repr(saved_and_loaded(value, path)) == repr(value)
    assert is_model_file(str(path))


@pytest.mark.parametrize("mmap", [None, "r", "c"])
def test_arrays(mmap, path):
    grid = np.arange(6, dtype=np.float32).reshape(2, 3)
    arrays = [grid, grid.T, grid[0], grid > 2, grid[:0], np.array(7), np.array(["a", 1], object)]
    for found, array in zip(saved_and_loaded(arrays, path, mmap=mmap), arrays, strict=True):
        np.testing.assert_array_equal(found, array, strict=True)
        assert found.flags.writeable != isinstance(found, np.memmap)
    assert isinstance(saved_and_loaded(grid, path, mmap=mmap), np.memmap) == (mmap == "r")
    runs = [np.arange(n % 5) for n in range(99)]
    assert repr(saved_and_loaded(runs, path, mmap=mmap)) == repr(runs)
    sparse = scipy.sparse.csc_matrix(grid)
    assert (saved_and_loaded(sparse, path, mmap=mmap) != sparse).nnz == 0


def test_random_numbers_go_on_where_they_were(path):
    generator = np.random.RandomState(3)
    generator.normal()
    assert saved_and_loaded(generator, path).normal() == generator.normal()


def test_objects_within_objects_stay_shared(path):
    shared = FakeDict(3)
    inner, same, vectors = saved_and_loaded(
        [Holder(ids=shared), shared, fe.Vectors([7], [[1]])], path
    )
    assert (type(inner), len(same), list(vectors)) == (Holder, 3, [7])
    assert inner.ids is same


def test_the_native_object_is_the_file_and_its_matrix_is_stored_once(path):
    vectors = fe.Vectors(range(100), np.ones((100, 100)))
    WithVectors(vectors=vectors).save(path)
    assert list(fe.load(path)) == list(vectors)
    assert path.stat().st_size < 1.2 * vectors.matrix.nbytes
    assert SaveLoad.load(path).matrix.flags.writeable


def test_each_reader_names_the_other(path):
    Dictionary([["a"]]).save(path)
    with refused(ValueError, path, "SaveLoad.load"):
        fe.load(path)
    fe.Vectors(["a"], [[1]]).save(path)
    with refused(ValueError, path, "fastembed.load"):
        KeyedVectors.load(path)


def test_load_gives_the_saved_class_or_a_users_subclass(path):
    class Mine(Dictionary):
        pass

    Dictionary([["a"]]).save(path)
    assert type(KeyedVectors.load(path)) is Dictionary
    assert type(Mine.load(path)) is Mine


@pytest.mark.parametrize(("suffix", "start"), [(".gz", b"\x1f\x8b"), (".bz2", b"BZh")])
def test_compressed_files(suffix, start, path):
    WithVectors(vectors=fe.Vectors(["a"], [[2]])).save(path := path.with_suffix(suffix))
    assert path.read_bytes().startswith(start)
    assert SaveLoad.load(path).matrix.tolist() == fe.load(path).matrix.tolist() == [[2]]
    with refused(OSError, path, "mmap=None"):
        SaveLoad.load(path, mmap="r")


def test_open_files():
    Holder(value=np.ones(2)).save(file := io.BytesIO())
    file.seek(0)
    assert Holder.load(file).value.tolist() == [1, 1]


def test_what_is_not_plain_data_is_named_and_the_earlier_file_stays(path):
    Holder(value=1).save(path)
    holder = Holder(value=2, stream=[iter([])])
    with refused(TypeError, "'stream'", "ignore="):
        holder.save(path)
    with refused(TypeError, "'stream'"):
        Holder(stream=np.zeros(1, "datetime64[D]")).save(path)
    holder.value = holder
    with refused(TypeError, "refers to itself"):
        holder.save(path, ignore=["stream"])
    assert Holder.load(path).value == 1
    holder.save(path, ignore=["stream", "value"])
    assert (Holder.load(path).stream, holder.value) == (None, holder)


def test_of_a_function_only_the_name_is_saved(path):
    with pytest.warns(fe.FastembedWarning, match="only the name"):
        function = saved_and_loaded(print, path)
    with refused(NotImplementedError, "builtins.print", "assign"):
        function()


def test_a_damaged_file_is_refused(path):
    Holder(value=np.ones(9)).save(path)
    path.write_bytes(path.read_bytes()[:-1] + b"\0")
    with refused(ValueError, path, "checksum"):
        Holder.load(path)
    with refused(FileNotFoundError, "absent"):
        Holder.load(path.with_name("absent"))


def test_lifecycle_events(path, caplog):
    with caplog.at_level(logging.INFO, "gensim"):
        (holder := Holder()).add_lifecycle_event("made", colour="red")
    assert "red" in caplog.text
    holder.save(path)
    events = Holder.load(path).lifecycle_events
    assert [event["event"] for event in events] == ["made", "saving", "loaded"]
    holder.lifecycle_events = None
    holder.save(path)
    assert Holder.load(path).lifecycle_events is None
