import bz2
import gzip
import lzma
import mmap
import sys
from itertools import groupby

import numpy as np
import pandas as pd
import pytest

import fastembed as fe
from fastembed.corpus.corpus import encoded_of
from tests.helpers import refused

TEXT = "oolong from 福建\n\nscones à deux\n"
DOCUMENTS = [["oolong", "from", "福建"], [], ["scones", "à", "deux"]]
PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("text", [TEXT, "\ufeff" + TEXT, TEXT.rstrip()])
def test_files_as_people_save_them(write, text, line_end):
    assert list(fe.Corpus(write(text.replace("\n", line_end)))) == DOCUMENTS


@pytest.mark.parametrize("extension", PACKERS)
def test_compressed_files(write, extension):
    packed = PACKERS[extension](TEXT.encode())
    assert list(fe.Corpus(str(write(packed, f"a.txt.{extension}")))) == DOCUMENTS
    for damaged in (packed[:-9], b"not packed at all, as it happens"):
        with refused(Exception, f"b.{extension}"):
            fe.Corpus(write(damaged, f"b.{extension}"))


def test_another_encoding_must_be_named(write):
    path = write(b"tea\r\n" * 30_000 + "café\n".encode("cp1252"))
    with refused(ValueError, path, "line 30001", "encoding="):
        fe.Corpus(path)
    assert fe.Corpus(path, encoding="cp1252")[-1] == ["café"]
    assert fe.Corpus(path, errors="replace")[-1] == ["caf\ufffd"]
    assert fe.Corpus(path, errors="surrogateescape")[-1] == ["caf\udce9"]
    assert list(fe.Corpus(write(TEXT.encode("utf-16")), encoding="utf-16")) == DOCUMENTS


def test_a_file_cut_inside_a_character_is_refused(write):
    with refused(ValueError, "line 2", "errors="):
        fe.Corpus(write("a\n茶".encode()[:-1]))


@pytest.mark.parametrize(
    "options", [{"encoding": "klingon"}, {"encoding": "hex"}, {"errors": "no"}]
)
def test_unknown_decoding_options_are_refused(write, options):
    with refused(ValueError, *options.values()):
        fe.Corpus(write("a"), **options)


def test_folders_and_lists_of_files(write, tmp_path):
    odd = "b #1.txt" if sys.platform == "win32" else "b #1?.txt"
    files = [write("one\ntwo", "a.txt"), write("", odd), write("three", "c/d.txt")]
    write(b"\xff", ".DS_Store")
    assert list(fe.Corpus(tmp_path)) == list(fe.Corpus(files)) == [["one"], ["two"], ["three"]]
    whole = fe.Corpus(tmp_path, document="file")
    assert list(whole) == [["one", "two"], [], ["three"]]
    assert whole.ids == tuple(map(str, files))


def test_a_missing_file_is_named_before_any_is_read(write, tmp_path):
    with refused(FileNotFoundError, "absent.txt"):
        fe.Corpus([write(b"\xff"), tmp_path / "absent.txt"])
    with refused(FileNotFoundError, "put it in a list"):
        fe.Corpus("a sentence, not a path " * 50)


def test_an_empty_folder_is_refused(tmp_path):
    with refused(ValueError, tmp_path):
        fe.Corpus(tmp_path)


def test_a_generator_may_reuse_its_list():
    def documents():
        tokens = []
        for number in range(9):
            tokens[:] = [number, number]
            yield tokens

    assert list(fe.Corpus(documents())) == [[number, number] for number in range(9)]


def test_a_tokenizer_function_and_stop_words():
    corpus = fe.Corpus(["a,b,the", "the"], tokenizer=lambda t: t.split(","), stop_words="english")
    assert list(corpus) == [["b"], []]
    assert list(corpus.vocabulary) == ["b"]
    assert list(fe.Corpus([[1, 2, 1], [3]], stop_words={1, "x"})) == [[2], [3]]


def test_stop_iteration_in_a_tokenizer_does_not_end_the_corpus(write):
    def without_label(text):
        next(words := iter(text.split()))
        return words

    texts = ["label a"] * 9 + ["", "label b"]
    for source, options in [
        (texts, {}),
        (write("\n".join(texts)), {}),
        (write("\n".join(["text", *texts]), "table"), {"column": "text"}),
    ]:
        with refused(ValueError, "StopIteration", "document 9"):
            fe.Corpus(source, tokenizer=without_label, **options)


