"""gensim's own files open, and nothing that a pickle names is ever run."""

import gzip
import io
import os
import pickle
import shutil
from collections import Counter, OrderedDict, defaultdict

import gensim
import numpy as np
import pytest
import scipy.sparse
from gensim.test.utils import common_corpus, common_dictionary, common_texts, datapath

import fastembed as fe
from fastembed.compat import gensim as layer
from fastembed.compat.gensim._saving import Function, Record
from fastembed.compat.gensim._saving.unpickler import read_pickle
from tests.helpers import refused, run_python

load = layer.utils.SaveLoad.load


class Calls:
    """Pickles as this call, with this state."""

    def __init__(self, *reduced):
        self.reduced = reduced

    def __reduce__(self):
        return self.reduced


def through_pickle(value, protocol=4):
    return read_pickle(io.BytesIO(pickle.dumps(value, protocol)), "the file")


@pytest.fixture(scope="module")
def word2vec():
    return gensim.models.Word2Vec(common_texts, vector_size=8, min_count=1, workers=1, hs=1)


@pytest.mark.parametrize("protocol", [2, 3, 4, 5])
def test_plain_data_comes_back(protocol):
    plain = [
        {"a": (1, 2.5, None, b"\xff", b""), np.int64(3): {np.str_("é")}, frozenset("ab"): True},
        [Counter("aab"), OrderedDict(b=1), defaultdict(int, a=2)],
        [np.float32, np.dtype("f4"), np.float32(0.1), np.bool_(True), np.str_("")],
    ]
    found = through_pickle(plain, protocol)
    assert found == plain
    assert list(map(type, found[1] + found[2])) == list(map(type, plain[1] + plain[2]))
    grid = np.arange(6.0).reshape(2, 3)
    for array in [grid, grid.T, grid.astype(">i4"), grid[:0], np.array(["a", (1, 2)], object)]:
        found = through_pickle(array, protocol)
        np.testing.assert_array_equal(found, array)
        assert found.flags.writeable
        assert found.dtype.isnative
    sparse = scipy.sparse.csc_matrix(grid)
    assert (through_pickle(sparse, protocol) != sparse).nnz == 0


def test_random_numbers_go_on_where_they_were():
    generator = np.random.RandomState(3)
    generator.normal()
    assert through_pickle(generator).normal(size=3).tolist() == generator.normal(size=3).tolist()


def test_numpy_1s_names_are_read():
    generator = np.random.RandomState(3)
    state = generator.get_state(legacy=False)
    as_numpy_1 = Calls(np.random._pickle.__randomstate_ctor, ("MT19937",), state)
    data = pickle.dumps([np.float32(2), as_numpy_1], 3).replace(b"numpy._core", b"numpy.core")
    number, found = read_pickle(io.BytesIO(data), "the file")
    assert (number, found.rand()) == (2, generator.rand())


def test_classes_and_functions_become_inert():
    found = through_pickle([common_dictionary, hash, gensim.models.phrases.npmi_scorer])
    assert (type(found[0]), found[0].kind) == (Record, "Dictionary")
    assert found[0]["token2id"] == common_dictionary.token2id
    assert found[1:] == [Function("builtins.hash"), Function("gensim.models.phrases.npmi_scorer")]
    with refused(NotImplementedError, "builtins.hash"):
        found[1]("word")
    with refused(ValueError, "would call builtins.hash"):
        through_pickle(Calls(hash, ("word",)))


@pytest.mark.parametrize("function", [os.mkdir, np.load, eval, getattr, pickle.loads])
def test_any_other_name_is_refused(function, tmp_path):
    call = Calls(function, (str(tmp_path / "made"),))
    for value in [call, np.array([call]), defaultdict(function)]:
        with refused(ValueError, "the file", function.__name__, "refused"):
            through_pickle(value)
    assert not (tmp_path / "made").exists()


def test_numpys_constructors_get_no_unchecked_state():
    rebuild, arguments, _ = np.zeros(1).__reduce__()
    state = np.random.RandomState(0).get_state(legacy=False)
    state["state"]["pos"] = 10**6
    outside = scipy.sparse.csr_matrix(np.eye(2))
    outside.indices[1] = 99
    for value in [
        Calls(rebuild, arguments, (1, (9,), np.dtype("f8"), False, bytes(8))),
        Calls(rebuild, arguments, (1, (9,), np.dtype(object), False, [1])),
        Calls(*np.random.RandomState(0).__reduce__()[:2], state),
        np.zeros(1, [("field", object)]),
        outside,
    ]:
        with refused(ValueError, "damaged"):
            through_pickle(value)


@pytest.mark.parametrize(
    ("name", "mmap"), [("model", None), ("model", "r"), ("model.gz", None), ("model.bz2", None)]
)
def test_a_model_opens_with_its_side_files(word2vec, name, mmap, tmp_path):
    word2vec.save(str(tmp_path / name), sep_limit=0)
    model = layer.models.Word2Vec.load(tmp_path / name, mmap=mmap)
    assert model.wv.index_to_key == word2vec.wv.index_to_key
    np.testing.assert_array_equal(model.wv.vectors, word2vec.wv.vectors)
    np.testing.assert_array_equal(model.syn1neg, word2vec.syn1neg)
    assert isinstance(model.wv.vectors, np.memmap) == bool(mmap)
    assert model.lifecycle_events[:-1] == word2vec.lifecycle_events


