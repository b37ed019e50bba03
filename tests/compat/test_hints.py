"""The native classes answer gensim's names with ours."""

import inspect
import re

import pytest

import fastembed as fe
from fastembed.compat._hints import HINTS, hints_of
from tests.helpers import refused

CLASSES = sorted({kind for kinds in HINTS for kind in kinds}, key=str)


def test_options():
    with refused(TypeError, "for workers= use threads=", "for sg= use architecture="):
        fe.Word2Vec(workers=4, sg=1)
    with refused(TypeError, "to fit", "vector_size=", "fastembed.compat.gensim"):
        fe.Word2Vec([["a", "b"]], size=3)
    with refused(TypeError, "n_topics="):
        fe.LDA(num_topics=3, alpha=0.1)
    with pytest.raises(TypeError, match="unexpected keyword argument 'colour'"):
        fe.LDA(colour=3)
    assert "threads" in inspect.signature(fe.Word2Vec).parameters


@pytest.mark.parametrize(
    ("owner", "name", "ours"),
    [
        (fe.Word2Vec(), "wv", "vectors_"),
        (fe.Word2Vec(), "build_vocab", "fit"),
        (fe.Word2Vec, "load", "fastembed.load"),
        (fe.Doc2Vec(), "dv", "doc_vectors_"),
        (fe.LDA(), "show_topics", "top_words"),
        (fe.Vectors(["a"], [[1]]), "key_to_index", "vocabulary.index"),
    ],
)
def test_attributes(owner, name, ours):
    with pytest.raises(AttributeError, match=f"'{name}'; use {ours}"):
        getattr(owner, name)
    assert not hasattr(owner, name)


def test_the_names_stay_free_for_users():
    class Trains:
        def train(self):
            return "mine"

    class Mine(fe.Word2Vec, Trains):
        def __init__(self, workers):
            super().__init__(threads=workers)

    model = Mine(workers=2)
    assert "wv" not in dir(model)
    model.wv = 1
    assert (model.train(), model.wv, model.threads) == ("mine", 1, 2)


@pytest.mark.parametrize("kind", CLASSES, ids=lambda kind: kind.__name__)
def test_each_hint_names_something_that_the_class_has(kind):
    for hint in hints_of(kind).values():
        name = re.match(r"\w+", hint)[0]
        assert hasattr(kind, name) or hint.startswith(("fastembed.", "vectors[")), hint
