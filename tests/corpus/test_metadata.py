import pickle
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import fastembed as fe
from tests.helpers import refused

TEXTS = ["tea cake tea scone", "bolt nut", "tea bolt"]
COLUMNS = {
    "count": ([3, -1, 2**62], "i"),
    "share": ([0.5, 2.0, -1e-9], "f"),
    "flag": ([True, False, True], "b"),
    "name": (["Zoë", None, "007"], "O"),
    "count or none": ([2**60 + 1, None, 3], "O"),
    "day": ([date(1790, 1, 8), None, date(2021, 4, 28)], "M"),
    "moment": ([datetime(2020, 1, 1, 12, 30, 1, 5)] * 3, "M"),
    "zoned": ([datetime(2020, 1, 1, tzinfo=timezone(timedelta(hours=2)))] * 3, "O"),
    "price": ([Decimal("0.10"), Decimal("2.50"), None], "O"),
    "tags": ([["a", "b"], [], ["c"]], "O"),
}
VALUES = {name: values for name, (values, _) in COLUMNS.items()}


def copies(thing, path):
    thing.save(path)
    return [thing, fe.load(path), fe.load(path, mmap=True), pickle.loads(pickle.dumps(thing))]


@pytest.mark.parametrize("table", [dict, pa.table, pl.DataFrame])
def test_columns_keep_their_values_and_types(table, tmp_path):
    read = fe.Corpus(table({"text": TEXTS, **VALUES}), column="text", metadata=list(VALUES))
    for corpus in [*copies(read, tmp_path / "corpus"), fe.Corpus(TEXTS, metadata=table(VALUES))]:
        metadata = corpus.metadata
        found = {n: (metadata[n].tolist(), metadata[n].dtype.kind) for n in metadata.columns}
        assert found == COLUMNS


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("1|-20|3", [1, -20, 3]),
        ("1||NA", [1, None, None]),
        ("1|2.5|1e3", [1.0, 2.5, 1000.0]),
        ("01234|2|3", ["01234", "2", "3"]),
        ("TRUE|false|True", [True, False, True]),
        ("2020-01-31||1790-01-08", [date(2020, 1, 31), None, date(1790, 1, 8)]),
        ("2020-01-31 10:00|2020-02-01|", [datetime(2020, 1, 31, 10), datetime(2020, 2, 1), None]),
        ("2020-02-31|2020-01-01|", ["2020-02-31", "2020-01-01", None]),
        ("1|n/a|-Inf", [1.0, np.nan, -np.inf]),
        ("NA|DE |", ["NA", "DE", None]),
        ("01/02/2020|1.234.5|", ["01/02/2020", "1.234.5", None]),
    ],
)
def test_a_column_of_text_gets_the_type_that_all_its_cells_spell(write, tmp_path, cells, values):
    for number, cell in enumerate(cells.split("|")):
        write(f"text,x\ntea,{cell}\n", f"{number}.csv")
    found = fe.Corpus(tmp_path, column="text", metadata=["x"]).metadata["x"].tolist()
    assert list(map(repr, found)) == list(map(repr, values))


def test_a_data_frame_comes_back_with_its_categories(tmp_path):
    size = pd.Categorical(["small", "large", None], ["small", "medium", "large"], ordered=True)
    frame = pd.DataFrame({"text": TEXTS, "size": size, "year": np.array([1, 2, 3], np.int16)})
    frame.to_parquet(tmp_path / "a.parquet")
    for source in (frame, tmp_path / "a.parquet"):
        read = fe.Corpus(source, column="text", metadata=["size", "year"])
        for corpus in copies(read, tmp_path / "corpus"):
            pd.testing.assert_frame_equal(corpus.metadata.to_pandas(), frame[["size", "year"]])


def test_integers_with_gaps_stay_exact_in_pandas():
    frame = fe.Corpus(TEXTS, metadata={"n": [2**60 + 1, None, 3]}).metadata.to_pandas()
    assert frame["n"].tolist() == [2**60 + 1, pd.NA, 3]


def test_prevalence_follows_the_order_of_categories():
    corpus = fe.Corpus(TEXTS, metadata={"size": pd.Categorical(list("SLS"), list("SML"))})
    table = fe.LDA(n_topics=2, iterations=1).fit(corpus).prevalence("size")
    assert (table["group"].tolist(), table["documents"].tolist()) == (["S", "L"], [2, 1])


def test_an_enum_of_polars_is_an_ordered_category():
    size = pl.Series(["small", "large", "small"], dtype=pl.Enum(["small", "medium", "large"]))
    kind = fe.Corpus(TEXTS, metadata={"size": size}).metadata.to_pandas()["size"].dtype
    assert kind == pd.CategoricalDtype(["small", "medium", "large"], ordered=True)


