import csv
import datetime

import numpy as np
import pandas as pd
import pytest

import fastembed as fe
from tests.helpers import refused

ANSWERS = pd.Series(
    ["tea cake tea", "bolt nut", "", "cake jam"], index=["007", "=1+1", "茶", "a,\nb"]
)


@pytest.fixture(scope="module")
def lda():
    return fe.LDA(n_topics=2, iterations=5).fit(ANSWERS)


def test_the_table_carries_ids(lda, tmp_path):
    lda.save(tmp_path / "model")
    frame = fe.load(tmp_path / "model").document_table(labels={1: "tools"}).to_pandas()
    assert list(frame) == ["id", "top_topic", "topic_0", "tools"]
    assert list(frame["id"]) == list(ANSWERS.index)
    assert np.array_equal(frame[["topic_0", "tools"]], lda.doc_topic_)
    assert np.array_equal(frame["top_topic"], lda.doc_topic_.argmax(axis=1))


def test_the_table_of_new_documents(lda):
    assert lda.document_table(["tea", "nut"])["id"].tolist() == [0, 1]
    (row,) = lda.document_table(["tea"], ids=["x"])
    assert (row["id"], row["topic_1"]) == ("x", lda.transform(["tea"])[0, 1])


def test_added_documents_keep_their_ids():
    lda = (
        fe.LDA(iterations=1).fit(ANSWERS).partial_fit(["tea"]).partial_fit(pd.Series({"z": "nut"}))
    )
    assert lda.document_table()["id"].tolist() == [*ANSWERS.index, 4, "z"]


def test_text_stays_text_in_a_spreadsheet(lda, tmp_path):
    lda.document_table(labels=["@home", " -x"]).to_csv(tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header[2:] == ["'@home", "' -x"]
    assert [row[0] for row in rows] == ["007", "'=1+1", "茶", "a,\nb"]
    assert np.array_equal(np.array([row[2:] for row in rows], np.float32), lda.doc_topic_)


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA, pd.NaT, ""])
def test_prevalence_by_group(lda, missing):
    table = lda.prevalence(["west", missing, "east", "west"])
    assert table["group"].tolist() == ["east", "west", None]
    assert table["documents"].tolist() == [1, 2, 1]
    shares = lda.doc_topic_[:, 0]
    assert table["topic_0"] == pytest.approx([shares[2], shares[[0, 3]].mean(), shares[1]])
    assert "west" in repr(table)


@pytest.mark.parametrize(
    ("period", "expected"),
    [
        ("year", ["2023", "2024"]),
        ("quarter", ["2023-Q4", "2024-Q1", "2024-Q4"]),
        ("month", ["2023-12", "2024-03", "2024-12"]),
        ("week", ["2023-W52", "2024-W13", "2025-W01"]),
        ("day", ["2023-12-31", "2024-03-30", "2024-03-31", "2024-12-30"]),
    ],
)
def test_prevalence_by_date(lda, period, expected):
    dates = [
        "2024-03-31T10:00",
        datetime.date(2023, 12, 31),
        np.datetime64("2024-12-30", "ns"),
        pd.Timestamp("2024-03-30 23:00"),
    ]
    assert lda.prevalence(dates, period=period)[period].tolist() == expected


def test_bad_groups_ids_and_labels_are_named(lda):
    with refused(ValueError, "document 0", "01/02/2024", "ambiguous"):
        lda.prevalence(["01/02/2024"] * 4, period="month")
    with refused(ValueError, "groups has 3 entries for 4 documents"):
        lda.prevalence([1, 2, 3])
    with refused(TypeError, "one kind"):
        lda.prevalence([1, "a", 1, 1])
    with refused(ValueError, "ids has 1"):
        lda.document_table(ids=[1])
    with refused(ValueError, "two columns", "'id'"):
        lda.document_table(labels=["id", "x"])
    with refused(ValueError, "topic 2"):
        lda.document_table(labels={2: "x"})
