"""Training, scoring and applying a classifier from the shell."""

import csv
import gzip
import io
import json
import os
import select
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import fastembed as fe
from fastembed.cli import main
from tests.helpers import python

WORDS = {"tea": "green leaf pot", "cake": "sweet crumb oven", "Bolt-1": "steel nut thread"}
NEW = ["green leaf pot", "sweet crumb oven", "", "steel nut thread", "leaf crumb", "café pot"]


def examples(count=300):
    random = np.random.default_rng(0)
    for label in random.choice(list(WORDS), count).tolist():
        own = WORDS[label if random.random() < 0.9 else "tea"].split()
        yield label, " ".join(random.choice([*own, "the", "and"], 5))


def as_lines(lines):
    return "".join(f"{line}\n" for line in lines)


def records_in(output):
    return [json.loads(line) for line in output.splitlines()]


def tab_lines(found):
    return as_lines("\t".join(f"{label}\t{p:.5g}" for label, p in each) for each in found)


@pytest.fixture(scope="module")
def fitted():
    labels, texts = zip(*examples(), strict=True)
    return fe.TextClassifier(threads=1).fit(texts, labels)


@pytest.fixture
def model(fitted, write, tmp_path):
    fitted.save(tmp_path / "model")
    write(as_lines(f"__label__{label} {text}" for label, text in examples()), "train.txt")
    write(
        as_lines(["label,kind,text", *(f"{y},{y}s,{text}" for y, text in examples())]), "train.csv"
    )
    write(as_lines(NEW), "new.txt")
    return fitted


@pytest.fixture
def predict(capsysbinary, tmp_path, monkeypatch, model):
    """Gives all that is written, since JSON Lines are not one value."""
    monkeypatch.chdir(tmp_path)

    def predict(line):
        assert main(["predict", "model", *line.split()]) == 0
        output, errors = capsysbinary.readouterr()
        assert not errors
        return output.decode(errors="surrogateescape")

    return predict


# Training and scoring.


@pytest.mark.parametrize(
    "source",
    ["train.txt", "train.csv --column text", "texts.txt --data train.csv", "corpus", "marked.txt"],
)
def test_training_from_each_place_that_labels_can_have(command, model, write, source):
    write(as_lines(text for _, text in examples()), "texts.txt")
    write(as_lines(f"{text} #{label}" for label, text in examples()), "marked.txt")
    command("corpus train.txt --label-prefix __label__ --tokenizer words -o corpus")
    source += " --label-prefix #" * (source == "marked.txt")
    facts = command(f"text-classifier {source} --threads 1 -o trained --json")
    assert (facts["documents"], facts["labels"], facts["multi_label"]) == (300, 3, False)
    np.testing.assert_array_equal(fe.load("trained").predict_proba(NEW), model.predict_proba(NEW))
    assert command(f"test trained {source} --json")["accuracy"] == model.score("train.txt")


def test_another_column_and_a_quantized_model(command, model):
    line = "text-classifier train.csv --column text --labels kind --threads 1"
    assert command(f"{line} -o full").startswith("full: 3 labels and 11 words")
    command(f"{line} --quantize -o small")
    assert fe.load("small").predict(NEW[:2]).tolist() == ["teas", "cakes"]
    expected = fe.load("full").quantize().predict_proba(NEW)
    np.testing.assert_array_equal(fe.load("small").predict_proba(NEW), expected)


def test_several_labels_in_a_cell(command, write):
    rows = ["tea; cake,leaf crumb", "tea,leaf pot", "cake,crumb oven", ",steel nut"] * 40
    write(as_lines(["tags,text", *rows]), "tags.csv")
    flags = "tags.csv --column text --labels tags --label-separator ;"
    line = f"text-classifier {flags} --threads 1 -o model"
    assert command(line).startswith("model: 2 labels (multi-label) and ")
    assert command(f"{line} --json")["multi_label"] is True
    assert command(f"test model {flags} --json")["accuracy"] == 1
    lines = command("predict model tags.csv --column text").splitlines()[:4]
    labels = [set(line.split()[::2]) for line in lines]
    assert labels == [{"tea", "cake"}, {"tea"}, {"cake"}, set()]


