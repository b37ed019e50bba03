"""Pickles last as files do. Never replace or remove one in `released/`."""

import copy
import gzip
import json
import pickle

import joblib
import numpy as np
import pandas as pd
import pytest

import fastembed as fe
from tests.helpers import refused, run_python
from tests.promises import names_in
from tests.storage.test_released_files import FOLDER, TEXTS, answers

SPLIT_TEXTS = [text.replace(",", "") or "tea" for text in TEXTS]  # sound when cut at spaces
STEMS = sorted(path.name.removesuffix(".pickle.gz") for path in FOLDER.glob("*.pickle.gz"))


def unpickled(stem):
    return pickle.loads(gzip.decompress((FOLDER / f"{stem}.pickle.gz").read_bytes()))


def round_trip(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("stem", [stem for stem in STEMS if not stem.startswith("others")])
def test_a_released_pickle_gives_its_answers(stem, tmp_path):
    expected_exact, expected_close = json.loads((FOLDER / f"{stem}.json").read_text())
    (old := unpickled(stem)).save(tmp_path / "model")
    assert names_in(pickle.dumps(old)) == {"fastembed"}
    for opened in (old, round_trip(old), fe.load(tmp_path / "model")):
        exact, close = answers(opened)
        assert exact == expected_exact
        np.testing.assert_allclose(close, expected_close, atol=1e-5)


@pytest.mark.parametrize("stem", ["word2vec-1", "word2vec.tree-1", "lda-1", "variational-lda-1"])
def test_a_released_pickle_trains_on_as_its_file_does(stem):
    models = unpickled(stem), fe.load(FOLDER / f"{stem}.safetensors")
    first, second = (m.set_params(threads=1).partial_fit(["more milk in tea"]) for m in models)
    assert answers(first) == answers(second)


@pytest.mark.filterwarnings("ignore:Trying to unpickle estimator")  # of another scikit-learn
def test_released_pipelines_options_and_results():
    others = unpickled("others-1")
    for name, expected in json.loads((FOLDER / "others-1.json").read_text()).items():
        np.testing.assert_allclose(others[name].transform(TEXTS), expected, atol=1e-5)
    assert others["changed"].seed == 7
    assert others["function"].tokenizer is str.split
    assert list(others["function"].document_table()["id"]) == list("abcde")
    with refused(ValueError, "tokenizer="):
        others["functionless"].transform(TEXTS)
    assert (others["unfitted"].callback, others["unfitted"].checkpoint) == (len, None)
    assert not hasattr(others["unfitted"], "history_")
    assert others["results"][-4:] == [fe.load, fe.compare_topic_counts, fe.cpu_info, fe.GloVe]


def test_a_released_pickle_opens_without_an_import():
    program = "import gzip, pickle, sys; print(pickle.load(gzip.open(sys.argv[1])).n_topics)"
    assert run_python("-c", program, FOLDER / "lda-1.pickle.gz") == (0, "2\n", "")


def test_a_corpus_keeps_its_function_and_its_ids():
    dates = pd.date_range("2024-03-01", periods=len(TEXTS))
    corpus = fe.Corpus(pd.Series(SPLIT_TEXTS, dates), tokenizer=str.split, stop_words=["a"])
    assert names_in(pickle.dumps(corpus)) == {"fastembed"}
    for other in (round_trip(corpus), copy.copy(corpus), copy.deepcopy(corpus)):
        assert list(other) == list(corpus)
        assert (other.ids, other.tokenizer, other.stop_words) == (tuple(dates), str.split, {"a"})
    model = round_trip(fe.LDA(n_topics=2, iterations=1).fit(corpus))
    assert list(model.document_table()["id"]) == list(dates)
    assert np.array_equal(model.transform(SPLIT_TEXTS), model.transform(corpus))


class OwnState(fe.LSI):
    def __getstate__(self):
        return dict(vars(self))

    def __setstate__(self, state):
        self.__dict__ = state


class OwnTokenizer(fe.LSI):
    __slots__ = ("mark",)

    def __init__(self):
        super().__init__(n_topics=2, tokenizer=self.split)
        self.mark = " "

    def split(self, text):
        return text.split(self.mark)


class OwnOptions(fe.LSI):
    def __init__(self, size):
        super().__init__(n_topics=size)


class OwnVectors(fe.Vectors):
    def __init__(self, name):
        super().__init__(["tea"], [[1, 2]])
        self.name = name


def test_subclasses_pickle():
    for model in (OwnState(n_topics=2), OwnOptions(2), OwnTokenizer()):
        other = round_trip(model.fit(SPLIT_TEXTS))
        assert type(other) is type(model)
        assert np.array_equal(other.transform(TEXTS), other.fit(SPLIT_TEXTS).transform(TEXTS))
    vectors = round_trip(OwnVectors("mine"))
    assert (type(vectors), vectors.name, vectors["tea"].tolist()) == (OwnVectors, "mine", [1, 2])


def test_a_released_pickle_opens_as_a_subclass_with_its_own_way():
    model = OwnState.__new__(OwnState)
    model.__setstate__(dict(vars(unpickled("lsi-1"))))
    assert np.array_equal(model.transform(TEXTS), unpickled("lsi-1").transform(TEXTS))


def test_matrices_are_pickled_without_a_copy_and_can_be_mapped(tmp_path):
    model, buffers = unpickled("word2vec-1"), []
    data = pickle.dumps(model, 5, buffer_callback=buffers.append)
    assert np.shares_memory(
        pickle.loads(data, buffers=buffers).vectors_.matrix, model.vectors_.matrix
    )
    other, vectors = round_trip((model, model.vectors_))
    assert np.shares_memory(other.vectors_.matrix, vectors.matrix)
    joblib.dump(model, tmp_path / "model")
    base = joblib.load(tmp_path / "model", mmap_mode="r").vectors_.matrix
    while not isinstance(base, np.memmap):
        base = base.base
    assert np.array_equal(base, model.vectors_.matrix)


def test_a_vocabulary_among_the_options_names_nothing_private():
    model = fe.Word2Vec(freeze=fe.Vocabulary(["tea"], [3]))
    assert names_in(pickle.dumps(model)) == {"fastembed"}
    assert round_trip(model).freeze.counts.tolist() == [3]


def test_a_damaged_pickle_is_refused():
    data = pickle.dumps(fe.Vectors(["teapot"], [[1, 2]]))
    with refused(ValueError, "the pickle", "checksum"):
        pickle.loads(data.replace(b"teapot", b"teacup"))
