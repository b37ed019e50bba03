"""fastText's `__label__` files, against a plain reading of their fields."""

import gzip
import io
import pickle
import re
import sys
from unittest.mock import patch

import numpy as np
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

import fastembed as fe
from fastembed.corpus.readers.files import Files
from fastembed.corpus.readers.options import FileOptions
from fastembed.corpus.wording import Wording
from tests.helpers import refused

PREFIX = "__label__"
TEXT = "__label__Tea-1 Green leaves\nno label here\n\nsweet __label__Café crumbs\n__label__Tea-1"
LABELS = ["Tea-1", None, None, "Café", "Tea-1"]
LINES = ["Green leaves", "no label here", "", "sweet crumbs", ""]

PIECES = [" ", " ", "\t", "\v", "\n", "\r\n", "\r", "a", "B.", "茶", "_", "__label_", PREFIX]
texts = st.lists(st.sampled_from([*PIECES, f" {PREFIX}x ", f" {PREFIX}y"]), max_size=60).map(
    "".join
)


def read(source, **options):
    return fe.Corpus(source, label_prefix=PREFIX, **options)


def labels_of(corpus):
    return corpus.metadata["label"].tolist()


def plainly(text):
    """The words and the column of labels."""
    lines = [line.split() for line in io.StringIO(text, newline=None)]
    is_label = re.compile(f"{PREFIX}.").match
    words = [[field for field in line if not is_label(field)] for line in lines]
    found = ((field[len(PREFIX) :] for field in line if is_label(field)) for line in lines)
    labels = [list(dict.fromkeys(own)) for own in found]
    if all(len(own) < 2 for own in labels):
        labels = [own[0] if own else None for own in labels]
    return words, labels


@pytest.mark.parametrize("tokenizer", ["whitespace", str.split])
@pytest.mark.parametrize("name", ["train.txt", "train.txt.gz"])
@given(text=texts, block=st.integers(1, 100), threads=st.integers(1, 3))
def test_any_lines_in_any_blocks(write, tokenizer, name, text, block, threads):
    path = write("", name)
    path.write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    with patch("fastembed.corpus.blocks.TEXT_BLOCK_SIZE", block):
        corpus = read(path, tokenizer=tokenizer, threads=threads)
    assert (list(corpus), labels_of(corpus)) == plainly(text)


def test_labels_keep_their_spelling_and_never_become_words(write):
    corpus = read(write(TEXT), tokenizer="words", stop_words=["café"])
    assert labels_of(corpus) == LABELS
    assert list(corpus) == [line.lower().split() for line in LINES]


def test_one_line_with_several_labels_gives_lists(write):
    corpus = read(write("__label__b __label__a __label__b tea\ncake\n__label__1 x\n"))
    assert labels_of(corpus) == [["b", "a"], [], ["1"]]


def test_the_labels_of_a_line_that_spans_blocks(write):
    words = "tea and cake " * 200_000
    corpus = read(write(f"__label__a {words}__label__b {words}__label__c\n__label__d x\n"))
    assert labels_of(corpus) == [["a", "b", "c"], ["d"]]
    assert np.diff(corpus.offsets).tolist() == [1_200_000, 1]


def test_a_label_that_runs_on_over_a_wide_space_gets_a_warning(write):
    with pytest.warns(fe.FastembedWarning, match=r"'ja\\u3000茶' holds .*U\+3000"):
        corpus = read(write("__label__en tea\n__label__ja\u3000茶\n"))
    assert labels_of(corpus) == ["en", "ja\u3000茶"]


def test_another_prefix(write):
    corpus = fe.Corpus(write("§tea a§b § __label__x\n"), label_prefix="§")
    assert (corpus[0], labels_of(corpus)) == (["a§b", "§", "__label__x"], ["tea"])


def test_texts_come_without_their_labels(write):
    path = write(TEXT + "\ntwo  spaces \t__label__a __label__b \n")
    assert list(Files([path], FileOptions(label_prefix=PREFIX)).texts()) == [*LINES, "two  spaces"]
    assert Wording(read(path), path)[3] == "sweet crumbs"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_marks_and_line_ends(write, encoding):
    path = write(TEXT.replace("\n", "\r\n").encode(encoding))
    assert labels_of(read(path, encoding=encoding.removesuffix("-sig"))) == LABELS


def test_folders_lists_of_paths_and_standard_input(write, tmp_path, monkeypatch):
    paths = [write(TEXT, "a.txt"), write("", "b.txt"), write(TEXT, "c.txt")]
    assert labels_of(read(tmp_path)) == labels_of(read(paths)) == LABELS * 2
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    assert labels_of(read("-")) == LABELS


def test_labels_are_saved_and_follow_selections(write, tmp_path):
    corpus = read(write(TEXT), metadata={"number": range(5)})
    corpus.save(tmp_path / "corpus.safetensors")
    for copy in fe.load(tmp_path / "corpus.safetensors"), pickle.loads(pickle.dumps(corpus)):
        assert list(copy[[3]].metadata) == [{"label": "Café", "number": 3}]


def test_a_file_that_is_named_like_a_table(write):
    assert labels_of(read(write("__label__a\ttea, cake\n", "train.tsv"))) == ["a"]
    with refused(ValueError, "table.tsv", "looks like a table", "column="):
        read(write("label\ttext\na\ttea\n", "table.tsv"))
    with refused(ValueError, "table.json", "looks like a table", "column="):
        read(write('["__label__a tea"]', "table.json"))


@pytest.mark.parametrize(
    "source",
    [
        ["__label__a tea"],
        [["__label__a", "tea"]],
        [],
        np.ones((2, 2), int),
        scipy.sparse.eye(2, format="csr"),
        fe.Corpus(["tea"]),
    ],
)
def test_other_sources_are_refused(source):
    with refused(ValueError, "label_prefix=", "only to files", "metadata="):
        read(source)


def test_options_that_do_not_fit_are_refused(write):
    with refused(ValueError, "label_prefix=", "not for tables"):
        read(write(TEXT), column="text")
    with refused(ValueError, "label_prefix=", "document='file'"):
        read(write(TEXT), document="file")
    for prefix in "", "__label__ ", "\0":
        with refused(ValueError, "label_prefix", "without white space"):
            fe.Corpus(write(TEXT), label_prefix=prefix)
