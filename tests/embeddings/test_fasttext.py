"""Vectors and whole models, to and from fastText and gensim's FastText."""

import copy
import struct

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import load_facebook_model, load_facebook_vectors, save_facebook_model

import fastembed as fe
from fastembed.models.model import fitted_of
from fastembed.vectors.subwords import spell
from fastembed.vectors.vectors import subwords_of
from tests.helpers import assert_groups_are_recovered, planted_documents, refused
from tests.helpers import small_word2vec as small
from tests.promises import names_in

FIRST = planted_documents(n_groups=3, n_documents=300)
ALL = planted_documents(n_groups=6)
LONG = "".join(map(chr, range(0x100, 0x100 + 300)))  # of which only the start has n-grams here
ODD = [["zürich", "茶", "tatata", LONG, "__label__a", "a b"] * 3]
UNSEEN = ["g0w1s", "zürichs", "g2w", "tatatata"]
SUBWORDS = (2, 4, 3000)


@pytest.fixture(scope="module")
def fasttext():
    return pytest.importorskip("fasttext", reason="install the extra 'parity'")


@pytest.fixture(scope="module")
def model():
    return small(subwords=SUBWORDS, window=3, negative=4, epochs=6).fit(FIRST + ODD)


@pytest.fixture(scope="module", params=["input", "sum", "float16", "int8"])
def vectors(request, model):
    if request.param == "sum":
        return small(subwords=SUBWORDS, word_vectors="sum").fit(FIRST + ODD).vectors_
    return model.vectors_ if request.param == "input" else model.vectors_.quantize(request.param)


def assert_same_vectors(vectors, look_up):
    """The other tools count an untrained n-gram in an unseen word's mean, as zeros."""
    subwords = subwords_of(vectors)
    shares = subwords.of_unseen(UNSEEN)[1] / np.diff(subwords.rule.buckets(spell(UNSEEN))[1])
    assert shares.min() < shares.max() == 1
    np.testing.assert_allclose([look_up(word) for word in vectors], vectors.matrix, atol=1e-5)
    unseen = [look_up(word) for word in UNSEEN]
    np.testing.assert_allclose(unseen, vectors[UNSEEN] * shares[:, None], atol=1e-5)


def assert_comes_back(vectors, back):
    assert back.vocabulary == vectors.vocabulary
    assert np.array_equal(back.vocabulary.counts, vectors.vocabulary.counts)
    np.testing.assert_allclose(back[[*vectors, *UNSEEN]], vectors[[*vectors, *UNSEEN]], atol=1e-5)


def test_an_export_gives_our_vectors_in_gensim_and_here(vectors, tmp_path):
    vectors.export(path := tmp_path / "model.bin", "fasttext")
    assert_same_vectors(vectors, load_facebook_vectors(str(path)).get_vector)
    assert_comes_back(vectors, fe.Vectors.read(path))


def test_an_export_gives_our_vectors_in_fasttext(fasttext, vectors, tmp_path):
    vectors.export(path := tmp_path / "model.bin", "fasttext")
    assert_same_vectors(vectors, fasttext.load_model(str(path)).get_word_vector)


def test_the_end_of_line_has_no_ngrams_in_fasttext(fasttext, tmp_path):
    vectors = small(subwords=SUBWORDS).fit(["tea and cake </s>"]).vectors_
    vectors.export(path := tmp_path / "model.bin", "fasttext")
    assert np.array_equal(fasttext.load_model(str(path))["</s>"], vectors["</s>"])


def test_vectors_without_ngrams_or_counts(fasttext, tmp_path):
    vectors = fe.Vectors([7, 30], [[1, 2], [3, 4]])
    vectors.export(path := tmp_path / "model.bin", "fasttext")
    for theirs in (fasttext.load_model(str(path)), load_facebook_model(str(path)).wv):
        assert [theirs["7"].tolist(), theirs["30"].tolist()] == [[1, 2], [3, 4]]
    vectors.export(path)
    assert path.read_bytes().startswith(b"2 2\n7 ")


def test_keys_that_fasttext_cannot_hold(tmp_path):
    for key in ("", "a\0b"):
        with refused(ValueError, "cannot hold the key"):
            fe.Vectors([key], [[1]]).export(tmp_path / "model.bin", "fasttext")
    assert not list(tmp_path.iterdir())


def test_to_gensim_keeps_the_ngrams(vectors, tmp_path):
    keyed = vectors.to_gensim()
    assert np.array_equal(keyed.vectors, vectors.matrix)
    assert keyed.most_similar("g0w1s")[0][0] == vectors.most_similar("g0w1s")[0][0]
    assert ("g0w1" in keyed, "g0w1s" in keyed) == (True, False)
    keyed.save(str(tmp_path / "keyed"))
    assert not names_in((tmp_path / "keyed").read_bytes())
    for each in (keyed, KeyedVectors.load(str(tmp_path / "keyed"))):
        assert_same_vectors(vectors, each.get_vector)
        assert_comes_back(vectors, fe.Vectors.from_gensim(each))


