"""What `predict` reads, and what it writes to standard output."""

import gzip
import json
import sys

import numpy as np
import pytest

import fastembed as fe
from fastembed.cli import main
from tests.cli.classifying import NEW, as_lines, examples, records_in, tab_lines


@pytest.mark.parametrize(
    ("flags", "k", "threshold"),
    [
        ("", 1, 0),
        ("-k 2", 2, 0),
        ("--top -1", None, 0),
        ("--threshold 0.7", 1, 0.7),
        ("-k 9 --threshold 0.1", 9, 0.1),
    ],
)
def test_a_line_for_each_document(predict, model, flags, k, threshold):
    expected = model.top_labels(NEW, k, threshold)
    assert predict(f"new.txt {flags}") == tab_lines(expected)
    assert records_in(predict(f"new.txt {flags} --json")) == [
        {
            "labels": [label for label, _ in each],
            "probabilities": pytest.approx([p for _, p in each], rel=1e-4),
        }
        for each in expected
    ]


@pytest.mark.parametrize("threads", [1, 3])
def test_many_batches_keep_their_order(predict, model, write, threads):
    texts = [
        text + " and" * (n % 1000 == 0) * 200_000 for n, (_, text) in enumerate(examples(3000))
    ]
    write(gzip.compress("\r\n".join(texts).encode("utf-8-sig")), "many.txt.gz")
    write("", "empty.txt")
    expected = tab_lines(model.top_labels(texts + NEW))
    assert predict(f"many.txt.gz empty.txt new.txt --threads {threads}") == expected


def test_no_input_gives_no_output(predict, write):
    write("", "empty.txt")
    assert predict("empty.txt") == predict("empty.txt --column text --json") == ""


def test_labels_in_the_lines_are_not_words(predict, model, write):
    write("__label__green sweet\n", "marked.txt")
    assert predict("marked.txt") == tab_lines(model.top_labels(["sweet"]))
    assert predict("marked.txt --keep cake") == "__label__green sweet\n"


@pytest.mark.parametrize("name", ["t.jsonl", "t.json", "t.csv", "t.parquet", "t.xlsx"])
def test_tables_with_ids_and_metadata(predict, model, name):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"url": ["a\tb", "c\nd"], "labels": ["x", "y"], "text": NEW[:2]})
    if name.endswith((".parquet", ".xlsx")):
        pytest.importorskip("pyarrow" if name.endswith(".parquet") else "openpyxl")
        (frame.to_parquet if name.endswith(".parquet") else frame.to_excel)(name)
    elif name.endswith(".csv"):
        frame.to_csv(name)
    else:
        frame.to_json(name, orient="records", lines=name.endswith(".jsonl"))
    line = f"{name} --column text --id-column url --metadata labels"
    first, second = tab_lines(model.top_labels(NEW[:2])).splitlines()
    assert predict(line) == f"a\\tb\tx\t{first}\nc\\nd\ty\t{second}\n"
    record = records_in(predict(f"{line} --json"))[1]
    assert (record["id"], record["labels_"], record["labels"]) == ("c\nd", "y", ["cake"])
    assert records_in(predict(f"{line} --keep cake")) == frame.to_dict("records")[1:]


def test_whole_files_and_a_saved_corpus(predict, model):
    expected = tab_lines(model.top_labels([" ".join(NEW)]))
    assert predict("new.txt --document file") == f"new.txt\t{expected}"
    fe.Corpus(NEW, tokenizer="words").save("corpus")
    assert predict("corpus") == predict("new.txt")


