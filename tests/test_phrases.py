import tracemalloc
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from gensim.models.phrases import Phrases as GensimPhrases
from hypothesis import given
from hypothesis import strategies as st

import fastembed as fe
from fastembed.storage import read_contents, write_contents
from tests.helpers import refused

CUPS = [f"a{n} cup of green tea b{n}" for n in range(50)]
corpora = st.lists(st.lists(st.sampled_from("aabbcdef"), max_size=12), min_size=1, max_size=12)


@given(corpora.filter(any), corpora, st.sampled_from([-0.31, 0.01, 0.23]))
def test_npmi_agrees_with_gensim(documents, others, threshold):
    options = {"min_count": 1, "threshold": threshold, "scoring": "npmi"}
    ours, theirs = fe.Phrases(**options).fit(documents), GensimPhrases(documents, **options)
    assert ours.phrases_ == pytest.approx(theirs.export_phrases())
    others = [*documents, *others, ["new", "a", "b"]]
    assert list(ours.transform(others)) == [theirs[document] for document in others]


@given(corpora, corpora, st.sets(st.sampled_from("bcd")), st.sampled_from([1, 2]))
def test_connector_words_and_gensims_score_agree_with_gensim(documents, others, between, min_count):
    documents = [*documents, ["a", "a"]]
    options = {"min_count": min_count, "threshold": 0.1, "connector_words": between}
    ours = fe.Phrases(scoring="gensim", **options).fit(documents)
    theirs = GensimPhrases(documents, **options)
    assert ours.phrases_ == theirs.export_phrases()
    assert ours.count(documents) == theirs.vocab
    others = [*documents, *others, ["new", "a", "b"]]
    expected = [theirs[document] for document in others]
    assert list(ours.transform(others)) == list(ours.transform(fe.Corpus(others))) == expected


@pytest.mark.parametrize("threads", [1, 3])
def test_connector_words_over_many_runs(monkeypatch, threads, tmp_path):
    monkeypatch.setattr("fastembed.phrases.bigrams._RUN_TOKENS", 64)
    documents = (np.random.default_rng(0).zipf(1.3, (900, 9)) % 90).astype(str).tolist()
    options = {"min_count": 2, "threshold": -0.5, "scoring": "npmi", "connector_words": {"1", "3"}}
    fe.Phrases(threads=threads, **options).fit(documents).save(tmp_path / "model")
    ours, theirs = fe.load(tmp_path / "model"), GensimPhrases(documents, **options)
    assert ours.phrases_ == pytest.approx(theirs.export_phrases())
    assert any(phrase.count("_") > 2 for phrase in ours.phrases_)
    assert list(ours.transform(documents)) == list(theirs[documents])


def test_a_stop_word_that_connects_stays_only_inside_phrases():
    model = fe.Phrases(scoring="npmi", passes=2, stop_words=["of"], connector_words=["of"])
    assert model.fit_transform(CUPS)[0] == ["a0", "cup_of_green_tea", "b0"]
    assert model.transform(["of cup of green of"])[0] == ["cup_of_green"]


def test_counts_can_be_limited_to_the_most_frequent():
    model = fe.Phrases(stop_words=["of"])
    frequent = dict.fromkeys(["cup", "green", "tea", "green_tea"], 50)
    assert model.count(CUPS, limit=4) == model.count(CUPS, limit=99) == frequent
    assert model.count(CUPS, limit=3) == model.count([]) == {}
    assert model.count([["a", "b", "a_b"]])["a_b"] == 2


def test_phrases_can_be_given(tmp_path):
    model = fe.Phrases(connector_words=["of"])
    assert model.set_phrases({}).transform(CUPS)[0] == CUPS[0].split()
    model.set_phrases({("green", "tea"): 1, ("cup", "of", "green"): 2}).save(tmp_path / "model")
    model = fe.load(tmp_path / "model")
    assert model.phrases_ == {"cup_of_green": 2, "green_tea": 1}
    assert model.transform(["cup of green tea cup of"])[0] == ["cup_of_green", "tea", "cup", "of"]
    for phrase in [("cup",), ("cup", "of"), ("a", "b", "c")]:
        with refused(ValueError, "connector_words"):
            model.set_phrases({phrase: 1})
    with refused(TypeError, "tuple"):
        model.set_phrases({"green_tea": 1})


