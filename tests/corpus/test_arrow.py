"""Parquet and Arrow files, and tables in memory that offer Arrow's interface."""

import sys
from datetime import date

import datasets
import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import feather, parquet

import fastembed as fe
from tests.helpers import refused

TEXTS = ["Tea, in\nZürich", "", "茶 and cake"]
TOKENS = [text.split() for text in TEXTS]
DAYS = [date(2020, 1, day) for day in (1, 2, 3)]
TABLE = pa.table({"id": [7, 8, 9], "text": TEXTS, "tokens": TOKENS, "day": DAYS})


def write_stream(table, path):
    with pa.ipc.new_stream(str(path), table.schema) as writer:
        writer.write_table(table, max_chunksize=2)


def assert_is_read_whole(source):
    corpus = fe.Corpus(source, column="text", id_column="id", metadata=["day"])
    assert (list(corpus), corpus.ids) == (TOKENS, (7, 8, 9))
    assert corpus.metadata["day"].astype("M8[D]").tolist() == DAYS
    assert list(fe.Corpus(source, column="tokens")) == TOKENS


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.parquet", lambda table, path: parquet.write_table(table, path, row_group_size=2)),
        ("a.parquet.gzip", parquet.write_table),
        ("a.parquet.gz", parquet.write_table),
        (
            "index.parquet",
            lambda table, path: (
                table.drop("id")
                .to_pandas()
                .set_axis(pd.RangeIndex(7, 10, name="id"))
                .to_parquet(path, row_group_size=2)
            ),
        ),
        ("000000_0", parquet.write_table),
        ("a.feather", feather.write_feather),
        ("a.arrow", write_stream),
        ("polars.parquet", lambda table, path: pl.from_arrow(table).write_parquet(path)),
        ("polars.ipc", lambda table, path: pl.from_arrow(table).write_ipc(path)),
    ],
)
def test_files(tmp_path, name, save):
    save(TABLE, tmp_path / name)
    assert_is_read_whole(tmp_path / name)
    assert_is_read_whole(tmp_path)


@pytest.mark.parametrize(
    "make",
    [
        lambda: TABLE,
        lambda: TABLE.to_batches()[0],
        lambda: TABLE.to_batches(2),
        lambda: TABLE.to_pandas(),
        lambda: TABLE.to_pandas(types_mapper=pd.ArrowDtype),
        lambda: pl.from_arrow(TABLE),
        lambda: pl.from_arrow(TABLE).lazy(),
        lambda: duckdb.from_arrow(TABLE),
        lambda: datasets.Dataset(TABLE),
        lambda: datasets.Dataset(TABLE.take([2, 0, 1])).select([1, 2, 0]).with_format("numpy"),
        lambda: datasets.Dataset(TABLE).to_iterable_dataset(),
    ],
)
def test_tables_in_memory(make):
    assert_is_read_whole(make())


@pytest.mark.parametrize(
    "make",
    [
        lambda: TABLE["text"],
        lambda: TABLE.select(["text"]).to_reader(),
        lambda: pa.array(["first", *TEXTS])[1:],
        lambda: pa.array([["first"], *TOKENS])[1:],
        lambda: pa.array(TEXTS, pa.large_string()),
        lambda: pa.array(TEXTS, pa.string_view()),
        lambda: pa.array(TEXTS).dictionary_encode(),
        lambda: pa.array(TOKENS, pa.large_list(pa.large_string())),
        lambda: pa.chunked_array([[], TEXTS[:1], [], TEXTS[1:]], pa.string()),
        lambda: pl.Series(TEXTS),
        lambda: pl.Series(TOKENS),
        lambda: pl.Series(TEXTS, dtype=pl.Categorical),
        lambda: pd.Series(TEXTS, dtype="string[pyarrow]"),
        lambda: datasets.Dataset(TABLE)["text"],
    ],
)
def test_columns(make):
    assert list(fe.Corpus(make())) == TOKENS


@pytest.mark.parametrize(
    "kind", [pa.list_(pa.uint8()), pa.large_list(pa.int64()), pa.list_(pa.int32(), 2)]
)
def test_lists_of_integers(kind):
    assert list(fe.Corpus(pa.array([[9, 9], [3, 1], [1, 200]], kind)[1:])) == [[3, 1], [1, 200]]


texts = st.lists(st.text(st.sampled_from("aB' \n\r\0é茶.\u2028"), max_size=9), max_size=7)