def test_keeping_lines(predict, model):
    def kept(mask):
        assert 0 < mask.sum() < len(NEW)
        return as_lines(np.array(NEW)[mask])

    labels, probabilities = model.predict(NEW), model.predict_proba(NEW)
    assert predict("new.txt --keep tea") == kept(labels == "tea")
    assert predict("new.txt --keep __label__tea") == kept(labels == "tea")
    assert predict("new.txt --keep tea,cake") == kept(labels != "Bolt-1")
    assert predict("new.txt --keep tea --keep cake") == kept(labels != "Bolt-1")
    assert predict("new.txt --keep --threshold 0.8") == kept(probabilities.max(axis=1) >= 0.8)
    low = np.sort(probabilities[labels != "cake", 1])[-2:].mean()  # of a label that is not first
    assert predict(f"new.txt --keep cake --threshold {low}") == kept(probabilities[:, 1] >= low)
    assert records_in(predict("new.txt --keep Bolt-1 --json"))[-1] == {"text": NEW[3]}


@pytest.mark.parametrize("blank", ["", "\n"])
def test_kept_records_are_unchanged(predict, write, blank):
    wanted = '{ "score":1.50, "text":"green leaf\\npot caf\\u00e9 é\u2028",\t"more":{"a":[]} } \n'
    write(f'{wanted}{blank}{{"text": "steel nut"}}\n{wanted}', "pages.txt")
    assert predict("pages.txt --column text --keep tea") == wanted * 2


def test_bad_bytes_can_pass_through(predict, write):
    write(b"green leaf \xff\n", "bytes.txt")
    assert predict("bytes.txt --keep tea --errors surrogateescape") == "green leaf \udcff\n"


@pytest.mark.parametrize("gap", ['{"id": 1, "text": null}', '{"id": 1}', '{"id": 1, "text": NaN}'])
@pytest.mark.parametrize("name", ["t.jsonl", "t.txt", "t.json", "t.parquet"])
def test_a_missing_text_can_count_as_empty(command, model, write, name, gap):
    lines = [gap, '{"id": 2, "text": "green leaf", "more": 1}', gap]
    if name == "t.parquet":
        pytest.importorskip("pyarrow")
        pytest.importorskip("pandas").DataFrame(map(json.loads, lines)).to_parquet(name)
    else:
        write(f"[{','.join(lines)}]" if name == "t.json" else as_lines(lines), name)
    line = f"predict model {name} --column text"
    assert "add --missing-as-empty" in command(line, status=1)
    line += " --missing-as-empty"
    assert command(line) == tab_lines(model.top_labels(["", "green leaf", ""]))
    if name in ("t.jsonl", "t.txt"):
        assert command(f"{line} --keep --threshold 0") == as_lines(lines)


def test_an_empty_cell_is_an_empty_text(predict, model, write):
    write("id,text\n1,\n2,green leaf\n", "t.csv")
    assert predict("t.csv --column text") == tab_lines(model.top_labels(["", "green leaf"]))


def test_other_faults_are_not_taken_for_missing_texts(command, model, write):
    write('{"text": "tea"}\n{"text": 7}\n', "t.jsonl")
    write('[{"text": "tea"}, {"text": "pot"}]', "t.json")
    assert "is 7" in command("predict model t.jsonl --column text --missing-as-empty", status=1)
    assert "no column" in command("predict model t.json --column txt --missing-as-empty", status=1)


@pytest.mark.filterwarnings("default::fastembed.FastembedWarning")
@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("train.csv", "looks like a table"),
        ("records.txt", "looks like JSON"),
        ("records.txt --column text --metadata year", "no 'year'; check the name in --metadata"),
        ("records.txt --column txt --missing-as-empty", "no 'txt'; check the name in --column"),
    ],
)
def test_likely_mistakes_get_a_warning(model, write, capsys, tmp_path, monkeypatch, line, warning):
    monkeypatch.chdir(tmp_path)
    write('{"text": "green leaf"}\n', "records.txt")
    assert main(["predict", "model", *line.split()]) == 0
    assert warning in capsys.readouterr().err


def test_text_cannot_drive_a_terminal(command, model, write, monkeypatch):
    write("green leaf \x1b]0;pot\a\n", "title.txt")
    assert command("predict model title.txt --keep tea") == "green leaf \x1b]0;pot\a\n"
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert command("predict model title.txt --keep tea") == "green leaf \\x1b]0;pot\\x07\n"