@pytest.mark.parametrize("threads", [1, 3])
def test_the_papers_score_over_many_runs(monkeypatch, threads):
    monkeypatch.setattr("fastembed.phrases.bigrams._RUN_TOKENS", 64)
    documents = (np.random.default_rng(0).zipf(1.3, (400, 9)) % 40).astype(str).tolist()
    words = Counter(word for document in documents for word in document)
    pairs = Counter(pair for document in documents for pair in pairwise(document))
    scores = {f"{a}+{b}": (n - 2) / (words[a] * words[b]) * 3600 for (a, b), n in pairs.items()}
    model = fe.Phrases(min_count=2, threshold=1.1, separator="+", threads=threads).fit(documents)
    assert model.phrases_ == pytest.approx({key: s for key, s in scores.items() if s > 1.1})
    assert list(model.phrases_.values()) == sorted(model.phrases_.values(), reverse=True)
    joined = model.transform(documents)
    assert joined.n_tokens < 3600
    assert ["+".join(tokens).split("+") for tokens in joined] == documents


def test_passes_make_longer_phrases_and_a_sound_corpus():
    texts = [f"The New York Times w{n} reported w{n + 1}" for n in range(20)] + ["new_york"]
    corpus = fe.Corpus(texts, tokenizer=lambda text: text.lower().split())
    joined = fe.Phrases(scoring="npmi", passes=2, stop_words=["the"]).fit_transform(corpus)
    assert joined[0] == ["new_york_times", "w0", "reported", "w1"]
    assert joined[20] == ["new_york"]
    counted = Counter(token for tokens in joined for token in tokens)
    assert dict(zip(joined.vocabulary, joined.vocabulary.counts, strict=True)) == counted
    assert (np.diff(joined.vocabulary.counts) <= 0).all()
    assert "new_york_times" in fe.Word2Vec(sample=0).fit(joined).vectors_


@pytest.mark.parametrize("form", [list, fe.Corpus, lambda texts: [t.split() for t in texts]])
def test_a_stop_word_keeps_its_neighbours_apart(form, tmp_path):
    model = fe.Phrases(scoring="npmi", passes=2, stop_words=["of"])
    assert model.fit_transform(form(CUPS))[0] == ["a0", "cup", "green_tea", "b0"]
    assert model.phrases_ == {"green_tea": pytest.approx(1)}
    model.save(tmp_path / "model")
    joined = fe.load(tmp_path / "model").transform(form(["green of tea", "of green tea of"]))
    assert list(joined) == [["green", "tea"], ["green_tea"]]


def test_a_corpus_that_has_lost_its_stop_words_is_reported():
    corpus, model = fe.Corpus(CUPS, stop_words=["of"]), fe.Phrases(scoring="npmi").fit(CUPS)
    for call in (model.transform, model.fit):
        with pytest.warns(fe.FastembedWarning, match="give those to Phrases"):
            call(corpus)


def test_a_model_that_learned_across_stop_words_still_joins_across_them(tmp_path):
    path = tmp_path / "model"
    fe.Phrases(scoring="npmi", stop_words=["of"]).fit(CUPS).save(path)
    contents = read_contents(path, mmap=False, verify=True)
    del contents.values["skips_stop_words"]
    write_contents(path, contents)
    assert fe.load(path).transform(["green of tea"])[0] == ["green_tea"]


def test_what_has_no_phrases_is_refused():
    with refused(TypeError, "str"):
        fe.Phrases().fit([[1, 2]] * 9)
    with refused(ValueError, "word order"):
        fe.Phrases().fit(fe.Corpus.from_counts([[9, 9]], ["a", "b"]))
    with refused(ValueError, "npmi", "threshold"):
        fe.Phrases(scoring="npmi", threshold=10).fit(["a b"])


def test_a_short_text_does_not_touch_all_the_words():
    documents = [[f"w{n}" for n in range(100_000)], *[["new", "york"]] * 50]
    model = fe.Phrases(min_count=1, scoring="npmi", threshold=0.99, threads=1).fit(documents)
    model.transform(["w1"])  # which builds what later calls share
    tracemalloc.start()
    try:
        joined = model.transform([["w7", "to", "new", "york"], ["york"]])
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert list(joined) == [["w7", "to", "new_york"], ["york"]]
    assert peak < 4 * len(model.vocabulary_)
