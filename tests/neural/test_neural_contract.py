"""What tests/test_contract.py asks of every model, for those that take labels, trees or lists."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV

import fastembed as fe
from fastembed import neural
from fastembed.loading.load import _NEURAL_MODELS
from fastembed.storage.contents import FORMAT_VERSION
from tests.helpers import assert_ctrl_c_stops, refused

RELEASED = Path(__file__).with_name("released")
TEXTS = ["Good tea", "bad tea, sadly", "", "good cake and more good tea", "Bad cake"]
LABELS = ["yes", "no", "no", "yes", "no"]
TREES = ["(1 (1 Good) (_ tea))", "(0 bad)", "(0 (0 (_ not) (1 good)) (_ new))"]
SMALL = {"vector_size": 3, "hidden_size": 2, "epochs": 2, "tokenizer": "words", "threads": 1}
VECTORS = fe.Vectors(["good", "tea", "bad", "cake", "fine"], np.arange(15).reshape(5, 3) / 15)
ENCODERS = ["dan", "rnn", "gru", "lstm", "cnn", "dcnn", "attention"]

# A model, what it is fitted on, and what it transforms.
CASES = {
    **{
        name: (neural.SentenceClassifier(**SMALL, encoder=name), (TEXTS, LABELS), TEXTS)
        for name in ENCODERS
    },
    "tree": (neural.TreeClassifier(**SMALL, vectors=VECTORS), (TREES,), TREES),
    "thoughts": (
        neural.SkipThoughts(**SMALL, vectors=VECTORS, freeze_vectors=True),
        ([TEXTS],),
        TEXTS,
    ),
}
cases = pytest.mark.parametrize("name", CASES)


def fitted(name):
    model, training, _ = CASES[name]
    return clone(model).fit(*training)


def answers(model, name):
    inputs = CASES[name][2]
    if name == "thoughts":
        extra = model.score_pairs(inputs, inputs[::-1])
    else:
        extra = model.predict_proba(inputs)
    return [*model.transform(inputs).ravel().tolist(), *extra.ravel().tolist()]


@cases
def test_a_model_repeats_and_survives_its_file_and_pickling(name, tmp_path):
    with ThreadPoolExecutor(2) as pool:
        model, again = pool.map(fitted, [name] * 2)
    model.save(tmp_path / "model")
    loaded = fe.load(tmp_path / "model", mmap=True)
    for other in (again, loaded, pickle.loads(pickle.dumps(model))):
        assert answers(other, name) == answers(model, name)
        assert other.vocabulary_ == model.vocabulary_
    assert loaded.history_ == model.history_
    assert loaded.get_params() == model.get_params() | {"vectors": None}


@cases
def test_a_row_is_the_same_in_any_batch(name):
    model, inputs = fitted(name), CASES[name][2]
    alone = np.concatenate([model.transform([one]) for one in inputs])
    np.testing.assert_allclose(model.transform(inputs), alone, atol=1e-6)
    assert model.transform([]).shape == (0, len(model.get_feature_names_out()))
    assert np.array_equal(clone(model).fit_transform(*CASES[name][1]), model.transform(inputs))
    with refused(ValueError, "fit"):
        clone(model).transform(inputs)


def released_path(name):
    return RELEASED / f"{name}-{FORMAT_VERSION}.safetensors"


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*.safetensors")), ids=lambda path: path.stem)
def test_a_released_file_gives_its_answers(path):
    """Never replace one. Running this module adds those that are missing."""
    expected = json.loads(path.with_suffix(".json").read_text())
    np.testing.assert_allclose(answers(fe.load(path), path.stem.split("-")[0]), expected, atol=1e-5)


def test_every_kind_has_a_file_of_this_version():
    assert {fe.load(released_path(name))._KIND for name in CASES} == set(_NEURAL_MODELS)


def test_grid_search():
    model = neural.SentenceClassifier(vector_size=8, hidden_size=8, epochs=5, threads=1)
    search = GridSearchCV(model, {"learning_rate": [1e-9, 0.02]}, cv=2, error_score="raise")
    search.fit(["good tea", "bad tea", "odd tea"] * 20, [2, 0, 1] * 20)
    assert (search.best_params_, search.best_score_) == ({"learning_rate": 0.02}, 1)


def test_ctrl_c_stops_training():
    setup = """
from fastembed.neural import SentenceClassifier
model = SentenceClassifier(epochs=10**6, validation_fraction=0, progress=True)
"""
    assert_ctrl_c_stops(setup, 'model.fit(["a b", "c"] * 50, [0, 1] * 50)', "loss")


if __name__ == "__main__":
    RELEASED.mkdir(exist_ok=True)
    for name in CASES:
        if not (path := released_path(name)).exists():
            (model := fitted(name)).save(path)
            path.with_suffix(".json").write_text(json.dumps(answers(model, name)) + "\n")
