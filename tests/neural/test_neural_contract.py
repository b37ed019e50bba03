"""What tests/test_contract.py asks of every model, for those that take labels, trees or lists."""

import gzip
import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import sklearn
import torch
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.utils.estimator_checks import check_estimators_unfitted

import fastembed as fe
from fastembed import neural
from fastembed.loading.load import _NEURAL_MODELS
from fastembed.storage import read_contents, write_contents
from fastembed.storage.contents import FORMAT_VERSION
from tests.docstrings import assert_docstrings_hold, documented_modules
from tests.helpers import assert_ctrl_c_stops, needs_posix, refused
from tests.promises import (
    assert_callback_works,
    assert_checkpoint_works,
    assert_each_call_sees_one_state,
    names_in,
)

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


@cases
def test_a_callback_gets_copies_and_can_stop_training(name):
    model, training, _ = CASES[name]
    assert_callback_works(model, training, lambda fitted: answers(fitted, name))


@cases
def test_a_checkpoint_resumes_after_any_epoch(name, tmp_path):
    model, training, _ = CASES[name]
    model = clone(model).set_params(epochs=3)
    assert_checkpoint_works(model, training, lambda m: answers(m, name), tmp_path / "run")


def test_a_checkpoint_knows_its_labels_and_when_training_stopped(tmp_path):
    model = neural.SentenceClassifier(**SMALL | {"epochs": 30}, patience=2, learning_rate=0.1)
    training = TEXTS * 8, ["yes", "no"] * 20
    assert len(model.fit(*training).history_) < 30
    assert_checkpoint_works(
        model,
        training,
        lambda m: [answers(m, "cnn"), m.validation_scores_.tolist()],
        tmp_path / "run",
    )
    model.set_params(checkpoint=tmp_path / "other").fit(*training)
    with refused(ValueError, "another set of examples"):
        model.fit(training[0], training[1][::-1])


@pytest.mark.parametrize("name", ["attention", "tree", "thoughts"])
def test_no_call_can_see_two_fits(name, tmp_path):
    _, training, inputs = CASES[name]
    of_inputs = ["transform", "predict", "predict_proba", "predict_nodes", "attention_weights"]
    arguments = {
        **dict.fromkeys(of_inputs, (inputs,)),
        **dict.fromkeys(["get_feature_names_out", "plot_loss"], ()),
        "score": ([TEXTS, TEXTS],) if name == "thoughts" else training,
        "score_pairs": (inputs, inputs),
        "save": (tmp_path / "model",),
    }
    assert_each_call_sees_one_state(fitted(name), arguments)


@cases
def test_a_pickle_names_nothing_private(name):
    assert names_in(pickle.dumps(fitted(name))) <= {"fastembed", "fastembed.neural"}


@cases
def test_the_callers_modes_change_nothing(name):
    expected = answers(fitted(name), name)
    for mode in (torch.autocast("cpu"), torch.no_grad(), torch.inference_mode()):
        with mode:
            assert answers(fitted(name), name) == expected


@cases
def test_float64_as_the_default_type(name, tmp_path):
    usual = fitted(name)
    expected = answers(usual, name)
    torch.set_default_dtype(torch.float64)
    try:
        assert answers(usual, name) == expected
        (model := fitted(name)).save(tmp_path / "model")
        expected = answers(model, name)
        assert answers(fe.load(tmp_path / "model"), name) == expected
    finally:
        torch.set_default_dtype(torch.float32)
    assert answers(fe.load(tmp_path / "model"), name) == expected


def test_a_file_with_float64_weights_opens(tmp_path):
    contents = read_contents(released_path("gru"), mmap=False, verify=True)
    for name in [name for name in contents.tensors if name.startswith("network.")]:
        contents.tensors[name] = contents.tensors[name].astype(np.float64)
    write_contents(tmp_path / "model", contents)
    loaded, released = fe.load(tmp_path / "model"), fe.load(released_path("gru"))
    assert answers(loaded, "gru") == answers(released, "gru")


@pytest.mark.parametrize("path", documented_modules("neural"), ids=lambda path: path.stem)
def test_docstrings(path):
    assert_docstrings_hold(path)


def released_path(name):
    return RELEASED / f"{name}-{FORMAT_VERSION}.safetensors"


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*.safetensors")), ids=lambda path: path.stem)
def test_a_released_file_gives_its_answers(path):
    """Never replace one. Running this module adds those that are missing."""
    expected = json.loads(path.with_suffix(".json").read_text())
    np.testing.assert_allclose(answers(fe.load(path), path.stem.split("-")[0]), expected, atol=1e-5)


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*.pickle.gz")), ids=lambda path: path.name)
def test_a_released_pickle_gives_its_answers(path):
    stem = path.name.removesuffix(".pickle.gz")
    expected = json.loads((RELEASED / f"{stem}.json").read_text())
    model = pickle.loads(gzip.decompress(path.read_bytes()))
    for opened in (model, pickle.loads(pickle.dumps(model))):
        np.testing.assert_allclose(answers(opened, stem.split("-")[0]), expected, atol=1e-5)


def test_every_kind_has_a_file_of_this_version():
    assert {fe.load(released_path(name))._KIND for name in CASES} == set(_NEURAL_MODELS)


def test_grid_search():
    model = neural.SentenceClassifier(vector_size=8, hidden_size=8, epochs=5, threads=1)
    search = GridSearchCV(model, {"learning_rate": [1e-9, 0.02]}, cv=2, error_score="raise")
    search.fit(["good tea", "bad tea", "odd tea"] * 20, [2, 0, 1] * 20)
    assert (search.best_params_, search.best_score_) == ({"learning_rate": 0.02}, 1)


def test_features_are_cross_validated_with_their_sentences():
    labels = np.random.default_rng(0).integers(2, size=120)
    model = neural.SentenceClassifier(**SMALL | {"epochs": 10}, encoder="dan", learning_rate=0.05)
    with sklearn.config_context(enable_metadata_routing=True):
        scores = cross_val_score(model, ["tea"] * 120, labels, cv=2, params={"features": labels})
    assert scores.tolist() == [1, 1]


@pytest.mark.parametrize("name", ["dan", "tree"])
def test_an_unfitted_classifier_raises_scikit_learns_error(name):
    check_estimators_unfitted(name, CASES[name][0])


@pytest.mark.parametrize("name", ["dan", "tree", "thoughts"])
def test_set_output_gives_data_frames(name):
    model, training, inputs = CASES[name]
    model = clone(model).set_output(transform="pandas")
    for frame in (model.fit_transform(*training), model.transform(inputs)):
        assert list(frame.columns) == list(model.get_feature_names_out())
        assert np.array_equal(frame, fitted(name).transform(inputs))


def test_a_rate_that_ruins_the_network_is_reported():
    with pytest.warns(fe.FastembedWarning, match="learning_rate=3 "):
        neural.SentenceClassifier(**SMALL, learning_rate=3).fit(TEXTS, LABELS)


@needs_posix("way to send SIGINT")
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
