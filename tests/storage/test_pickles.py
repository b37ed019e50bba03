"""Pickles last as files do. Never replace or remove one in `released/`."""

import copy
import gzip
import json
import pickle

import numpy as np
import pandas as pd
import pytest

import fastembed as fe
from tests.helpers import refused, run_python
from tests.promises import names_in
from tests.storage.test_released_files import FOLDER, TEXTS, answers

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
    corpus = fe.Corpus(pd.Series(TEXTS, dates), tokenizer=str.split, stop_words=["a"])
    assert names_in(pickle.dumps(corpus)) == {"fastembed"}
    for other in (round_trip(corpus), copy.copy(corpus), copy.deepcopy(corpus)):
        assert list(other) == list(corpus)
        assert (other.ids, other.tokenizer, other.stop_words) == (tuple(dates), str.split, {"a"})
    model = round_trip(fe.LDA(n_topics=2, iterations=1).fit(corpus))
    assert list(model.document_table()["id"]) == list(dates)
    assert np.array_equal(model.transform(TEXTS), model.transform(corpus))


class OwnState(fe.LSI):
    def __getstate__(self):
        return dict(vars(self))


class OwnOptions(fe.LSI):
    def __init__(self, size):
        super().__init__(n_topics=size)


class OwnVectors(fe.Vectors):
    def __init__(self, name):
        super().__init__(["tea"], [[1, 2]])
        self.name = name


def test_subclasses_pickle():
    for model in (OwnState(n_topics=2).fit(TEXTS), OwnOptions(2).fit(TEXTS)):
        other = round_trip(model)
        assert type(other) is type(model)
        assert np.array_equal(other.transform(TEXTS), other.fit(TEXTS).transform(TEXTS))
    vectors = round_trip(OwnVectors("mine"))
    assert (type(vectors), vectors.name, vectors["tea"].tolist()) == (OwnVectors, "mine", [1, 2])


def test_a_damaged_pickle_is_refused():
    data = pickle.dumps(fe.Vectors(["tea"], [[1, 2]]))
    with refused(ValueError, "the pickle", "checksum"):
        pickle.loads(data.replace(np.float32([1, 2]).tobytes(), np.float32([1, 3]).tobytes()))
