"""The layer's Doc2Vec, beside gensim's."""

import copy
import gzip
import pickle
from collections import namedtuple

import numpy as np
import pytest
from gensim.models import doc2vec as theirs

import fastembed as fe
from fastembed.compat.gensim.models import KeyedVectors
from fastembed.compat.gensim.models.doc2vec import Doc2Vec, TaggedDocument, TaggedLineDocument
from tests.helpers import refused

TEXTS = np.random.default_rng(0).integers(200, size=(40, 30)).astype(str).tolist()
DOCUMENTS = [TaggedDocument(words, [n, f"group{n % 4}"]) for n, words in enumerate(TEXTS)]
PLAIN = [TaggedDocument(words, [n]) for n, words in enumerate(TEXTS)]
SMALL = {"vector_size": 24, "min_count": 1, "sample": 0, "workers": 1, "epochs": 30, "alpha": 0.05}
CALLS = [
    {"dm": 0},
    {"dm": 0, "dbow_words": 1, "hs": 1, "negative": 0, "window": 1},
    {"dm": 1, "window": 1, "hs": 1},
    {"dm": 1, "window": 1, "dm_concat": 1},
    {"dm": 1, "window": 1, "dm_concat": 1, "hs": 1, "negative": 0},
]
calls = pytest.mark.parametrize("call", CALLS, ids=str)


def share_found(model):
    found = [model.dv.most_similar([model.infer_vector(words)], topn=1)[0][0] for words in TEXTS]
    return np.mean([tag == number for number, tag in enumerate(found)])


@calls
def test_a_model_has_gensims_keys_shapes_and_name(call):
    options = SMALL | call | {"epochs": 1}
    mine, reference = Doc2Vec(DOCUMENTS, **options), theirs.Doc2Vec(DOCUMENTS, **options)
    assert str(mine) == str(reference)
    assert mine.dv.index_to_key == reference.dv.index_to_key
    assert mine.dv.key_to_index == reference.dv.key_to_index
    assert mine.wv.index_to_key == reference.wv.index_to_key
    for name in ("doc_count", "word_count"):
        assert mine.dv.get_vecattr("group1", name) == reference.dv.get_vecattr("group1", name)
    for name in {"syn1", "syn1neg"} & vars(reference).keys():
        assert getattr(mine, name).shape == getattr(reference, name).shape
    assert mine.estimate_memory() == reference.estimate_memory()


@calls
def test_gensims_file_infers_and_trains_on(call, tmp_path):
    reference = theirs.Doc2Vec(PLAIN, **SMALL | call)
    reference.save(str(tmp_path / "model"), sep_limit=0)
    model = Doc2Vec.load(tmp_path / "model")
    assert np.array_equal(model.dv.vectors, reference.dv.vectors)
    least = share_found(reference) - 0.1
    assert share_found(model) >= least > 0.7
    model.train(PLAIN, total_examples=model.corpus_count, epochs=2)
    model.epochs = reference.epochs
    assert share_found(model) >= least
    assert not np.array_equal(model.dv.vectors, reference.dv.vectors)


@calls
def test_copies_infer_the_same(call, tmp_path):
    model = Doc2Vec(DOCUMENTS, **SMALL | call | {"epochs": 2})
    expected, path = model.infer_vector(TEXTS[0]), tmp_path / "model"
    assert (expected.dtype, expected.shape) == (np.float32, (24,))
    model.save(path)
    loaded = [Doc2Vec.load(path), Doc2Vec.load(path, mmap="r")]
    for other in (*loaded, copy.deepcopy(model), pickle.loads(pickle.dumps(model))):
        assert np.array_equal(other.infer_vector(TEXTS[0]), expected)
        other.train(DOCUMENTS[:1], total_examples=1, epochs=1)
        assert np.array_equal(other.dv["group1"], model.dv["group1"])
        assert not np.array_equal(other.dv["group0"], model.dv["group0"])
    assert np.array_equal(fe.load(path).doc_vectors_[["3", "group1"]], model.dv[[3, "group1"]])


@pytest.mark.parametrize("kind", [Doc2Vec, theirs.Doc2Vec])
def test_a_loop_of_single_epochs_over_shuffled_documents_learns(kind):
    model, documents = kind(dm=0, **SMALL), list(PLAIN)
    model.build_vocab(documents)
    for epoch in range(40):
        np.random.default_rng(epoch).shuffle(documents)
        model.alpha = model.min_alpha = 0.05 - 0.001 * epoch
        model.train(documents, total_examples=len(documents), epochs=1)
    model.epochs = 30
    assert share_found(model) > 0.9


