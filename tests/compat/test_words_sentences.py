"""Sentences in files: as gensim gives them, and the same to the engine's own reader."""

import gzip

import gensim.models.word2vec as theirs
import pytest

from fastembed.compat.gensim.models import word2vec as ours

TEXT = "tea and  café\n\n" + "more tea " * 9000 + "\n茶\tcake\n"


def counted(source):
    model = ours.Word2Vec()
    return model.scan_vocab(source), list(model.raw_vocab.items())


@pytest.mark.parametrize("name", ["LineSentence", "PathLineSentences", "Text8Corpus"])
@pytest.mark.parametrize("longest", [9, 10_000])
def test_files_as_people_save_them_give_gensims_sentences(name, longest, tmp_path):
    (clean := tmp_path / "clean.txt").write_bytes(TEXT.encode())
    expected = list(getattr(theirs, name)(str(clean), longest))
    windows = TEXT.replace("\n", "\r\n").encode("utf-8-sig")
    old_mac = TEXT.replace("\n", "\r").encode()
    for file, data in [("a.txt", windows), ("a.csv", windows), ("a.gz", gzip.compress(old_mac))]:
        (tmp_path / file).write_bytes(data)
        sentences = getattr(ours, name)(tmp_path / file, longest)
        assert list(sentences) == expected
        assert counted(sentences) == counted(expected)


def test_a_folder_a_limit_an_open_file_and_a_subclass(tmp_path):
    class Shouted(ours.LineSentence):
        def __iter__(self):
            return ([word.upper() for word in words] for words in super().__iter__())

    (tmp_path / "b").write_text("c d\ne")
    (tmp_path / "a").write_text("a b")
    assert counted(ours.PathLineSentences(tmp_path)) == counted([["a", "b"], ["c", "d"], ["e"]])
    assert counted(ours.LineSentence(tmp_path / "b", limit=1)) == counted([["c", "d"]])
    assert counted(Shouted(tmp_path / "a")) == counted([["A", "B"]])
    with (tmp_path / "a").open() as file:
        sentences = ours.LineSentence(file)
        assert list(sentences) == list(sentences) == [["a", "b"]]