def test_edits_to_gensims_copy_outlast_saving(vectors, tmp_path):
    keyed = copy.deepcopy(vectors.to_gensim())
    assert "g0w1s" not in keyed
    keyed.unit_normalize_all()
    keyed.add_vectors(["new"], np.ones((1, keyed.vector_size)))
    keyed.save(str(tmp_path / "keyed"))
    np.testing.assert_array_equal(KeyedVectors.load(str(tmp_path / "keyed")).vectors, keyed.vectors)


def test_from_gensim_keeps_the_ngrams(tmp_path):
    keyed = FastText(FIRST, vector_size=6, bucket=500, workers=1).wv
    keyed.vectors_ngrams[::2] = 0  # as fastText leaves most of them, on fewer than ten threads
    expected = keyed[[*keyed.index_to_key, *UNSEEN]]
    fe.Vectors.from_gensim(keyed).save(tmp_path / "vectors")
    ours = fe.Vectors.from_gensim(keyed)
    keyed.vectors_ngrams[:] = np.nan
    for each in (ours, fe.load(tmp_path / "vectors")):
        np.testing.assert_allclose(each[[*ours, *UNSEEN]], expected, atol=1e-6)
    with refused(ValueError, "vectors_ngrams", "finite"):
        fe.Vectors.from_gensim(keyed)
    plain = fe.Vectors.from_gensim(FastText(FIRST, vector_size=6, max_n=0, workers=1).wv)
    assert subwords_of(plain) is None


def test_a_whole_model_goes_there_and_back(model, tmp_path):
    model.export(path := tmp_path / "model.bin", "fasttext")
    back = fe.Word2Vec.read(path)
    assert_comes_back(model.vectors_, back.vectors_)
    assert np.array_equal(back.output_vectors_.matrix, model.output_vectors_.matrix)
    for name in ("architecture", "loss", "window", "negative", "epochs", "min_count", "subwords"):
        assert getattr(back, name) == getattr(model, name)

    theirs = load_facebook_model(str(path))
    assert np.array_equal(theirs.syn1neg, model.output_vectors_.matrix)
    theirs.workers = 1
    theirs.build_vocab(ALL, update=True)
    theirs.train(ALL, total_examples=len(ALL), epochs=3)
    assert theirs.wv.most_similar("g5w0")[0][0].startswith("g5")


@pytest.mark.parametrize("options", [{"loss": "hierarchical"}, {"word_vectors": "sum"}])
def test_outputs_that_fasttext_lacks_are_left_out_with_a_warning(options, tmp_path):
    model = small(**options).fit(FIRST)
    with pytest.warns(fe.FastembedWarning, match="output matrix"):
        model.export(tmp_path / "model.bin", "fasttext")
    back = fe.Word2Vec.read(tmp_path / "model.bin")
    assert np.array_equal(back.vectors_.matrix, model.vectors_.matrix)
    assert not back.output_vectors_.matrix.any()


@pytest.mark.parametrize(
    ("architecture", "loss", "maxn"),
    [("skipgram", "ns", 4), ("cbow", "hs", 4), ("skipgram", "hs", 0), ("cbow", "softmax", 0)],
)
def test_training_on_from_fasttext(fasttext, write, tmp_path, architecture, loss, maxn):
    from tests.classify.fasttext_models import _zeroed_allocations

    text = write("".join(" ".join(document) + "\n" for document in FIRST))
    options = {"model": architecture, "loss": loss, "maxn": maxn, "dim": 20, "bucket": 3000, "t": 1}
    with _zeroed_allocations() as threads:
        theirs = fasttext.train_unsupervised(str(text), **options, thread=threads, verbose=0)
    theirs.save_model(str(tmp_path / "model.bin"))
    fe.Word2Vec.read(tmp_path / "model.bin").save(tmp_path / "ours")
    model = fe.load(tmp_path / "ours", mmap=True).set_params(threads=1)
    words, counts = theirs.get_words(include_freq=True)
    assert (list(model.vocabulary_), model.architecture) == (words, architecture)
    assert np.array_equal(model.vocabulary_.counts, counts)
    # Only the right outputs, and the right tree, predict a word's own group.
    for group in ("g0", "g1", "g2"):
        predicted = [word for word, _ in model.predict_word([f"{group}w0"], topn=9)]
        assert all(word.startswith((group, "</s>")) for word in predicted)

    words += UNSEEN if maxn else []
    model.set_params(learning_rate=1e-12).partial_fit(ALL)
    np.testing.assert_allclose(model.vectors_[words], [theirs[word] for word in words], atol=1e-5)
    model.set_params(learning_rate=None).partial_fit(ALL).save(tmp_path / "ours")
    vectors, planted = fe.load(tmp_path / "ours").vectors_, sorted(set(np.ravel(ALL).tolist()))
    assert_groups_are_recovered(fe.Vectors(planted, vectors[planted]))


def test_the_tree_is_fasttexts_where_counts_tie():
    from fastembed.classify.fasttext import _huffman_tree
    from fastembed.embeddings.predictive.tree import Tree

    counts = np.array([8, 4, 4, 2, 2, 2, 1, 1, 1, 1])
    theirs = _huffman_tree(counts, np.arange(10))[::-1]
    assert np.array_equal(
        Tree.of_fasttext(counts).children, np.where(theirs < 10, ~theirs, 18 - theirs)
    )


