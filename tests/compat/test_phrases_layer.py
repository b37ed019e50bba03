"""The layer's phrases, held to gensim's."""

import copy
import pickle

import numpy as np
import pytest
from gensim.models import phrases as theirs
from hypothesis import given
from hypothesis import strategies as st

import fastembed as fe
from fastembed.compat.gensim.models import phrases as ours
from fastembed.compat.gensim.models._scorers import Function, imported_scorer
from tests.helpers import refused

TOKENS = ["a", "a", "b", "c", "of", "the", "a_b", ""]
corpora = st.lists(st.lists(st.sampled_from(TOKENS), max_size=9), max_size=9)
TEXT = (np.random.default_rng(0).zipf(1.3, (500, 9)) % 40).astype(str).tolist()
OPTIONS = {"min_count": 2, "threshold": 0.2, "connector_words": {"1", "3"}}


def by_count(worda_count, wordb_count, bigram_count, len_vocab, min_count, corpus_word_count):
    return bigram_count / worda_count


def assert_same(mine, reference, documents):
    assert mine.vocab == reference.vocab
    assert mine.corpus_word_count == reference.corpus_word_count
    assert mine.export_phrases() == reference.export_phrases()
    for a, b in [(mine, reference), (mine.freeze(), reference.freeze())]:
        assert [a[words] for words in documents] == [b[words] for words in documents]
        assert a.find_phrases(documents) == b.find_phrases(documents)
        for words in documents[:9]:
            assert list(a.analyze_sentence(words)) == list(b.analyze_sentence(words))


@given(
    corpora,
    corpora,
    st.sampled_from([(), ["of", "the"]]),
    st.sampled_from(["default", "npmi", by_count]),
)
def test_small_corpora_give_gensims_results(first, second, connectors, scoring):
    options = {"min_count": 1, "threshold": 0.1, "connector_words": connectors, "scoring": scoring}
    mine, reference = (kind.Phrases([*first, ["z"]], **options) for kind in (ours, theirs))
    mine.add_vocab(second)
    reference.add_vocab(second)
    assert_same(mine, reference, first + second)


@pytest.mark.parametrize("scoring", ["default", "npmi", by_count])
def test_stacked_models_give_gensims_results_and_so_do_their_native_ones(scoring):
    documents = TEXT
    for _ in range(2):
        options = OPTIONS | {"scoring": scoring, "threshold": 0.05}
        mine, reference = (
            ours.Phrases(iter(documents), **options),
            theirs.Phrases(documents, **options),
        )
        assert_same(mine, reference, documents)
        for model in (mine, mine.freeze()):
            assert list(model.to_native().transform(documents)) == list(model[documents])
        assert list(mine[documents]) != documents
        documents = list(mine[documents])


def test_a_subclass_may_score_candidates_itself():
    class Capitals(ours.Phrases):
        def score_candidate(self, word_a, word_b, in_between):
            return (word_a + word_b, 1) if (word_a + word_b).isupper() else (None, None)

    assert Capitals(TEXT)[["a", "B", "C", "D"]] == ["a", "BC", "D"]


def test_edits_take_effect_at_once():
    frozen = ours.Phraser(ours.Phrases(TEXT, threshold=1e9))
    frozen.phrasegrams["new_york"] = float("inf")
    assert frozen[iter(["in", "new", "york"])] == ["in", "new_york"]
    assert frozen[[["x"], ["new", "york"]]][1] == ["new_york"]
    del frozen.phrasegrams["new_york"]
    assert frozen[np.array(["new", "york"])] == ["new", "york"]


@pytest.mark.parametrize(
    ("library", "scoring"),
    [(ours, "default"), (ours, by_count), (theirs, "default"), (theirs, "npmi")],
)
def test_saved_models_join_the_same(library, scoring, tmp_path):
    model, path = library.Phrases(TEXT, scoring=scoring, **OPTIONS), str(tmp_path / "model")
    for saved in (model, model.freeze()):
        saved.save(path)
        loaded = ours.Phrases.load(path)
        assert type(loaded).__name__ == type(saved).__name__
        for other in (loaded, copy.deepcopy(loaded), pickle.loads(pickle.dumps(loaded))):
            assert list(other[TEXT]) == list(saved[TEXT])
        loaded.save(path)
        assert list(fe.load(path).transform(TEXT)) == list(saved[TEXT])


@pytest.mark.parametrize("name", ["os.getcwd", "copy.deepcopy", "not_imported.by_count"])
def test_a_file_can_name_only_a_scorer(name):
    assert imported_scorer(Function(name)) == Function(name)


def test_the_rarest_entries_go_beyond_the_limit():
    model, whole = ours.Phrases(TEXT, max_vocab_size=50), ours.Phrases(TEXT).vocab
    assert 40 < len(model.vocab) <= 50
    assert model.vocab == {t: n for t, n in whole.items() if n >= min(model.vocab.values())}
    model.add_vocab([[f"new{n}" for n in range(50)]])
    assert 40 < len(model.vocab) <= 50


def test_bad_arguments_are_refused():
    with refused(ValueError, "'npmi'"):
        ours.Phrases(scoring="pmi")
    with refused(ValueError, "len_vocab"):
        ours.Phrases(scoring=lambda worda_count: 1)
    with refused(TypeError, "delimiter"):
        ours.Phrases(delimiter=b"_")
