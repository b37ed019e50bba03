"""`convert`, to the formats that hold more than word vectors."""

from pathlib import Path

import numpy as np

import fastembed as fe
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
