"""What a corpus and vectors keep through a file, and the files that C must never see."""

import numpy as np
import pandas as pd
import pytest

import fastembed as fe
from fastembed.storage import Contents, read_contents, write_contents
from tests.helpers import planted_documents, refused, small_word2vec


@pytest.fixture
def rewrite(tmp_path):
    """Saves something with other tensors in place of its own, under good checksums."""

    def rewrite(original, tensors):
        path = tmp_path / "rewritten"
        original.save(path)
        contents = read_contents(path, mmap=False, verify=True)
        for name, values in tensors.items():
            contents.tensors[name] = np.array(values, contents.tensors[name].dtype)
        write_contents(path, contents)
        return path

    return rewrite


def test_a_rewritten_corpus_that_fits_is_taken(rewrite):
    path = rewrite(fe.Corpus(["a a a", "b b c"]), {"offsets": [0, 1, 1, 6]})
    assert list(fe.load(path)) == [["a"], [], list("aabbc")]


@pytest.mark.parametrize(
    ("name", "values", "mention"),
    [
        ("tokens", [0, 0, 0, 1, 1, 3], "values outside 0 to 2"),
        ("tokens", [0, 0, 0, 1, 1, -1], "values outside 0 to 2"),
        ("offsets", [1, 3, 6], "from 0 to 6"),
        ("offsets", [-1, 3, 6], "from 0 to 6"),
        ("offsets", [0, 3, 5], "from 0 to 6"),
        ("offsets", [0, 3, 7], "from 0 to 6"),
        ("offsets", [], "from 0 to 6"),
        ("vocabulary.counts", [2, 2, 2], "counts do not match"),
    ],
)
def test_a_corpus_that_would_lead_out_of_bounds_is_refused(rewrite, name, values, mention):
    path = rewrite(fe.Corpus(["a a a", "b b c"]), {name: values})
    with refused(ValueError, path, mention):
        fe.load(path)


@pytest.mark.parametrize("weight", [0, -0.125, np.nan, np.inf, 1e300])
def test_one_weight_out_of_range_is_refused(rewrite, weight):
    path = rewrite(fe.Corpus.from_weights(np.array([[0.25], [0.5]])), {"weights": [weight, 0.5]})
    with refused(ValueError, path, "weights must be above 0"):
        fe.load(path)


def test_document_ids_come_back_with_their_types(tmp_path):
    ids = ["seven", 7, ("volume", 7)]
    corpus = fe.Corpus(pd.Series(["a b"] * 3, index=ids))
    corpus.save(tmp_path / "corpus")
    assert fe.load(tmp_path / "corpus").ids == corpus.ids == tuple(ids)


@pytest.mark.parametrize("shape", [(49, 20), (50, 19), (50, 21)])
def test_subword_vectors_of_another_shape_are_refused(rewrite, shape):
    model = small_word2vec(subwords=(3, 4, 50), epochs=1).fit(planted_documents())
    path = rewrite(model.vectors_, {"subwords.vectors": np.ones(shape)})
    with refused(ValueError, path, "'subwords.vectors'", "shape"):
        fe.load(path)


@pytest.mark.parametrize("mmap", [False, True])
def test_tensors_of_any_layout_come_back_equal_and_read_only(tmp_path, mmap):
    matrix = np.arange(24, dtype=np.float32).reshape(4, 6)
    tensors = {"turned": matrix.T, "cut": matrix[:, :5], "reversed": matrix[0, ::-1]}
    write_contents(tmp_path / "file", Contents("any", tensors=tensors))
    loaded = read_contents(tmp_path / "file", mmap=mmap, verify=True).tensors
    for name, tensor in tensors.items():
        assert np.array_equal(loaded[name], tensor)
        assert not loaded[name].flags.writeable
