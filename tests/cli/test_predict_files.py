"""The files that `predict -o` writes."""

import csv
import gzip
import json
from pathlib import Path

import pytest

from tests.cli.classifying import NEW, as_lines, tab_lines


def test_writing_a_file(command, model):
    assert command("predict model new.txt -o out.gz") == "out.gz: 6 documents\n"
    assert gzip.decompress(Path("out.gz").read_bytes()).decode() == tab_lines(model.top_labels(NEW))
    facts = command("predict model new.txt --keep tea -o kept --json")
    assert (facts["documents"], facts["kept"]) == (6, (model.predict(NEW) == "tea").sum())


def csv_rows(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("name", ["p.jsonl", "p.NDJSON", "p.jsonl.gz"])
@pytest.mark.parametrize("flags", ["", "--keep tea"])
def test_the_extension_can_ask_for_json_lines(predict, name, flags):
    assert predict(f"new.txt {flags} -o {name}").startswith(f"{name}: ")
    written = (gzip.decompress if name.endswith(".gz") else bytes)(Path(name).read_bytes())
    assert written.decode() == predict(f"new.txt {flags} --json")


def test_predictions_as_csv(predict, model, write):
    write('id,label,text\n=1+1,"a,\nb",green leaf\n-7,,steel nut\n', "t.csv")
    found = model.top_labels(["green leaf", "steel nut"], k=2)
    (tea, second), (bolt, _) = ([(label, f"{p:.5g}") for label, p in each] for each in found)
    predict("t.csv --column text --id-column id --metadata label -o p.csv --json")
    assert csv_rows("p.csv") == [
        ["id", "label_", "label", "probability"],
        ["'=1+1", "a,\nb", *tea],
        ["-7", "", *bolt],
    ]
    predict("t.csv --column text -k 2 -o p.csv")
    both = list(map(";".join, zip(tea, second, strict=True)))
    assert csv_rows("p.csv")[:2] == [["labels", "probabilities"], both]
    predict("t.csv --column text --threshold 1 -o p.csv")
    assert csv_rows("p.csv")[1:] == [["", ""]] * 2


@pytest.mark.parametrize("source", ["t.csv", "t.jsonl"])
def test_kept_rows_as_csv(predict, write, source):
    write('n,body\n1,"=green ""leaf"",\npot"\n2,steel nut\n', "t.csv")
    records = [{"n": 1, "body": '=green "leaf",\npot'}, {"n": 2, "body": "steel nut"}]
    write(as_lines(map(json.dumps, records)), "t.jsonl")
    predict(f"{source} --column body --id-column n --keep tea -o k.csv")
    assert csv_rows("k.csv") == [["body", "n"], ['\'=green "leaf",\npot', "1"]]
    predict("new.txt --keep Bolt-1 -o k.csv")
    assert csv_rows("k.csv")[-1] == [NEW[3]]


@pytest.mark.parametrize(
    "rest",
    ["-o p.parquet", "-o p.xlsx", "-o p.json", "-o p.json.gz", "-o p.npy", "--keep tea -o p.tsv"],
)
def test_a_format_that_is_not_written_is_refused(command, model, rest):
    error = command(f"predict model train.csv --column text {rest}", status=1)
    assert ".jsonl" in error
    assert ".csv" in error
    assert not list(Path().glob("p.*"))
