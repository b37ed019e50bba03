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
