"""Doc2Vec and Doc2VecC, on whole models."""

import pickle

import numpy as np
import pytest

import fastembed as fe
from tests.helpers import assert_groups_are_recovered, planted_documents, refused

DOCUMENTS = planted_documents(n_documents=120, length=30)
VARIANTS = {
    "dbow": {},
    "dbow with words": {"train_words": True},
    "dbow tree": {"loss": "hierarchical"},
    "dm": {"architecture": "dm"},
    "dm sum": {"architecture": "dm", "combine": "sum", "fixed_window": True},
    "dm concat": {"architecture": "dm", "combine": "concat", "window": 1},
}


def small(**options):
    return fe.Doc2Vec(**({"vector_size": 20, "sample": 0, "min_count": 1, "threads": 1} | options))


@pytest.fixture(params=VARIANTS)
def variant(request):
    return VARIANTS[request.param]


@pytest.mark.parametrize(
    "options", [{}, {"threads": 3}, {"threads": 3, "deterministic": True}], ids=str
)
@pytest.mark.usefixtures("long_rounds")
def test_documents_gather_by_their_subject(variant, options):
    """A context that gave the subject away would leave the document's vector nothing to learn."""
    texts = [" x ".join(document) for document in DOCUMENTS]
    model = small(**(variant | {"window": 1}), **options).fit(texts)
    groups = np.arange(120) % 6
    assert list(model.doc_vectors_) == list(range(120))
    for queries in (range(120), model.transform(texts)):
        nearest = model.doc_vectors_.most_similar_batch(queries, topn=1).rows[:, 0]
        assert np.mean(nearest % 6 == groups) > 0.95


def test_an_inferred_document_finds_itself():
    documents = np.random.default_rng(0).integers(300, size=(100, 40))
    model = small(vector_size=50).fit(documents)
    nearest = model.doc_vectors_.most_similar_batch(model.transform(documents), topn=1).rows
    assert nearest[:, 0].tolist() == list(range(100))


def test_inference_changes_nothing_and_survives_the_file(variant, tmp_path):
    model = small(**variant, epochs=3).fit(DOCUMENTS, tags=[f"d{n}" for n in range(120)])
    first = model.transform(DOCUMENTS * 3)
    model.save(tmp_path / "model")
    model.set_params(threads=4, epochs=1, seed=9)
    for other in (model, fe.load(tmp_path / "model", mmap=True), pickle.loads(pickle.dumps(model))):
        assert np.array_equal(other.transform(DOCUMENTS[::-1]), first[:120][::-1])
        assert np.array_equal(other.doc_vectors_["d7"], model.doc_vectors_.matrix[7])


def test_empty_and_unknown_documents_keep_their_rows(variant):
    model = small(**variant, min_count=2).fit(["a b a b", "", "rare", "a"])
    assert model.doc_vectors_.matrix.any(axis=1).tolist() == [True, False, False, True]
    assert model.transform(["", "unknown", "b"]).any(axis=1).tolist() == [False, False, True]


def test_a_long_run_of_unknown_words_is_passed_over():
    model = small(architecture="dm", epochs=1).fit([[1, 2, 1, 2]])
    with pytest.warns(fe.FastembedWarning, match="none of the 3,000,000 tokens"):
        assert not model.transform(np.zeros((1, 3_000_000), np.int8)).any()


def test_dbow_has_word_vectors_only_when_asked(planted):
    with refused(AttributeError, "train_words"):
        _ = small(epochs=1).fit(DOCUMENTS).vectors_
    assert_groups_are_recovered(small(train_words=True, epochs=5).fit(planted).vectors_)


@pytest.mark.parametrize(
    ("tags", "builtin", "mentions"),
    [
        ([[], [], []], ValueError, ["no document has a tag"]),
        ([1, 1.0, [2]], TypeError, ["tags", "float"]),
        (["a", None, [["b"]]], TypeError, ["tags", "NoneType, list"]),
        ({"a", "b", "c"}, TypeError, ["tags", "each document"]),
        (["a", "b"], ValueError, ["2 tags for 3 documents"]),
        (["a", 1, 2], TypeError, ["tags", "all str"]),
        ("abc", TypeError, ["tags"]),
    ],
)
def test_bad_tags_are_refused(tags, builtin, mentions):
    with refused(builtin, *mentions):
        small().fit(["x y", "y z", "z x"], tags=tags)


def test_concatenation_needs_dm():
    with refused(ValueError, "architecture='dm'"):
        small(combine="concat").fit(DOCUMENTS)


def test_doc2vecc_learns_from_beyond_its_window(isa):
    """The fillers between them hide each document's own words from every window."""
    documents = [" x y ".join(document) for document in planted_documents()]
    model = fe.Doc2VecC(vector_size=20, window=1, sample=0, epochs=10, threads=1).fit(documents)
    words = [word for word in model.vocabulary_ if word not in "xy"]
    assert_groups_are_recovered(fe.Vectors(words, model.vectors_[words]), topn=5)


def test_doc2vecc_does_not_grow_with_the_documents(tmp_path):
    sizes = []
    for repeats in (1, 20):
        fe.Doc2VecC(epochs=1, sample=0).fit(DOCUMENTS * repeats).save(tmp_path / "model")
        sizes.append((tmp_path / "model").stat().st_size)
    assert sizes[1] - sizes[0] < 100