@pytest.mark.parametrize("source", ["t.csv --column text", "t.txt --data t.csv", "corpus"])
def test_labels_that_are_the_same_number_stay_apart(command, write, source):
    rows = [("1.1", "green leaf"), ("1.10", "sweet crumb"), ("2", "steel nut")] * 20
    write(as_lines(["label,text", *map(",".join, rows)]), "t.csv")
    write(as_lines(text for _, text in rows), "t.txt")
    command("corpus t.csv --column text --metadata label --tokenizer words -o corpus")
    for flags in ("", "--label-separator ;"):
        command(f"text-classifier {source} {flags} -o model")
        assert fe.load("model").classes_.tolist() == ["1.1", "1.10", "2"]
        assert command(f"test model {source} {flags} --json")["accuracy"] == 1
    command(f"labeled-lda {source} --labels label --tokenizer words --iterations 1 -o topics")
    assert fe.load("topics").labels_ == ["1.1", "1.10", "2"]
    write("label,text\n2,steel nut\n", "whole.csv")  # whose labels alone are numbers
    assert command("test model whole.csv --column text --json")["accuracy"] == 1


def test_scores_for_people_and_for_programs(command, model, write):
    write("__label__tea green leaf\n__label__jam sweet crumb\n", "test.txt")
    evaluation = model.evaluate("test.txt")
    assert command("test model test.txt") == f"{evaluation}\n"
    facts = command("test model test.txt --json")
    assert facts["calibration_error"] == evaluation.calibration_error
    assert {"label": "jam", "predicted": "cake", "count": 1} in facts["confusion"]
    jam = {"label": "jam", "precision": None, "recall": 0, "f1": 0, "support": 1}
    assert facts["table"][-1] == jam
    assert "NaN" not in json.dumps(facts)


def test_info_and_transform(command, model):
    assert "labels: 3 (Bolt-1, cake, tea)\n" in command("info model")
    assert command("info model --json")["labels"] == ["Bolt-1", "cake", "tea"]
    _, *rows = csv.reader(io.StringIO(command("transform model new.txt")))
    np.testing.assert_allclose(np.array(rows, float)[:, 1:], model.transform(NEW), atol=1e-5)


@pytest.mark.parametrize("quantize", [None, {}], ids=["bin", "ftz"])
def test_models_of_fasttext(command, write, tmp_path, quantize):
    from tests.classify import fasttext_models

    path = fasttext_models.train(tmp_path, fasttext_models.training_text(4), quantize)
    reference = fasttext_models.Reference(path)
    lines = Path("train.txt").read_text("utf-8").split("\n")[:-1]
    cells = [line.split("\t") for line in command(f"predict {path} train.txt").splitlines()]
    expected = [reference.top_labels(line)[0] for line in lines]
    assert [label for label, _ in cells] == [label for label, _ in expected]
    np.testing.assert_allclose([float(p) for _, p in cells], [p for _, p in expected], atol=1e-4)
    right = [line.startswith(f"__label__{y} ") for line, (y, _) in zip(lines, cells, strict=True)]
    assert command(f"test {path} train.txt --json")["precision"] == np.mean(right)
    assert command(f"info {path} --json")["labels"] == reference.classes
    assert len(command(f"transform {path} train.txt --label-prefix __label__ --json")) == len(lines)