@given(texts, st.sampled_from(["whitespace", "words", str.split]), st.integers(1, 40))
def test_arrays_give_what_lists_give(monkeypatch, texts, tokenizer, block):
    monkeypatch.setattr("fastembed.corpus.blocks.TEXT_BLOCK_SIZE", block)
    expected = fe.Corpus(texts, tokenizer=tokenizer, stop_words=["a"])
    for array in (pa.array(texts, pa.string()), pa.array(expected, pa.list_(pa.string()))):
        corpus = fe.Corpus(array, tokenizer=tokenizer, stop_words=["a"])
        assert (list(corpus), corpus.vocabulary) == (list(expected), expected.vocabulary)


@pytest.mark.parametrize("document", ["tea and cake", ["tea", "cake"], [1, 2]])
def test_no_python_object_is_made_for_a_document(document):
    table = pa.table({"text": [document] * 200_000})
    fe.Corpus(table[:9], column="text")
    n_calls = 0

    def count(*_):
        nonlocal n_calls
        n_calls += 1

    sys.setprofile(count)
    try:
        corpus = fe.Corpus(table, column="text", threads=1)
    finally:
        sys.setprofile(None)
    assert len(corpus) == 200_000
    assert n_calls < 20_000


def test_a_partitioned_folder_gives_its_partition_as_metadata(tmp_path):
    parquet.write_to_dataset(TABLE, tmp_path, partition_cols=["id"])
    (tmp_path / "_SUCCESS").touch()
    corpus = fe.Corpus(tmp_path, column="text", metadata=["id"])
    assert (list(corpus), corpus.metadata["id"].tolist()) == (TOKENS, [7, 8, 9])


def test_a_saved_dataset_is_a_folder_of_arrow_files(tmp_path):
    datasets.Dataset(TABLE).save_to_disk(str(tmp_path))
    datasets.load_from_disk(str(tmp_path)).map(lambda row: {"more": 1})  # leaves a cache there
    assert_is_read_whole(tmp_path)


def test_a_model_reads_a_file_of_one_column(tmp_path):
    parquet.write_table(TABLE.select(["text"]), tmp_path / "a.parquet")
    model = fe.LDA(n_topics=2, iterations=1, tokenizer="words").fit(tmp_path / "a.parquet")
    assert set(model.vocabulary_) == {"tea", "in", "zürich", "茶", "and", "cake"}


@pytest.mark.parametrize(
    ("column", "mentions"),
    [
        (["tea"] * 9000 + [None], ["document 9000", "missing"]),
        ([["tea"], None], ["document 1", "missing"]),
        ([["tea"], [], ["cake", None]], ["document 2", "None"]),
        ([1, 2], ["int64", "another column"]),
        ([[0.5]], ["double", "another column"]),
        ([b"tea"], ["binary", "cast"]),
        (pa.array([b"\xff"]).view(pa.string()), ["UTF"]),
    ],
)
def test_a_bad_column_is_refused_with_the_cause(tmp_path, column, mentions):
    table = pa.table({"text": column})
    feather.write_feather(table, tmp_path / "a.arrow")
    for source, name in [(table, "the table"), (tmp_path / "a.arrow", "a.arrow")]:
        with refused(Exception, name, *mentions):
            fe.Corpus(source, column="text")


def test_a_doubtful_table_is_refused_with_the_cause(tmp_path, write):
    parquet.write_table(TABLE, path := tmp_path / "a.parquet")
    for source in (path, TABLE, pl.from_arrow(TABLE), datasets.Dataset(TABLE)):
        with refused(ValueError, "'tokens'", "column="):
            fe.Corpus(source)
        with refused(ValueError, "no column 'year'", "'tokens'"):
            fe.Corpus(source, column="text", metadata=["year"])
    with refused(ValueError, "'day'", "infinity"):
        fe.Corpus(
            duckdb.sql("select 'a' as t, 'infinity'::date as day"), column="t", id_column="day"
        )
    with refused(TypeError, "dataset['train']"):
        fe.Corpus(datasets.DatasetDict(train=datasets.Dataset(TABLE)), column="text")
    for content in (path.read_bytes()[:-9], b"", b"id,text\n"):
        with refused(ValueError, "cut.parquet", "cut short"):
            fe.Corpus(write(content, "cut.parquet"), column="text")