def test_an_update_adds_tags_and_keeps_the_known_vectors(caplog):
    model = Doc2Vec(DOCUMENTS, **SMALL | {"epochs": 1})
    before, more = model.dv[[7, "group2"]], [TaggedDocument(["new", "1"], [np.int64(41), "other"])]
    model.train(more, total_examples=1, epochs=1)
    assert "update=True" in caplog.text
    model.build_vocab(more, update=True)
    assert model.dv.index_to_key == [*range(42), *(f"group{n}" for n in range(4)), "other"]
    start = model.dv[[41, "other"]]
    model.train(more, total_examples=1, epochs=1)
    assert np.array_equal(model.dv[[7, "group2"]], before)
    assert (model.dv[[41, "other"]] != start).any(axis=1).all()


def test_inference_follows_changes_to_the_model():
    model = Doc2Vec(PLAIN, **SMALL | {"epochs": 2})
    changes = [
        lambda: model.wv.vectors.__setitem__(model.wv.get_index(TEXTS[0][3]), 1),
        lambda: model.train(PLAIN, total_examples=40, epochs=2),
        lambda: setattr(model, "negative", 2),
    ]
    for change in changes:
        before = model.infer_vector(TEXTS[0])
        change()
        assert not np.array_equal(model.infer_vector(TEXTS[0]), before)
    for words in ([], ["unknown"], np.array(["unknown"])):
        assert 0 < np.linalg.norm(model.infer_vector(words)) < 0.1


@pytest.mark.parametrize("name", ["lines.txt", "lines.csv", "lines.json", "lines.txt.gz"])
@pytest.mark.parametrize("space", [" ", "\r"])
def test_a_file_is_tagged_by_line(name, space, tmp_path):
    data = f"\ufeffa b,c\r\n\r\nb{space}a\r\nc".encode()
    (path := tmp_path / name).write_bytes(gzip.compress(data) if name.endswith("gz") else data)
    documents = list(TaggedLineDocument(path))
    assert documents == [(["a", "b,c"], [0]), ([], [1]), (["b", "a"], [2]), (["c"], [3])]
    models = Doc2Vec(documents, **SMALL), Doc2Vec(corpus_file=str(path), **SMALL)
    assert models[1].corpus_count == 4
    assert np.array_equal(*(model.dv.vectors for model in models))


def test_any_object_with_words_and_tags_is_a_document():
    Review = namedtuple("Review", "split words tags")
    reviews = [Review("train", tuple(words), np.array([n])) for n, words in enumerate(TEXTS)]
    models = [Doc2Vec(source, **SMALL | {"epochs": 1}) for source in (reviews, PLAIN)]
    assert np.array_equal(*(model.dv.vectors for model in models))


def test_words_and_tags_share_a_word2vec_file(tmp_path):
    model = Doc2Vec(DOCUMENTS, **SMALL | {"epochs": 1})
    model.save_word2vec_format(tmp_path / "both", True, binary=True, fvocab=tmp_path / "counts")
    read = KeyedVectors.load_word2vec_format(tmp_path / "both", binary=True)
    assert np.array_equal(read[["*dt_3", "*dt_group1"]], model.dv[[3, "group1"]])
    assert np.array_equal(read["3"], model["3"])


def test_a_model_takes_the_words_and_tags_of_another():
    first, second = Doc2Vec(**SMALL), Doc2Vec(dm_concat=1, **SMALL)
    first.build_vocab(DOCUMENTS)
    second.reset_from(first)
    second.train(DOCUMENTS, total_examples=second.corpus_count, epochs=1)
    assert second.dv.index_to_key == first.dv.index_to_key
    assert second.syn1neg.any()


def test_what_cannot_work_says_why():
    with refused(AttributeError, "TaggedDocument"):
        Doc2Vec(TEXTS)
    with refused(TypeError, "tags must be a list"):
        Doc2Vec([TaggedDocument(["a"], 3)])
    with refused(ValueError, "str(tag)"):
        Doc2Vec([TaggedDocument(["a"], [10**15])])
    with refused(NotImplementedError, "dm_tag_count"):
        Doc2Vec(dm_concat=1, dm_tag_count=2)
    with refused(NotImplementedError, "dv_mapfile"):
        Doc2Vec(dv_mapfile="vectors")