@pytest.mark.parametrize(
    ("line", "mentions"),
    [
        ("text-classifier new.txt -o out", ["new.txt", "no line has a label", "--column"]),
        ("text-classifier train.csv -o out", ["train.csv", "looks like a table", "--column"]),
        ("text-classifier train.csv --labels label -o out", ["with --column,", "--label-prefix"]),
        ("predict model new.txt --id-column id", ["--id-column, --metadata and --delimiter need"]),
        ("predict model new.txt 3", ["3: no such file; for that many labels, write -k 3"]),
        ("predict model Who", ["no such file; to pass text itself, pipe it in"]),
        ("word2vec Who -o out", ["no such file; to pass text itself, pipe it in"]),
        ("text-classifier train.txt --labels kind -o out", ["'kind'", "--column", "--data"]),
        ("text-classifier train.txt --document file -o out", ["'label'", "--data"]),
        ("text-classifier train.csv --column text --labels y -o out", ["no column 'y'"]),
        ("lda train.txt --label-prefix __label__ --workers 2 -o out", ["--label-prefix"]),
        ("test model new.txt", ["no line has a label"]),
        ("evaluate model", ["fastembed test"]),
        ("test corpus train.txt", ["holds a Corpus, not a TextClassifier"]),
        ("predict new.txt model", ["new.txt", "fastText"]),
        ("predict model missing.txt -o out", ["missing.txt", "no such file"]),
        ("predict model new.txt --top 0", ["--top must be 1 or more"]),
        ("predict model new.txt --threshold 80", ["--threshold", "at most 1"]),
        ("predict model new.txt --threads 0", ["--threads"]),
        ("predict model new.txt --keep", ["--keep needs a label or --threshold"]),
        ("predict model new.txt --keep jam", ["'jam'", "'Bolt-1', 'cake', 'tea'"]),
        ("predict model corpus --keep tea", ["no text", "original files"]),
        ("predict model bad.jsonl --column text -o out", ["bad.jsonl, line 3", "not valid JSON"]),
        ("predict model gap.jsonl --column text -o out", ["gap.jsonl, line 2", "missing values"]),
        ("predict model gap.jsonl --column body -o out", ["no column 'body'"]),
        ("predict model latin.txt -o out", ["latin.txt, line 2", "errors='replace'"]),
    ],
)
def test_mistakes_are_named(command, model, write, line, mentions):
    fe.Corpus(NEW).save("corpus")
    write('{"text": "tea"}\n\n{"text": \n', "bad.jsonl")
    write('{"text": "tea"}\n{"text": null}\n', "gap.jsonl")
    write(b"tea\ncaf\xe9\n", "latin.txt")
    error = command(line, status=1)
    assert [mention for mention in mentions if mention not in error] == []
    assert not Path("out").exists()


# Predicting.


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


@pytest.mark.parametrize("name", ["big.txt", "big.jsonl", "big.csv"])
def test_memory_does_not_grow_with_the_input(command, model, write, monkeypatch, name):
    monkeypatch.setattr("fastembed.cli.predict._BATCH_BYTES", 2**14)
    text = "green leaf " * 20
    head, line = {
        "big.txt": ("", f"__label__a {text}"),
        "big.jsonl": ("", json.dumps({"id": text, "text": text})),
        "big.csv": ("id,text\n", f"{text},{text}"),
    }[name]
    size = write(head + f"{line}\n" * 40_000, name).stat().st_size
    flags = "" if name.endswith(".txt") else "--column text --id-column id"
    tracemalloc.start()
    try:
        assert "40,000 documents" in command(f"predict model {name} {flags} --threads 2 -o out")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < size / 3


@pytest.mark.parametrize("form", ["lines", "json", "csv"])
def test_a_pipe_gets_each_answer_before_it_sends_more(model, tmp_path, form):
    flags = [] if form == "lines" else ["--column", "text"]
    head = ["text", *["pot"] * 40] if form == "csv" else []

    def ask(text, n_answers):
        process.stdin.write(text)
        process.stdin.flush()
        answers = b""
        while answers.count(b"\n") < n_answers:
            assert select.select([process.stdout], [], [], 120)[0], "no answer came"
            answers += (more := os.read(process.stdout.fileno(), 2**16))
            assert more, process.stderr.read()
        return answers.decode().splitlines()[-1].split("\t")[0]

    with python("-m", "fastembed", "predict", tmp_path / "model", "-", *flags) as process:
        tea, cake = (json.dumps({"text": text}) if form == "json" else text for text in NEW[:2])
        assert ask(as_lines([*head, tea]) + cake[:4], len(head) or 1) == "tea"
        assert ask(f"{cake[4:]}\n", 1) == "cake"
        assert process.communicate(timeout=120) == ("", "")
        assert process.returncode == 0


def test_a_reader_that_leaves_early(model, write, tmp_path):
    path = write("green leaf\n" * 500_000, "many.txt")
    with python("-m", "fastembed", "predict", tmp_path / "model", path) as process:
        assert process.stdout.readline().startswith("tea\t")
        process.stdout.close()
        assert (process.stderr.read(), process.wait(120)) == ("", 141)
