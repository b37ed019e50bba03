"""The subcommands and flags of the further models."""

from pathlib import Path

import pytest

import fastembed as fe
from tests.helpers import planted_documents

TEXTS = [" ".join(document) for document in planted_documents(n_documents=60)]


@pytest.fixture(autouse=True)
def corpus(write):
    write("\n".join(TEXTS), "corpus.txt")


@pytest.mark.parametrize("kind", ["glove", "doc2vec --train-words", "doc2vecc"])
def test_a_model_trains_answers_and_transforms(command, kind):
    command(f"{kind} corpus.txt -o model --vector-size 4 --epochs 2")
    assert len(command("similar model g0w0 --json")) == 10
    assert len(command("transform model corpus.txt --json")) == 60


def test_doc2vec_takes_its_tags_from_the_id_column(command, write):
    write("id,text\n" + "".join(f"d{n},{text}\n" for n, text in enumerate(TEXTS)), "table.csv")
    command("doc2vec table.csv --column text --id-column id -o model --epochs 1")
    assert list(fe.load("model").doc_vectors_)[:2] == ["d0", "d1"]
    assert command("similar model d0 --documents --json")[0]["key"].startswith("d")
    assert "no word vectors" in command("similar model g0w0", status=1)


def test_flags_for_options_that_are_not_plain_numbers(command):
    flags = "--sample 0 --epochs 1 --window none --keep-words g0w0,g0w1"
    command(f"word2vec corpus.txt -o first {flags} --subwords 2,4 --checkpoint run")
    first = fe.load("first")
    assert (first.window, first.subwords, first.keep_words) == (None, (2, 4), ["g0w0", "g0w1"])
    assert command("info run --json")["kind"] == "checkpoint"
    assert command("similar first g0w00 --json")
    command(f"word2vec corpus.txt -o second {flags} --initial-vectors first --freeze inputs")
    assert (fe.load("second").vectors_.matrix == first.vectors_.matrix).all()
    found = command("analogy second g0w0 g0w1 g1w0 --method 3cosmul --json")[0]
    assert (found["key"], found["score"]) == first.vectors_.analogy(
        "g0w0", "g0w1", "g1w0", method="3cosmul"
    )[0]


def test_phrases_write_text_that_the_other_commands_read(command, write):
    write("=in new york\n\n" + "new york\n" * 5, "city.txt")
    command("phrases city.txt -o model --scoring npmi")
    command("transform model city.txt -o joined.txt")
    assert Path("joined.txt").read_text() == "=in new_york\n\n" + "new_york\n" * 5
    assert command("transform model city.txt") == Path("joined.txt").read_text()


def test_flags_override_the_recommended_options(command):
    command("word2vec corpus.txt -o model --recommended --window 3 --epochs 1")
    expected = fe.Word2Vec.recommended(window=3, epochs=1)
    assert fe.load("model").get_params() == expected.get_params()
    command("word2vec corpus.txt -o model --sample auto --word-vectors sum --epochs 1")
    assert repr(fe.load("model")) == "Word2Vec(epochs=1, sample='auto', word_vectors='sum')"