def test_a_field_that_a_record_lacks_is_missing(write):
    path = write('{"text": "a", "n": 1.5}\n{"text": "b"}\n')
    np.testing.assert_equal(
        fe.Corpus(path, column="text", metadata="n").metadata["n"], [1.5, np.nan]
    )
    with refused(ValueError, "no column 'm'"):
        fe.Corpus(path, column="text", metadata=["m"])


@pytest.fixture
def corpus():
    table = {"id": list("abc"), "text": TEXTS, "year": [1, 2, 3], "party": list("xyx")}
    return fe.Corpus(table, column="text", id_column="id", metadata=["year", "party"])


def test_metadata_follows_the_documents(corpus):
    for derived, years in [
        (corpus[::-1], [3, 2, 1]),
        (corpus[[1, 1]], [2, 2]),
        (corpus[corpus.metadata["party"] == "x"], [1, 3]),
        (corpus[:0], []),
        (corpus.split(2), [1, 1, 2, 3]),
        (corpus.split(2)[1:].filter(min_count=2), [1, 2, 3]),
        (fe.Corpus(corpus, stop_words=["tea"]), [1, 2, 3]),
        (fe.Phrases(min_count=1).fit_transform(corpus), [1, 2, 3]),
    ]:
        assert derived.metadata["year"].tolist() == years
    corpus.metadata["year"][0] = 9
    assert corpus.metadata["year"][0] == 1


def test_columns_can_be_added_later(corpus):
    more = fe.Corpus(corpus, metadata={"year": [7, 8, 9], "long": [True, False, False]})
    assert next(iter(more.metadata)) == {"year": 7, "party": "x", "long": True}


@pytest.mark.parametrize("kind", [fe.LDA, fe.VariationalLDA, fe.PLSI, fe.LSI])
def test_a_topic_model_keeps_the_metadata(corpus, kind, tmp_path):
    for model in copies(kind(n_topics=2, min_count=2).fit(corpus), tmp_path / "model"):
        assert list(model.metadata_) == list(corpus.metadata)
        if kind is not fe.LSI:
            table = model.document_table()
            assert table.columns[:4] == ["id", "year", "party", "top_topic"]
            assert table["id"].tolist() == list("abc")
            assert list(model.prevalence("party")) == list(model.prevalence(list("xyx")))
            assert model.document_table(corpus[[2]])["year"].tolist() == [3]


def test_more_documents_bring_their_metadata(corpus):
    model = fe.LDA(n_topics=2, iterations=1).fit(corpus)
    model.partial_fit(fe.Corpus(["nut tea"], metadata={"party": ["z"]}))
    assert model.metadata_["party"].tolist() == list("xyxz")
    assert model.metadata_["year"].tolist() == [1, 2, 3, None]


def test_more_passages_keep_their_sources_apart():
    first, second = (fe.Corpus(texts).split(1) for texts in (["a b", "c d"], ["a d", "c b"]))
    model = fe.LDA(n_topics=2, iterations=1)
    assert model.fit(first).partial_fit(second).metadata_["document"].tolist()[4:] == [2, 2, 3, 3]
    assert model.fit(first[:1]).partial_fit(first[1:]).metadata_["document"].tolist() == [
        0,
        0,
        1,
        1,
    ]


def test_times_keep_their_zone(tmp_path):
    times = pd.Series(pd.date_range("2020-01-01", periods=3, freq="100D", tz="Europe/Paris"))
    for corpus in copies(fe.Corpus(TEXTS, metadata={"at": times}), tmp_path / "corpus"):
        found = corpus.metadata.to_pandas()["at"]
        assert (found.tolist(), str(found.dt.tz)) == (times.tolist(), "Europe/Paris")


def test_metadata_that_does_not_fit_is_refused(corpus):
    texts = pd.Series(TEXTS)
    for source, metadata, mentions in [
        (TEXTS, {"year": [1, 2]}, ["'year'", "2 values for 3"]),
        (TEXTS, {"party": "xyx"}, ["'party'", "a value for each"]),
        (TEXTS, ["year"], ["column=", "dict"]),
        (corpus, ["year"], ["no columns"]),
        (texts[::-1], pd.DataFrame({"year": [1, 2, 3]}), ["'year'", "another order"]),
    ]:
        with refused(Exception, *mentions):
            fe.Corpus(source, metadata=metadata)
    with refused(ValueError, "'decade'", "'year', 'party'"):
        fe.LDA(n_topics=2, iterations=1).fit(corpus).prevalence("decade")


def test_a_frames_column_may_have_the_name_of_an_arrow_tables_attribute():
    frame = pd.DataFrame({"column_names": ["a", "b", "c"], "year": [1, 2, 3]})
    assert fe.Corpus(TEXTS, metadata=frame).metadata.columns == ["column_names", "year"]
