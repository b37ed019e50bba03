"""What programs in the wild do with the word and document models."""

import importlib
from collections import Counter

import numpy as np
import pytest
from gensim import models as theirs

import fastembed as fe
from fastembed.compat.gensim.models import Doc2Vec, KeyedVectors, Word2Vec, fasttext, keyedvectors
from fastembed.compat.gensim.models.doc2vec import TaggedDocument

TEXTS = np.random.default_rng(0).integers(200, size=(40, 30)).astype(str).tolist()


def test_inference_after_a_loop_that_took_alpha_below_zero():
    documents = [TaggedDocument(words, [n]) for n, words in enumerate(TEXTS)]
    model = Doc2Vec(documents, dm=0, vector_size=24, min_count=1, sample=0, epochs=50, workers=1)
    model.alpha = model.min_alpha = -0.035
    with pytest.warns(fe.FastembedWarning, match="alpha is not above 0"):
        vectors = [model.infer_vector(words) for words in TEXTS]
    assert [model.dv.most_similar([vector])[0][0] for vector in vectors] == list(range(40))


def test_names_that_gensim_has_in_several_modules():
    assert keyedvectors.FastTextKeyedVectors is fasttext.FastTextKeyedVectors
    assert fasttext.KeyedVectors is KeyedVectors
    for name in ("doc2vec", "fasttext", "keyedvectors", "phrases", "word2vec"):
        module = importlib.import_module(f"fastembed.compat.gensim.models.{name}")
        assert module.logger.name == f"gensim.models.{name}"


def test_a_binary_file_read_as_text_raises_what_programs_catch(tmp_path):
    Word2Vec(TEXTS, min_count=1).wv.save_word2vec_format(path := tmp_path / "v.bin", binary=True)
    with pytest.raises(UnicodeDecodeError, match="binary=True"):
        KeyedVectors.load_word2vec_format(path)


def test_gensims_file_with_an_added_vector(tmp_path):
    model = theirs.Word2Vec(TEXTS, vector_size=4, min_count=1)
    model.wv["<unk>"] = np.ones(4)
    model.save(path := str(tmp_path / "model"))
    loaded = Word2Vec.load(path)
    assert loaded.to_native().vectors_["<unk>"].tolist() == [1] * 4
    loaded.wv.save_word2vec_format(tmp_path / "v.txt")
    assert KeyedVectors.load_word2vec_format(tmp_path / "v.txt").index_to_key[-1] == "<unk>"


def test_a_dict_is_a_sentence_of_its_keys():
    bags = list(map(Counter, TEXTS))
    assert Word2Vec(bags).wv.index_to_key == theirs.Word2Vec(bags).wv.index_to_key


@pytest.mark.parametrize("size", [3, 100])
def test_the_first_vectors_are_gensims_to_the_bit(size):
    ours = keyedvectors.prep_vectors((50, size), seed=2)
    assert np.array_equal(ours, theirs.keyedvectors.prep_vectors((50, size), seed=2))


ODD_TOKENS = {
    "missing": lambda n: {0: None, 1: np.nan}.get(n, str(n)),
    "mixed": lambda n: n // 2 if n % 2 else str(n // 2),
    "float": float,
    "bytes": lambda n: b"%d" % n,
    "tuple": lambda n: (str(n), "NOUN"),
    "huge": lambda n: 2**64 + n,
}


@pytest.mark.parametrize("token", ODD_TOKENS.values(), ids=ODD_TOKENS)
@pytest.mark.parametrize("hs", [0, 1])
def test_tokens_of_any_type_learn_as_strings_do(tmp_path, token, hs):
    numbers = np.random.default_rng(0).integers(20, size=(30, 10)).tolist()
    sentences = [list(map(token, sentence)) for sentence in numbers]
    options = {"vector_size": 8, "sample": 0, "workers": 1, "hs": hs}
    model = Word2Vec(sentences, **options)
    plain = Word2Vec([list(map(str, sentence)) for sentence in numbers], **options)
    assert model.wv.index_to_key == theirs.Word2Vec(sentences).wv.index_to_key
    assert np.array_equal(model.wv.vectors, plain.wv.vectors)
    model.save(tmp_path / "model")
    loaded = Word2Vec.load(tmp_path / "model")
    assert np.array_equal(loaded.wv.get_vector(token(5)), plain.wv["5"])


@pytest.mark.parametrize("kind", [Word2Vec, fasttext.FastText])
def test_a_rare_missing_value_is_left_out(kind):
    options = {"vector_size": 2, "workers": 1, "min_count": 2}
    model, plain = (kind([*TEXTS * 2, last], **options) for last in ([np.nan], []))
    assert model.wv.index_to_key == plain.wv.index_to_key
    assert np.array_equal(model.wv.vectors, plain.wv.vectors)


def test_pruning_while_counting_keeps_the_tokens_as_given():
    ours, gensims = (
        kind([*TEXTS, [None]], max_vocab_size=190, min_count=2, epochs=1)
        for kind in (Word2Vec, theirs.Word2Vec)
    )
    assert ours.wv.index_to_key == gensims.wv.index_to_key


def test_a_model_of_integers_trains_on_with_a_named_vector_and_locks():
    baskets = [list(map(int, words)) for words in TEXTS]
    model = Word2Vec(baskets, vector_size=4, min_count=1, sample=0)
    model.wv["<pad>"] = np.zeros(4)
    model.wv.vectors_lockf = np.arange(len(model.wv)) > 0
    before = model.wv.vectors.copy()
    model.train(baskets, total_examples=40, epochs=1)
    assert np.flatnonzero((model.wv.vectors == before).all(axis=1)).tolist() == [0, len(before) - 1]


@pytest.mark.parametrize("sentences", [[["a"], np.nan], [[["a"]]], [iter(["a", None])]])
def test_what_is_no_sentence_of_tokens_is_refused(sentences):
    with pytest.raises(TypeError, match="document"):
        Word2Vec(sentences, min_count=1)