@pytest.mark.parametrize("name", ["index", "index.gz"])
def test_a_sparse_matrix_in_side_files(name, tmp_path):
    index = gensim.similarities.SparseMatrixSimilarity(common_corpus, num_features=12)
    index.save(str(tmp_path / name), sep_limit=0)
    assert (load(tmp_path / name).index != index.index).nnz == 0


def test_a_side_file_that_is_missing_or_unsound_is_named(word2vec, tmp_path):
    word2vec.save(str(tmp_path / "model"), sep_limit=0)
    side = tmp_path / "model.syn1neg.npy"
    for content in [side.read_bytes()[:-9], b"", pickle.dumps([1])]:
        side.write_bytes(content)
        for mmap in (None, "r"):
            with refused(ValueError, side, "cut short"):
                load(tmp_path / "model", mmap)
    np.save(side, np.array([Calls(os.mkdir, (str(tmp_path / "made"),))]))
    with refused(ValueError, side, "plain numbers"):
        load(tmp_path / "model")
    side.unlink()
    with refused(FileNotFoundError, side, "copy it along"):
        load(tmp_path / "model")
    shutil.copy(datapath("lda_3_0_1_model"), tmp_path / "lda")
    shutil.copy(datapath("lda_3_0_1_model.expElogbeta.npy"), tmp_path / "lda.expElogbeta.npy")
    with refused(FileNotFoundError, "lda.state", "copy it along"):
        load(tmp_path / "lda")


def test_side_files_stay_in_their_folder(write):
    dictionary = gensim.corpora.Dictionary()
    vars(dictionary)["__numpys"] = ["/../secret"]
    with refused(ValueError, "must be a list of names"):
        load(write(pickle.dumps(dictionary)))


def test_other_files_get_a_clear_error(word2vec, write):
    whole = pickle.dumps(word2vec)
    for length in range(2, len(whole), len(whole) // 20):
        with refused(ValueError, "file.txt", "cut short"):
            load(write(whole[:length]))
    with refused(ValueError, "load_word2vec_format"):
        load(write("1 2\nking 0.5 1\n"))
    with refused(ValueError, "holds a list"):
        load(write(pickle.dumps([1])))
    with refused(ValueError, "ends in .gz"):
        load(write(gzip.compress(whole)))
    with refused(NotImplementedError, "gensim.models.nmf.Nmf"):
        load(datapath("nmf_model"))
    with refused(NotImplementedError, "LdaMallet", "malletmodel2ldamodel"):
        load(write(b"\x80\x02cgensim.models.wrappers.ldamallet\nLdaMallet\n)\x81."))
    for name in ["doc2vec_old", "word2vec_pre_kv_py3", "ft_kv_3.6.0.model.gz"]:
        with refused(NotImplementedError, name, "gensim 3"):
            load(datapath(name))


def test_files_of_gensim_3_open_as_in_gensim_4():
    path = datapath("model-from-gensim-3.8.0.w2v")
    ours, theirs = load(path), gensim.models.Word2Vec.load(path)
    assert ours.wv.key_to_index == theirs.wv.key_to_index
    assert ours.wv.get_vecattr("t", "count") == theirs.wv.get_vecattr("t", "count")
    np.testing.assert_array_equal(ours.syn1, theirs.syn1)
    path = datapath("phraser-3.6.0.model")
    assert load(path).phrasegrams == gensim.models.phrases.FrozenPhrases.load(path).phrasegrams


def test_the_native_readers_say_what_to_do(word2vec, tmp_path):
    for name in ["model", "model.gz"]:
        word2vec.save(str(tmp_path / name))
        for read in [fe.load, fe.Vectors.read]:
            with refused(ValueError, name, "fastembed convert", "fastembed.compat.gensim"):
                read(tmp_path / name)


def test_gensim_is_not_needed(word2vec, tmp_path):
    word2vec.save(str(tmp_path / "model"))
    program = """
import sys
sys.modules["gensim"] = None
from fastembed.compat import gensim
print(len(gensim.models.Word2Vec.load("model").wv))"""
    assert run_python("-c", program, cwd=tmp_path) == (0, "12\n", "")


def test_a_model_that_its_callbacks_refer_to_opens(tmp_path):
    metric = gensim.models.callbacks.PerplexityMetric(corpus=common_corpus)
    lda = gensim.models.LdaModel(common_corpus, 2, common_dictionary, callbacks=[metric])
    lda.save(str(tmp_path / "model"))
    loaded = load(tmp_path / "model")
    assert (loaded.print_topics(), loaded.metrics) == (lda.print_topics(), lda.metrics)


@pytest.mark.parametrize("kind", [gensim.models.LdaModel, gensim.models.LsiModel])
def test_a_model_from_pickle_dump_needs_no_side_files(kind, tmp_path):
    model = kind(common_corpus, 2, common_dictionary)
    for _ in "before", "after a save":
        (tmp_path / "whole.pkl").write_bytes(pickle.dumps(model))
        assert load(tmp_path / "whole.pkl").print_topics() == model.print_topics()
        model.save(str(tmp_path / "elsewhere"))