def test_a_pandas_column_keeps_its_index():
    corpus = fe.Corpus(pd.Series(["a b", "c"], index=["x", "y"]))
    assert (list(corpus), corpus.ids, corpus[[1]].ids) == ([["a", "b"], ["c"]], ("x", "y"), ("y",))


def test_integer_arrays_of_any_layout():
    rows = np.array([[5, 9, 0], [0, 0, 0], [7, 0, 5]], np.uint8).T.copy().T
    rows.flags.writeable = False
    assert list(fe.Corpus(rows)) == rows.tolist()
    assert list(fe.Corpus(rows, padding=0)) == [[5, 9], [], [7, 5]]
    assert list(fe.Corpus([rows[0], rows[2, :1]])) == [[5, 9, 0], [7]]


@pytest.mark.parametrize(
    ("source", "mentions"),
    [
        (pd.Series(["a", "b", None]), ["document 2", "missing"]),
        ([float("nan"), "a"], ["document 0", "missing"]),
        ([["a"], None], ["document 1", "missing"]),
        ([["a"], "b c"], ["document 1", "list of tokens"]),
        (["b c", ["a"]], ["document 1", "string"]),
        ([b"a b"], ["decode"]),
        ([["a"], [], ["b", 1]], ["document 2", "all str"]),
        ([[1] * 70_000, ["b"]], ["document 1", "all str"]),
        ([[1.5]], ["1.5"]),
        ([[2**63]], ["64-bit"]),
        ({"a": "b"}, ["dict"]),
        (7, ["int"]),
        (np.arange(4), ["from_arrays"]),
        (np.ones((2, 2)), ["float64"]),
        (pd.DataFrame({"text": ["a"], "other": ["b"]}), ["column"]),
    ],
)
def test_what_is_no_document_is_named(source, mentions):
    with refused((TypeError, ValueError), *mentions):
        fe.Corpus(source)


@pytest.mark.parametrize("offsets", [[], [1, 3], [0, 2], [0, 4], [0, 2, 1, 3]])
def test_bad_offsets_are_refused(offsets):
    with refused(ValueError, "offsets"):
        fe.Corpus.from_arrays([1, 2, 3], offsets)


def test_likely_mistakes_warn_at_the_caller(write):
    with pytest.warns(fe.FastembedWarning, match="Path") as caught:
        fe.Corpus([str(write("a"))])
    assert caught[0].filename == __file__
    with pytest.warns(fe.FastembedWarning, match="unsplit"):
        fe.Corpus([["a whole sentence"], ["another one here"]])
    assert len(fe.Corpus([["new york"], ["paris"]])) == 2


def test_a_large_corpus_is_mapped_and_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    rows = np.arange(3_000_000).reshape(3, -1) % 1000
    corpus = fe.Corpus(rows)
    assert isinstance(encoded_of(corpus).tokens.base.obj, mmap.mmap)
    assert np.array_equal(corpus.tokens, rows.ravel())
    if sys.platform == "win32":  # where a temporary file has a name for as long as it is open
        del corpus
    assert not list(tmp_path.iterdir())

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    with refused(OSError, "TMPDIR"):
        fe.Corpus(rows)


def test_lazy_documents_are_not_emptied():
    sessions = (group for _, group in groupby(range(16), lambda item: item // 2))
    assert list(fe.Corpus(sessions)) == [[item, item + 1] for item in range(0, 16, 2)]


def test_numpy_strings_are_tokens():
    assert list(fe.Corpus([list(np.array(["a", "b"]))])) == [["a", "b"]]


def test_a_column_of_paths_names_only_whole_files(write):
    paths = pd.Series([write("a\nb")], index=["row"])
    assert fe.Corpus(paths).ids is None
    assert fe.Corpus(paths, document="file").ids == (str(paths["row"]),)


def test_a_colon_in_a_name_is_no_url(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert list(fe.Corpus(write("a", "dump-T10:00.txt").name)) == [["a"]]


@pytest.mark.parametrize("odd", ["", "茶 é", "\udce9", "a\0b"])
def test_long_lists_of_tokens_keep_any_spelling(odd):
    for documents in ([[odd, "tea"] * 200, [], ["cake", odd]], [[odd] * 300]):
        assert list(fe.Corpus(documents)) == documents