@pytest.mark.parametrize("name", ["lee_fasttext_new.bin", "crime-and-punishment.bin"])
def test_training_on_from_real_models(data, name):
    model, before = (kind.read(data / "formats" / name) for kind in (fe.Word2Vec, fe.Vectors))
    model.set_params(learning_rate=1e-12, sample=0).partial_fit(FIRST)
    words = [*before, *UNSEEN]
    np.testing.assert_allclose(model.vectors_[words], before[words], atol=1e-5)


def test_what_cannot_be_trained_on_is_refused(model, write, tmp_path):
    save_facebook_model(FastText(FIRST, vector_size=4, bucket=50, workers=1), str(tmp_path / "bin"))
    whole = (tmp_path / "bin").read_bytes()

    def with_number(place, number):
        return write(whole[:place] + struct.pack("<i", number) + whole[place + 4 :])

    for place, number, mention in [
        (36, 3, "TextClassifier"),
        (32, 9, "loss"),
        (48, 99, "subwords"),
    ]:
        with refused(ValueError, "file.txt", mention):
            fe.Word2Vec.read(with_number(place, number))
    with refused(ValueError, "cut short"):
        fe.Word2Vec.read(write(whole[:-1]))
    with refused(ValueError, "output vector", "finite"):
        fe.Word2Vec.read(write(whole[:-4] + struct.pack("<f", np.nan)))
    model.save(tmp_path / "ours")
    with refused(ValueError, "fastembed.load"):
        fe.Word2Vec.read(tmp_path / "ours")
    for place in range(4, 110):
        try:
            read = fe.Word2Vec.read(
                write(whole[:place] + bytes([whole[place] ^ 0xC0]) + whole[place + 1 :])
            )
            assert np.isfinite(fitted_of(read).learned.network.inputs).all()
        except fe.FastembedError as error:
            assert "file.txt" in str(error)  # noqa: PT017


def test_initial_vectors_bring_their_ngrams(vectors):
    starting = small(subwords=SUBWORDS, initial_vectors=vectors, learning_rate=1e-12)
    words = [*vectors, "tatatata"]
    np.testing.assert_allclose(starting.fit(ALL + ODD).vectors_[words], vectors[words], atol=1e-5)
    assert_groups_are_recovered(small(subwords=SUBWORDS, initial_vectors=vectors).fit(ALL).vectors_)


def test_initial_vectors_leave_the_known_ngrams_alone(model):
    growing = small(subwords=SUBWORDS, seed=1).fit(FIRST)
    before = growing.vectors_
    growing.set_params(initial_vectors=model.vectors_, learning_rate=1e-12).partial_fit(ODD)
    np.testing.assert_allclose(growing.vectors_[before], before.matrix, atol=1e-5)
    np.testing.assert_allclose(growing.vectors_[ODD[0]], model.vectors_[ODD[0]], atol=1e-5)


def test_initial_vectors_need_the_same_ngrams(model):
    with refused(ValueError, "subwords=(2, 4, 3000)"):
        small(subwords=(3, 6), initial_vectors=model.vectors_).fit(FIRST)
    with refused(ValueError, "subwords=None"):
        small(subwords=(3, 6), initial_vectors=small().fit(FIRST).vectors_).fit(FIRST)


def test_a_file_from_before_versions_opens(model, write, tmp_path):
    model.export(tmp_path / "model.bin", "fasttext")
    new, n_words = (tmp_path / "model.bin").read_bytes(), len(model.vocabulary_)
    outputs = len(new) - (17 + 4 * 20 * n_words)
    inputs = outputs - (17 + 4 * 20 * (n_words + SUBWORDS[2]))
    old = write(new[8:84] + new[92:inputs] + new[inputs + 1 : outputs] + new[outputs + 1 :])
    assert np.array_equal(
        fe.Word2Vec.read(old).output_vectors_.matrix, model.output_vectors_.matrix
    )
    assert_comes_back(model.vectors_, fe.Vectors.read(old, format="fasttext"))


def test_own_rows_and_fasttexts_tree_come_back_to_the_bit(tmp_path):
    model = small(loss="hierarchical", subwords=SUBWORDS).set_weights(fe.Corpus(FIRST).vocabulary)
    model.partial_fit(FIRST, update_vocabulary=False).export(tmp_path / "model.bin", "fasttext")
    back = fe.Word2Vec.read(tmp_path / "model.bin").get_weights()
    for name in ("inputs", "outputs", "tree"):
        assert np.array_equal(back[name], model.get_weights()[name])


def test_words_in_another_encoding(write, tmp_path):
    small().fit(["caf? tea"]).export(tmp_path / "model.bin", "fasttext")
    path = write((tmp_path / "model.bin").read_bytes().replace(b"caf?", b"caf\xe9"))
    assert "café" in fe.Word2Vec.read(path, encoding="latin-1").vocabulary_
