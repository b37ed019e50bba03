"""The helpers give gensim's own results, and what the layer lacks says so."""

import importlib
import inspect
from pathlib import Path

import gensim
import numpy as np
import pytest
from gensim.parsing import preprocessing as their_filters
from gensim.test import utils as their_samples
from hypothesis import given
from hypothesis import strategies as st

from fastembed.compat import gensim as layer
from fastembed.compat.gensim import utils
from fastembed.compat.gensim.parsing import preprocessing
from fastembed.compat.gensim.scripts.glove2word2vec import glove2word2vec
from fastembed.compat.gensim.test import utils as samples
from tests.helpers import refused

ASCII = "abYZ_19 .,'<>\t\n\x1c"
TEXTS = st.text(ASCII) | st.text(ASCII + "éÜßİΣ²٣中\u0301\xa0") | st.text()
FILTERS = [name for name in preprocessing.__all__ if name.startswith(("strip", "split", "lower"))]


@given(TEXTS | st.binary(), st.booleans(), st.integers(0, 3), st.integers(0, 6))
def test_simple_preprocess(text, deacc, low, high):
    options = text, deacc, low, high
    assert utils.simple_preprocess(*options) == gensim.utils.simple_preprocess(*options)


@given(TEXTS, st.booleans(), st.booleans())
def test_tokens_and_filters(text, lower, deacc):
    options = {"text": text, "lower": lower, "deacc": deacc}
    assert list(utils.tokenize(**options)) == list(gensim.utils.tokenize(**options))
    assert utils.deaccent(text.encode()) == gensim.utils.deaccent(text)
    for name in FILTERS:
        assert getattr(preprocessing, name)(text) == getattr(their_filters, name)(text)


def test_stems_and_the_default_filters():
    text = Path(their_samples.datapath("lee_background.cor")).read_text()
    words = " ".join({*text.split(), *utils.tokenize(text)})
    assert preprocessing.stem_text(words) == their_filters.stem_text(words)
    assert preprocessing.STOPWORDS == their_filters.STOPWORDS
    assert preprocessing.remove_stopwords("The system of a song") == "The song"
    lines = text.splitlines()[:20]
    assert preprocessing.preprocess_documents(lines) == their_filters.preprocess_documents(lines)


def test_a_missing_text_is_a_type_error():
    with pytest.raises(TypeError, match="float"):
        utils.simple_preprocess(float("nan"))


@pytest.mark.parametrize(
    "use",
    [
        lambda u: [u.is_corpus(x)[0] for x in ([], [[]], [(0, 1)], [[(0, 1)]], [["ab"]], 7, "ab")],
        lambda u: list(u.is_corpus(iter(samples.common_corpus))[1]),
        lambda u: [u.is_empty(x) for x in ([], [[]], (x for x in []))],
        lambda u: (u.get_max_id([[]]), list(u.dict_from_corpus([[(2, 1)]]).iteritems())),
        lambda u: [list(u.grouper(range(5), 2)), list(u.chunkize("abc", 2))],
        lambda u: [list(u.ClippedCorpus("abc", 2)), len(u.ClippedCorpus("abc", 9))],
        lambda u: [*u.RepeatCorpus("ab", 3), *iter(u.SlicedCorpus(iter("abc"), slice(1, 3)))],
        lambda u: [
            u.keep_vocab_item("a", n, 2, lambda *_, r=r: r) for n in (1, 2) for r in range(3)
        ],
        lambda u: (u.prune_vocab(counts := {"a": 1, "b": 2, "c": 5}, 3), counts),
        lambda u: (u.revdict({1: "a"}), u.flatten([1, ["ab", [(2, 3)]]])),
        lambda u: [u.smart_extension(name, ".x") for name in ("a", "a.b", "a.b.gz", "a.bz2")],
        lambda u: (u.to_utf8(b"\xe9", encoding="latin1"), u.to_unicode(b"\xc3\xa9")),
        lambda u: [u.effective_n_jobs(n) for n in (None, 3, -1, -999)],
        lambda u: (u.get_random_state(np.int32(3)).rand(), u.get_random_state(None)),
    ],
)
def test_small_helpers(use):
    assert use(utils) == use(gensim.utils)


def test_files(write):
    with samples.temporary_file("text.gz") as path:
        utils.save_as_line_sentence([["a", "é"], []], path)
        with utils.open_file(path) as file:
            assert file.read() == "a é\n\n".encode()
    assert not Path(path).parent.exists()
    assert glove2word2vec(write("a 1 2\nb 3 4.5\n"), output := write("", "out")) == (2, 2)
    assert gensim.models.KeyedVectors.load_word2vec_format(output)["b"].tolist() == [3, 4.5]


def test_the_samples(monkeypatch):
    assert samples.common_texts == their_samples.common_texts
    assert samples.common_corpus == their_samples.common_corpus
    assert samples.datapath("lee.cor") == their_samples.datapath("lee.cor")
    monkeypatch.setattr("sys.path", [])
    with refused(NotImplementedError, "lee.cor"):
        samples.datapath("lee.cor")


def test_what_the_layer_lacks_can_be_imported_but_not_used():
    from fastembed.compat.gensim.models import HdpModel

    for use in [HdpModel, lambda: HdpModel.load("x"), lambda: type("Mine", (HdpModel,), {})]:
        with refused(NotImplementedError, "gensim.models.HdpModel", "compare_topic_counts"):
            use()
    with refused(ImportError, "gensim.models.hdpmodel", "compare_topic_counts"):
        importlib.import_module("fastembed.compat.gensim.models.hdpmodel")
    downloader = importlib.import_module("fastembed.compat.gensim.downloader")
    with refused(NotImplementedError, "gensim.downloader.load", "load_word2vec_format"):
        downloader.load("text8")
    with refused(NotImplementedError, "gensim.models.hdpmodel"):
        layer.models.hdpmodel.HdpModel()
    assert not hasattr(layer.models, "Word3Vec")


@pytest.mark.parametrize("package", ["corpora", "models", "parsing", "similarities"])
def test_each_of_gensims_classes_is_there_or_says_that_it_is_not(package):
    theirs = inspect.getmembers(getattr(gensim, package), inspect.isclass)
    assert [name for name, _ in theirs if not hasattr(getattr(layer, package), name)] == []
