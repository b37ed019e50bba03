"""Dictionaries, files of counts and tf-idf, beside gensim's."""

import itertools

import numpy as np
import pytest

import fastembed as fe
from fastembed.compat.gensim.corpora import Dictionary, MmCorpus
from fastembed.compat.gensim.models import TfidfModel

gensim = pytest.importorskip("gensim")

TEXTS = [[f"w{n}" for n in np.random.default_rng(seed).zipf(1.4, seed % 30)] for seed in range(90)]
WORDS = Dictionary(TEXTS)
BAGS = [WORDS.doc2bow(text) for text in TEXTS]


def state(dictionary):
    tables = [list(getattr(dictionary, name).items()) for name in ("token2id", "dfs", "cfs")]
    return tables, dictionary.num_docs, dictionary.num_pos, dictionary.num_nnz, str(dictionary)


@pytest.mark.parametrize(
    "call",
    [
        lambda d: d.filter_extremes(2, 0.5, 12, keep_tokens=["w1"]),
        lambda d: d.filter_extremes(1, 1.0, None),
        lambda d: d.filter_n_most_frequent(5),
        lambda d: d.filter_tokens([0, 3], range(40)),
        lambda d: d.add_documents([["z", "y"], [b"x"]], prune_at=20),
        lambda d: d.doc2bow(["z", "w1", "y", "z"], allow_update=True, return_missing=True),
        lambda d: d.doc2idx(np.array(["w2", "z"])),
        lambda d: d.most_common(30),
    ],
)
def test_a_dictionary_is_gensims(call):
    ours, theirs = Dictionary(iter(TEXTS)), gensim.corpora.Dictionary(TEXTS)
    assert call(ours) == call(theirs)
    assert state(ours) == state(theirs)


def test_merged_and_special_words_keep_their_counts():
    words, other = Dictionary([["a", "b", "b"]]), Dictionary([["b", "c"]])
    assert words.merge_with(other)[other.doc2bow(["c"])] == [(2, 1)]
    words.patch_with_special_tokens({"pad": 1, "c": 0})
    assert words.token2id == {"c": 0, "pad": 1, "a": 2, "b": 3}
    assert words.most_common(1) == [("b", 3)]
    assert list(words.to_native()) == ["c", "pad", "a", "b"]


@pytest.mark.parametrize("by_word", [True, False])
def test_files_of_dictionaries(tmp_path, by_word):
    theirs, (ours_path, their_path) = gensim.corpora.Dictionary(TEXTS), (tmp_path / n for n in "ab")
    WORDS.save_as_text(ours_path, by_word)
    theirs.save_as_text(str(their_path), by_word)
    assert ours_path.read_bytes() == their_path.read_bytes()
    their_path.write_bytes(b"\xef\xbb\xbf" + ours_path.read_bytes().replace(b"\n", b"\r\n"))
    assert Dictionary.load_from_text(their_path).token2id == WORDS.token2id
    for saved in WORDS, theirs:
        saved.save(str(ours_path))
        assert state(Dictionary.load(ours_path)) == state(theirs)


@pytest.mark.parametrize("name", ["bags.mm", "bags.mm.gz"])
def test_matrix_market_goes_both_ways(tmp_path, name):
    path, bags = str(tmp_path / name), [*BAGS, [(2, 0.125)], []]
    MmCorpus.serialize(path, iter(bags), WORDS)
    assert list(gensim.corpora.MmCorpus(path)) == bags
    gensim.corpora.MmCorpus.serialize(path := str(tmp_path / "theirs.mm"), bags)
    corpus = MmCorpus(path)
    assert list(corpus) == corpus[:] == bags
    assert (corpus[-2], corpus[np.array([5, 1])]) == (bags[-2], [bags[5], bags[1]])
    assert len(corpus.to_native()) == len(corpus) == len(bags)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("2 2 2\n1 1 1\n", "cut short"),
        ("2 2 2\n2 1 1\n1 1 1\n", "in order"),
        ("2 2 1\n1 3 1\n", "words must be"),
        ("2 2 2\n1 1 1\n2 1 2,5\n", "line 4"),
    ],
)
def test_a_damaged_matrix_is_reported(tmp_path, body, cause):
    (path := tmp_path / "bags.mm").write_text(
        f"%%MatrixMarket matrix coordinate real general\n{body}"
    )
    with pytest.raises(fe.FastembedError, match=cause):
        list(MmCorpus(path))


def assert_same_weights(ours, theirs):
    for bag, found in zip(bags := list(filter(None, BAGS[20:28])), ours[bags], strict=True):
        np.testing.assert_allclose(found, theirs[bag])


def test_every_smart_scheme_is_gensims():
    for letters in map("".join, itertools.product("btaldL", "xftp", "ncub")):
        kinds = TfidfModel, gensim.models.TfidfModel
        assert_same_weights(*(kind(dictionary=WORDS, smartirs=letters) for kind in kinds))


@pytest.mark.parametrize(
    "options",
    [{}, {"normalize": False}, {"pivot": 3}, {"smartirs": "ntc", "pivot": 2}, {"smartirs": "lfu"}],
)
def test_tfidf_and_its_files(tmp_path, options):
    ours, theirs = TfidfModel(iter(BAGS), **options), gensim.models.TfidfModel(BAGS, **options)
    for saved in ours, theirs:
        saved.save(path := str(tmp_path / "model"))
        assert_same_weights(TfidfModel.load(path), theirs)
    assert ours.to_native(BAGS).to_sparse().sum() == pytest.approx(
        sum(weight for bag in ours[BAGS] for _, weight in bag)
    )


def test_a_function_of_ones_own_is_assigned_again_after_loading(tmp_path):
    TfidfModel(BAGS, wlocal=np.sqrt).save(tmp_path / "model")
    assert TfidfModel.load(tmp_path / "model").wlocal is np.sqrt
    with pytest.warns(fe.FastembedWarning, match="wlocal"):
        TfidfModel(BAGS, wlocal=lambda counts: counts**0.5).save(tmp_path / "model")
    loaded = TfidfModel.load(tmp_path / "model")
    with pytest.raises(NotImplementedError, match="assign the function"):
        loaded[BAGS[5]]
    loaded.wlocal = np.sqrt
    assert_same_weights(loaded, gensim.models.TfidfModel(BAGS, wlocal=np.sqrt))
