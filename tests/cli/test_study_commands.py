import csv
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest

import fastembed as fe
from tests.helpers import planted_documents

matplotlib.use("Agg")

FRAME = pd.DataFrame(
    {
        "party": ["red", "blue"] * 15,
        "date": np.datetime64("2020-01-15") + np.arange(30) * np.timedelta64(20, "D"),
        "speaker": np.arange(30) // 3,
    }
)


@pytest.fixture
def lda(command):
    corpus = fe.Corpus(planted_documents(3, n_documents=30), metadata=FRAME).split(10)
    model = fe.LDA(n_topics=3, iterations=20, threads=1).fit(corpus)
    model.save("lda")
    return model


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("", {}),
        ("--cluster speaker --level 0.9", {"cluster": "speaker", "level": 0.9}),
        ("--no-cluster --topics 2,0", {"cluster": None, "topics": [2, 0]}),
        ("--merge a=0,1 --merge b=2", {"topics": {"a": [0, 1], "b": 2}}),
        ("--labels a b c", {"labels": ["a", "b", "c"]}),
        ("--labels names.csv", {"labels": {1: "tax"}}),
    ],
)
def test_effects(command, lda, flags, options):
    Path("names.csv").write_text("topic,label\n1,tax\n")
    assert command(f"effects lda party {flags} --json") == list(lda.effects("party", **options))


def test_effects_as_text_table_and_picture(command, lda):
    lines = command("effects lda party+date").splitlines()
    assert (lines[0].split("\t")[:3], len(lines)) == (["topic", "term", "estimate"], 10)
    assert command("effects lda party+date -o t.csv --plot e.svg --term date") == "t.csv: 9 rows\n"
    with Path("t.csv").open(encoding="utf-8-sig") as file:
        lows = [float(row["low"]) for row in csv.DictReader(file)]
    assert lows == pytest.approx(lda.effects("party + date")["low"])
    assert "<svg" in Path("e.svg").read_text()


@pytest.mark.parametrize("name", ["d.csv", "d.parquet", "d.xlsx", "d.jsonl"])
def test_data_from_a_file(command, lda, name):
    data = pd.DataFrame({"age": np.arange(30) % 7, "party": list("abc") * 10, "unused": None})
    writers = {
        "d.csv": data.to_csv,
        "d.parquet": data.to_parquet,
        "d.xlsx": data.to_excel,
        "d.jsonl": lambda name: data.to_json(name, orient="records", lines=True),
    }
    writers[name](name)
    found = command(f"effects lda party+age+date --cluster speaker --data {name} --json")
    assert found == list(lda.effects("party + age + date", data, "speaker"))
    for formula in ("party+height", "date"):
        assert name in command(f"effects lda {formula} --data {name}", status=1)


def test_a_record_that_lacks_a_column_is_not_taken_for_a_file_without_it(command, lda):
    Path("d.jsonl").write_text('{"party": "a", "age": 1}\n' * 29 + '{"age": 2}\n')
    assert "line 30: lacks 'party'," in command("effects lda party+age --data d.jsonl", status=1)


def test_prevalence(command, lda):
    expected = lda.prevalence("date", period="year", labels=list("abc"))
    assert command("prevalence lda date --period year --labels a b c --json") == list(expected)
    assert command("prevalence lda date --json")[0]["group"].startswith("2020-01-15")
    for column, rows in (("date", 30), ("party", 2)):
        said = command(f"prevalence lda {column} -o t.csv --plot {column}.png --merge a=0,1 --df 2")
        assert said == f"t.csv: {rows} rows\n"
        assert Path(f"{column}.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("line", "mention", "status"),
    [
        ("effects lda Party", "'Party'", 1),
        ("effects lda party --merge 0,1", "war=3,7", 2),
        ("effects lda party --topics x", "3,7", 2),
        ("effects lda party --merge a=0 --merge a=1", "twice", 1),
        ("effects lda party --merge a=0 --topics 1", "not both", 1),
        ("effects lda party --term party", "--plot", 1),
        ("effects lda party --plot e.txt", ".png", 1),
        ("prevalence lda party --topics 1", "--plot", 1),
        ("effects lda party --data d.jsonl", "no such file", 1),
        ("prevalence lda region", "'region'", 1),
    ],
)
def test_mistakes_are_named(command, lda, line, mention, status):
    assert mention in command(line, status)
