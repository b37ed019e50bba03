"""Doc2Vec with shared and several tags, and training it on."""

import numpy as np
import pytest

import fastembed as fe
from tests.embeddings.test_document_keys import with_ids
from tests.embeddings.test_documents import DOCUMENTS, VARIANTS, small
from tests.helpers import refused

TEXTS = [" x ".join(document) for document in DOCUMENTS]
GROUPS = [f"group{n % 6}" for n in range(120)]

variants = pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)


def nearest(vectors, queries):
    return [vectors.most_similar(query, topn=1)[0][0] for query in queries]


@variants
@pytest.mark.parametrize("options", [{}, {"threads": 2, "deterministic": True}], ids=str)
def test_a_shared_tag_stands_for_all_its_documents(variant, options):
    model = small(**variant | {"window": 1}, **options, epochs=8).fit(TEXTS, tags=GROUPS)
    assert list(model.doc_vectors_) == GROUPS[:6]
    assert nearest(model.doc_vectors_, model.transform(TEXTS[:12])) == GROUPS[:12]


@variants
def test_each_of_several_tags_learns(variant):
    tags = [(f"d{n}", group) for n, group in enumerate(GROUPS)]
    vectors = small(**variant | {"window": 1}, epochs=8).fit(TEXTS, tags=tags).doc_vectors_
    assert list(vectors)[:3] == ["d0", "group0", "d1"]
    groups = fe.Vectors(GROUPS[:6], vectors[GROUPS[:6]])
    found = nearest(groups, vectors[[own for own, _ in tags]])
    assert np.mean(np.equal(found, GROUPS)) > 0.9


def test_every_form_of_tags_gives_the_same_model():
    def matrix(tags):
        return small(epochs=1).fit(TEXTS[:3], tags=tags).doc_vectors_.matrix

    expected = matrix([[1, 2], [2, 3], [1, 3]])
    for tags in (np.array([[1, 2], [2, 3], [1, 3]]), iter([{2, 1}, (2, 3), np.array([1, 3])])):
        assert np.array_equal(matrix(tags), expected)
    assert np.array_equal(matrix([[7], 8, (9,)]), matrix(None))
    assert np.array_equal(matrix(dict.fromkeys("abc").keys()), matrix(None))
    assert len(matrix([[], 8, []])) == 1


@variants
def test_partial_fit_adds_tags_and_words_and_survives_the_file(variant, tmp_path):
    model = small(**variant, epochs=2).fit(TEXTS, tags=GROUPS)
    before = model.doc_vectors_
    model.save(tmp_path / "model")
    loaded = fe.load(tmp_path / "model", mmap=True)
    for copy in (model, loaded):
        copy.partial_fit(["fresh words x", TEXTS[1]], tags=["new", ["group1", "new"]])
    after = model.doc_vectors_
    assert list(after) == [*before, "new"]
    assert "fresh" in model.vocabulary_
    assert [tag for tag in before if not np.array_equal(before[tag], after[tag])] == ["group1"]
    assert after["new"].any()
    assert np.array_equal(loaded.doc_vectors_.matrix, after.matrix)
    model.save(tmp_path / "model")
    assert np.array_equal(fe.load(tmp_path / "model").transform(TEXTS), model.transform(TEXTS))


def test_new_documents_get_the_next_positions_or_their_ids():
    model = small(epochs=1).partial_fit(TEXTS[:2]).partial_fit(["new x"], update_vocabulary=False)
    assert list(model.doc_vectors_) == [0, 1, 2]
    assert "new" not in model.vocabulary_
    model.fit(with_ids(30, 7)).partial_fit(with_ids(7, 1))
    assert list(model.doc_vectors_) == [30, 7, 1]
    vectors = model.fit(with_ids("a", "b")).partial_fit(with_ids("c", "a")).doc_vectors_
    assert np.array_equal(vectors[2], vectors["c"])


def test_what_cannot_be_trained_on_is_refused():
    model = small(epochs=1).fit(TEXTS, tags=GROUPS)
    with refused(ValueError, "tags="):
        model.partial_fit(TEXTS)
    with refused(TypeError, "str"):
        model.partial_fit(TEXTS[:1], tags=[0])
    with refused(ValueError, "no tokens"):
        model.partial_fit([""], tags=["empty"])
    with refused(ValueError, "only fit", "train_words"):
        model.set_params(train_words=True).partial_fit(TEXTS, tags=GROUPS)


def test_frozen_words_stay_while_documents_learn():
    model = small(architecture="dm", epochs=1).fit(TEXTS)
    before = model.vectors_.matrix
    model.set_params(freeze="inputs").partial_fit(TEXTS[:1])
    assert np.array_equal(model.vectors_.matrix, before)
    assert model.doc_vectors_[120].any()


def test_a_checkpoint_knows_its_tags(tmp_path):
    model = small(epochs=1, checkpoint=tmp_path / "run").fit(TEXTS, tags=GROUPS)
    with refused(ValueError, "another list of tags"):
        model.fit(TEXTS, tags=sorted(GROUPS))


def test_a_fixed_window_is_never_shrunk():
    def matrix(**options):
        return small(architecture="dm", epochs=1, **options).fit(TEXTS).doc_vectors_.matrix

    assert np.array_equal(matrix(window=1), matrix(window=1, fixed_window=True))
    assert not np.array_equal(matrix(window=3), matrix(window=3, fixed_window=True))


@variants
def test_given_weights_infer_by_any_schedule(variant):
    schedule = {"epochs": 3, "learning_rate": 0.05, "final_learning_rate": 0.01}
    model = small(**variant, epochs=1).fit(TEXTS, tags=GROUPS)
    other = small(**variant, **schedule)
    other.set_weights(model.vocabulary_, model.get_weights(), tags=list(model.doc_vectors_))
    assert np.array_equal(other.doc_vectors_["group2"], model.doc_vectors_["group2"])
    assert np.array_equal(model.infer(TEXTS, **schedule), other.transform(TEXTS))
    assert np.array_equal(model.infer(TEXTS), model.transform(TEXTS))
    with refused(ValueError, "final_learning_rate"):
        model.infer(TEXTS, final_learning_rate=1)
