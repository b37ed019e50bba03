"""`--labels` takes names, or the table of them that the report saves."""

import pytest

from fastembed.cli.topic_labels import read_labels
from tests.helpers import refused


@pytest.fixture
def read(tmp_path):
    def read(text, name="labels.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return read_labels([str(tmp_path / name)])

    return read


@pytest.mark.parametrize("values", [None, ["war"], ["war", "notes.csv"], ["long " * 100]])
def test_names_stay_as_they_are(values):
    assert read_labels(values) == values


@pytest.mark.parametrize(
    "text",
    [
        'topic,label\n0,"War, peace"\n1,\n2,Zölle\n',
        "\ufefftopic;label\r\n0;War, peace\r\n2;Zölle\r\n;\r\n",
        "topic\tlabel\n2\tZölle\n\t\n0\tWar, peace",
        'My topics,,\n\nlabel,topic,notes\n"War, peace",0.0,sure\n Zölle , 2,\n',
    ],
)
def test_a_table_is_read_as_a_spreadsheet_may_save_it(read, text):
    assert read(text) == read(text, "names.txt") == {0: "War, peace", 2: "Zölle"}


def test_names_that_look_like_other_values_stay_text(read):
    assert read("topic,label\n0,1812\n1,NA\n2,007\n") == {0: "1812", 1: "NA", 2: "007"}


def test_only_the_apostrophes_that_guard_formulas_are_removed(read):
    labels = read("topic,label\n0,'=1+1\n1,'tis\n2,''-a\n3,a;' @b\n")
    assert labels == {0: "=1+1", 1: "'tis", 2: "'-a", 3: "a; @b"}


@pytest.mark.parametrize(
    ("text", "mention"),
    [
        ("topic,name\n0,war\n", "no column 'label'"),
        ("number,label\n0,war\n", "no column 'topic'"),
        ("topic,label\nfirst,war\n", "'first'"),
        ("topic,label\n1.5,war\n", "'1.5'"),
        ("topic,label\n,war\n", "'war'"),
        ("topic,label\n0,war\n0,peace\n", "topic 0 has two rows"),
    ],
)
def test_a_faulty_table_is_refused(read, text, mention):
    with refused(ValueError, "labels.csv", mention):
        read(text)


def test_a_missing_table_is_not_taken_for_a_name(tmp_path):
    with refused(FileNotFoundError, "labels.csv"):
        read_labels([str(tmp_path / "labels.csv")])


def test_another_encoding_is_refused_with_the_remedy(tmp_path):
    (path := tmp_path / "labels.csv").write_text("topic;label\n0;Zölle\n", "cp1252")
    with refused(ValueError, "labels.csv", "CSV UTF-8"):
        read_labels([str(path)])
