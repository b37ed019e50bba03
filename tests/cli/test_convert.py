"""`convert`, to the formats that hold more than word vectors, and from gensim's files."""

from pathlib import Path

import gensim
import numpy as np

import fastembed as fe
from fastembed.compat.gensim.utils import SaveLoad
from tests.helpers import planted_documents, small_word2vec


def test_a_folder_splits_text_as_the_model_did(command):
    model = fe.GloVe(tokenizer="words", vector_size=4).fit(map(" ".join, planted_documents()))
    model.save("model")
    for flags, tokenizer in [("", "words"), ("--tokenizer whitespace", "whitespace")]:
        command(f"convert model -o static --format model2vec {flags}")
        model.vectors_.export("expected", "model2vec", tokenizer=tokenizer)
        for path in Path("expected").iterdir():
            assert Path("static", path.name).read_bytes() == path.read_bytes()
    assert command("convert static -o few.vec --limit 7 --json")["keys"] == 7
    assert "only the model2vec" in command("convert model -o out.vec --tokenizer words", status=1)


def test_a_word2vec_model_becomes_a_whole_fasttext_model(command):
    model = small_word2vec(subwords=(3, 4, 500)).fit(planted_documents())
    model.save("model")
    command("convert model -o model.bin.gz --format fasttext")
    back = fe.Word2Vec.read("model.bin.gz")
    assert np.array_equal(back.output_vectors_.matrix, model.output_vectors_.matrix)
    command("convert model -o few.bin --format fasttext --limit 2")
    few = fe.Vectors.read("few.bin")
    assert len(few) == 2
    assert np.array_equal(few["g0w1s"], model.vectors_["g0w1s"])


def test_vectors_are_quantized(command):
    fe.Vectors(["tea", "cake"], [[1, 0], [0.6, 0.8]]).export("in.vec")
    command("convert in.vec -o small.safetensors --quantize int8")
    assert fe.load("small.safetensors").dtype == "int8"
    assert "cake" in command("similar small.safetensors tea")
    assert ".safetensors" in command("convert in.vec -o out.bin --quantize int8", status=1)


def test_gensims_model_becomes_ours_and_can_train_on(command):
    documents = planted_documents(n_documents=30)
    theirs = gensim.models.Word2Vec(documents, vector_size=4, min_count=1, workers=1)
    theirs.save("w2v.model", sep_limit=0)
    assert command("convert w2v.model -o out.safetensors --json")["class"] == "Word2Vec"
    assert command("info out.safetensors --json")["gensim_class"] == "Word2Vec"
    native, words = fe.load("out.safetensors"), theirs.wv.index_to_key
    np.testing.assert_array_equal(native.vectors_[words], theirs.wv.vectors)
    np.testing.assert_array_equal(native.output_vectors_[words], theirs.syn1neg)
    assert not np.array_equal(native.partial_fit(documents).vectors_[words], theirs.wv.vectors)
    np.testing.assert_array_equal(SaveLoad.load("out.safetensors").syn1neg, theirs.syn1neg)

    theirs.wv.save("w2v.kv.gz")
    for source in ["w2v.model", "w2v.kv.gz"]:
        command(f"convert {source} -o out.bin --limit 3")
        np.testing.assert_array_equal(fe.Vectors.read("out.bin").matrix, theirs.wv.vectors[:3])
    assert "no document vectors" in command("convert w2v.model -o out.bin --documents", status=1)


def test_gensims_dictionaries_and_topics_become_ours(command):
    dictionary = gensim.corpora.Dictionary(documents := planted_documents(n_documents=30))
    theirs = gensim.models.LdaModel(list(map(dictionary.doc2bow, documents)), 3, dictionary)
    dictionary.save("words.dict")
    theirs.save("lda.model")
    command("convert words.dict -o words.safetensors")
    assert SaveLoad.load("words.safetensors").token2id == dictionary.token2id
    assert command("info words.safetensors --json")["gensim_class"] == "Dictionary"
    command("convert lda.model -o lda.safetensors")
    topics = fe.load("lda.safetensors").topic_word_
    np.testing.assert_allclose(topics, theirs.get_topics(), rtol=1e-4)
    assert "no word vectors" in command("convert lda.model -o out.vec", status=1)
