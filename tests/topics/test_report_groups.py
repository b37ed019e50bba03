"""How the report groups documents by each kind of column."""

from datetime import datetime, timedelta, timezone
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import fastembed as fe
from fastembed.corpus.metadata import column_of
from fastembed.models.model import fitted_of
from fastembed.topics.report import prevalence
from fastembed.topics.report.groups import groups_of
from tests.helpers import planted_documents


def grouped(values):
    """The groups' captions in order, with their sizes."""
    groups = groups_of(column_of(values))
    return list(zip(groups.captions + groups.pooled, np.bincount(groups.codes), strict=True))


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["b", None, "a", " ", "b"], [("a", 1), ("b", 2), ("missing", 2)]),
        ([10, None, 9, 10], [("9", 1), ("10", 2), ("missing", 1)]),
        ([0.5, np.nan, np.inf], [("0.5", 1), ("inf", 1), ("missing", 1)]),
        ([2**62 + 1, 2**62], [(str(2**62), 1), (str(2**62 + 1), 1)]),
        ([Decimal("10.5"), Decimal("9")], [("9", 1), ("10.5", 1)]),
        ([True, False, True], [("False", 1), ("True", 2)]),
        ([None, None], [("missing", 2)]),
        ([["a", "b"], [], ["a", "b"]], [("a, b", 2), ("missing", 1)]),
        (["a", 1, "a"], [("1", 1), ("a", 2)]),
        (pd.Categorical([1, 3, 1], [3, 2, 1]), [("3", 1), ("1", 2)]),
        (np.array(["2024-03-01", "NaT"], "M8[ns]"), [("2024-03-01", 1), ("missing", 1)]),
        (["2024-03-01T10:30", "2024-03-01"], [("2024-03-01 00:00", 1), ("2024-03-01 10:30", 1)]),
        (["2024-02-31"], [("2024-02-31", 1)]),
        ([datetime(2024, 1, 1, tzinfo=timezone(timedelta(hours=9)))], [("2024-01-01", 1)]),
    ],
)
def test_few_values_each_have_a_group(values, expected):
    assert grouped(values) == expected


@pytest.mark.parametrize(
    ("values", "first", "last"),
    [
        (range(1791, 2022), ("1791 to 1794", 4), ("2020 to 2021", 2)),
        (np.arange(-400, 400) / 100, ("-4 to -3.9", 10), ("3.9 to 4", 10)),
        ([*range(199), 10**9], ("0 to 19", 20), ("180 to 1000000000", 20)),
        ([-np.inf, *np.arange(199.0)], ("-inf to 18", 20), ("179 to 198", 20)),
        (
            pd.date_range("2024", periods=120, freq="min"),
            ("2024-01-01 00:00", 60),
            ("2024-01-01 01:00", 60),
        ),
        (pd.date_range("2024-01-03", "2024-12-31"), ("2024-01-01", 5), ("2024-12-30", 2)),
        (pd.date_range("2020-01-01", "2024-12-31"), ("2020-01", 31), ("2024-12", 31)),
        (pd.date_range("1960-01-01", "1979-12-31"), ("1960-Q1", 91), ("1979-Q4", 92)),
        (pd.date_range("1950-01-01", "1999-12-31"), ("1950", 365), ("1999", 365)),
        (np.arange("1700", "2000", dtype="M8[Y]"), ("1700 to 1704", 5), ("1995 to 1999", 5)),
    ],
)
def test_many_numbers_or_dates_are_binned(values, first, last):
    groups = grouped(values)
    assert (groups[0], groups[-1]) == (first, last)
    assert sum(size for _, size in groups) == len(values)


def test_a_value_that_most_documents_have_keeps_a_bin_to_itself():
    assert grouped([0] * 900 + list(range(1, 201)))[0] == ("0", 900)


def test_rare_categories_are_pooled_and_ids_are_left_out():
    names = [f"n{n:03}" for n in range(100)]
    groups = grouped(names * 2 + names[40:] + [None])
    assert groups == [*((name, 3) for name in names[40:]), ("40 more", 80), ("missing", 1)]
    assert groups_of(column_of(names)) is None


def test_means_do_not_depend_on_how_many_rows_are_taken_at_a_time(monkeypatch):
    corpus = fe.Corpus(planted_documents(n_documents=50), metadata={"n": np.arange(50) % 6})
    model = fe.LDA(n_topics=3, iterations=5).fit(corpus)
    monkeypatch.setattr("fastembed.topics.fitted._RUN_SHARES", 20)
    shown = prevalence.prevalence_data(fitted_of(model).learned)
    expected = [model.prevalence("n")[f"topic_{topic}"] for topic in range(3)]
    means = np.array(shown["columns"][0]["means"]) * shown["unit"]
    np.testing.assert_allclose(means, expected, atol=shown["unit"])


def test_a_page_of_many_topics_holds_only_the_first_columns():
    corpus = fe.Corpus(["tea", "nut"], metadata={f"c{n}": [f"value{n}!"] * 2 for n in range(25)})
    model = fe.LDA(n_topics=300, iterations=1).fit(corpus)
    assert prevalence.prevalence_data(fitted_of(model).learned)["omitted"] == 5
    page = model.report().html
    assert ("value19!" in page, "value20!" in page) == (True, False)
