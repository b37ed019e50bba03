"""A classifier's file: made small, cut short, or holding what no classifier wrote."""

import pickle
from contextlib import suppress

import numpy as np
import pytest

import fastembed as fe
from fastembed.storage import read_contents, write_contents
from tests.classify.planted import classifier, planted, planted_sets, reloaded
from tests.helpers import refused

TEXTS, TOPICS = planted(800, n_topics=8)
NEW_TEXTS, NEW_TOPICS = planted(200, n_topics=8, seed=1)


@pytest.fixture(scope="module", params=[8, 0], ids=["dense", "sparse"])
def model(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("fastembed.classify.model.MOST_DENSE_LABELS", request.param)
        return classifier(subwords=(3, 4)).fit(TEXTS, TOPICS)


def saved_bytes(model, path):
    model.save(path)
    return path.read_bytes()


def test_a_byte_for_each_weight_hardly_moves_the_probabilities(model, tmp_path):
    smaller = model.quantize(None)
    most = 0.9 if model._fitted().learned.weights.is_sparse else 0.5  # which is mostly not weights
    sizes = [len(saved_bytes(each, tmp_path / "model")) for each in (smaller, model)]
    assert sizes[0] < most * sizes[1]
    expected = model.predict_proba(NEW_TEXTS)
    np.testing.assert_allclose(smaller.predict_proba(NEW_TEXTS), expected, atol=0.005)


def test_the_features_that_matter_stay(model, tmp_path):
    smaller = model.quantize(300)
    assert len(saved_bytes(smaller, tmp_path / "a")) < 0.1 * len(saved_bytes(model, tmp_path / "b"))
    assert smaller.score(NEW_TEXTS, NEW_TOPICS) > 0.98
    assert {word for word in model.vocabulary_ if word[0] == "t"} <= set(smaller.vocabulary_)


@pytest.mark.parametrize("max_features", [None, 300, 1])
def test_a_quantized_model_comes_back_exactly(model, tmp_path, max_features):
    smaller = model.quantize(max_features)
    expected = smaller.transform(NEW_TEXTS)
    assert np.isfinite(expected).all()
    for mmap in (False, True):
        assert np.array_equal(reloaded(smaller, tmp_path, mmap=mmap).transform(NEW_TEXTS), expected)
    assert np.array_equal(pickle.loads(pickle.dumps(smaller)).transform(NEW_TEXTS), expected)


def test_quantize_leaves_the_original(model, tmp_path):
    before = saved_bytes(model, tmp_path / "before")
    model.quantize(50).quantize(20)
    assert saved_bytes(model, tmp_path / "after") == before
    with refused(ValueError, "max_features"):
        model.quantize(0)


def test_a_quantized_model_keeps_several_labels():
    texts, marks = planted_sets()
    assert np.mean(classifier().fit(texts, marks).quantize(200).predict(texts) == marks) > 0.98


def test_a_cut_file(model, tmp_path, write):
    whole = saved_bytes(model, tmp_path / "whole")
    for length in np.linspace(0, len(whole) - 1, 30, dtype=int):
        with refused(ValueError, "cut.safetensors"):
            fe.load(write(whole[:length], "cut.safetensors"))


@pytest.fixture(params=["whole", "quantized"])
def path(request, tmp_path, both_layouts):
    model = classifier(subwords=(3, 3)).fit(TEXTS[:16], TOPICS[:16])
    (model.quantize() if request.param == "quantized" else model).save(tmp_path / "model")
    return tmp_path / "model"


def contents_of(path):
    return read_contents(path, mmap=False, verify=True)


def load_with(path, values=(), tensors=()):
    """The checksums are right, so only the checks of the contents can refuse it."""
    contents = contents_of(path)
    contents.values.update(values)
    contents.tensors.update(tensors)
    contents.tensors = {name: x for name, x in contents.tensors.items() if x is not None}
    write_contents(path.with_name("changed"), contents)
    return fe.load(path.with_name("changed"))


def test_tensors_of_the_wrong_size_or_type(path):
    assert load_with(path).score(TEXTS[:16], TOPICS[:16]) == 1
    tensors = contents_of(path).tensors
    for name, tensor in tensors.items():
        other_type = tensor.astype(np.int32 if tensor.dtype == np.float32 else np.float32)
        changes = [tensor[:-1], np.concatenate([tensor, tensor[-1:]]), tensor[None], other_type]
        changes += [tensor[:, :-1].copy()] if tensor.ndim == 2 else []
        changes += [] if name in ("frequencies", "vocabulary.counts") else [None]
        for changed in changes:
            with refused(ValueError, "changed"):
                load_with(path, tensors={name: changed})


@pytest.mark.parametrize("key", [-1, -(2**31), 2**31 - 1])
def test_keys_that_no_ngram_has(path, key):
    keys = contents_of(path).tensors["ngrams"].copy()
    keys[3] = key
    with refused(ValueError, "'ngrams'"):
        load_with(path, tensors={"ngrams": keys})


@pytest.mark.parametrize("byte", [0, 0x61, 0x80, 0xFF])
def test_tensors_of_one_byte_are_refused_or_harmless(path, byte):
    for name, tensor in contents_of(path).tensors.items():
        filled = np.full(tensor.nbytes, byte, np.uint8).view(tensor.dtype).reshape(tensor.shape)
        with suppress(fe.FastembedError), np.errstate(all="ignore"):
            model = load_with(path, tensors={name: filled})
            assert set(model.predict(TEXTS[:20])) <= set(range(8))


def test_values_out_of_range(path):
    buckets = contents_of(path).values["features"][3]
    rules = [(0, 3, 3, buckets), (33, 3, 3, buckets), (2, 4, 3, buckets), (2, -1, 3, buckets)]
    rules += [(2, 3, 65, buckets), (2, 3, 3, 0), (2, 3, 3, 2**30), (2, 3, 3, 2**32 + 5)]
    for name, values in {
        "features": [*([*rule, False] for rule in rules), [2, 3, 3, buckets, True], [2], None],
        "width": [0, -1, 1, 17, 2**40, 2.5, "8"],
        "link": ["tree", "probit", 3],
        "calibration": [[0, 0, 0, 0], [-1, 0, 0, 0], ["steep", 0, 0, 0], [1]],
        "n_documents": [-1, "many"],
        "label_form": ["other"],
    }.items():
        for value in values:
            with refused(ValueError, "changed"):
                load_with(path, {name: value})


@pytest.mark.parametrize(("place", "child"), [(0, -1), (0, 15), (0, 8), (0, 1), (13, 14)])
def test_a_tree_that_is_none(path, place, child):
    tree = np.arange(14, dtype=np.int32).reshape(7, 2)
    probabilities = load_with(path, {"link": "tree"}, {"tree": tree}).predict_proba(TEXTS[:5])
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-3)
    tree.flat[place] = child
    with refused(ValueError, "tree"):
        load_with(path, {"link": "tree"}, {"tree": tree})
