"""A column of CSV is typed, but as labels its cells keep their spelling."""

import pickle

import pytest

import fastembed as fe
from fastembed.corpus.corpus import origin_of
from fastembed.corpus.metadata import column_of_cells


def labels_in(corpus):
    return origin_of(corpus).metadata.columns["label"].as_labels().values.tolist()


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["1.1", "1.10", " 2"], ["1.1", "1.10", "2"]),
        (["1e3", "1000", "NA"], ["1e3", "1000", None]),
        (["true", "TRUE", "false"], [True, True, False]),
        (["0", "-0"], ["0", "-0"]),
        (["1", " -2", ""], [1, -2, None]),
        (["0.5", "1.0"], [0.5, 1.0]),
        (["True", "False"], [True, False]),
    ],
)
def test_labels_are_text_if_their_type_would_respell_them(cells, labels):
    assert repr(column_of_cells(cells).as_labels().values.tolist()) == repr(labels)


def test_the_spelling_follows_the_documents(write, tmp_path):
    path = write("label,text\n1.1,a\n1.10,b c\n2,d\n", "t.csv")
    corpus = fe.Corpus(path, column="text", metadata=["label"])
    corpus.save(tmp_path / "saved")
    for same in (corpus, fe.load(tmp_path / "saved"), pickle.loads(pickle.dumps(corpus))):
        assert same.metadata["label"].tolist() == [1.1, 1.1, 2.0]
        assert labels_in(same) == ["1.1", "1.10", "2"]
    assert labels_in(corpus[1:].split(1)) == ["1.10", "1.10", "2"]
    more = write('{"label": 3, "text": "e"}\n', "u.jsonl")
    both = fe.Corpus([path, more], column="text", metadata=["label"])
    assert labels_in(both) == ["1.1", "1.10", "2", "3"]
