"""The forms in which labels can be given, and those that are refused."""

import numpy as np
import pytest
from scipy import sparse

import fastembed as fe
from tests.classify.planted import classifier, lists_of, planted, planted_sets, reloaded
from tests.helpers import refused

pd, pl = pytest.importorskip("pandas"), pytest.importorskip("polars")

TEXTS, TOPICS = planted(90)
NAMES = [["cake", "tea", "ähm"][topic] for topic in TOPICS]
SET_TEXTS, MARKS = planted_sets(200)
LISTS = lists_of(MARKS, "abcd")


@pytest.fixture(scope="module")
def expected():
    return classifier().fit(TEXTS, NAMES).predict_proba(TEXTS)


@pytest.fixture(scope="module")
def expected_of_sets():
    return classifier().fit(SET_TEXTS, LISTS).predict_proba(SET_TEXTS)


def typed(values):
    return [(type(value), value) for value in values]


CONTAINERS = {
    "list": list,
    "tuple": tuple,
    "iterator": iter,
    "array": np.array,
    "objects": lambda y: np.array(y, object),
    "scalars": lambda y: list(np.array(y)),
    "column": lambda y: np.array(y)[:, None],
    "pandas": lambda y: pd.Series(y, index=range(len(y), 0, -1)),
    "nullable": lambda y: pd.Series(y).convert_dtypes(),
    "categorical": pd.Categorical,
    "pandas categories": lambda y: pd.Series(y, dtype="category"),
    "pandas frame": lambda y: pd.DataFrame({"y": y}),
    "polars": pl.Series,
    "polars frame": lambda y: pl.DataFrame({"y": y}),
}


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize(
    "names", [["b", "a b", "é"], [10, -1, 9], [2.5, 0.1, -3.0], [True, False]], ids=str
)
def test_single_labels_keep_their_type(tmp_path, container, names):
    texts, topics = planted(60, len(names))
    labels = [names[topic] for topic in topics]
    model = reloaded(classifier().fit(texts, CONTAINERS[container](labels)), tmp_path)
    assert typed(model.classes_.tolist()) == typed(sorted(names))
    assert typed(model.predict(texts).tolist()) == typed(labels)
    assert model.score(texts, CONTAINERS[container](labels)) == 1


def test_polars_categories_and_columns_of_text(expected):
    for texts in (pl.Series(TEXTS), pd.Series(TEXTS)):
        model = classifier().fit(texts, pl.Series(NAMES, dtype=pl.Categorical))
        assert np.array_equal(model.predict_proba(texts), expected)


SEVERAL = {
    "lists": lambda: LISTS,
    "tuples": lambda: list(map(tuple, LISTS)),
    "sets": lambda: list(map(set, LISTS)),
    "arrays": lambda: [np.array(labels) for labels in LISTS],
    "repeats": lambda: [labels * 2 for labels in LISTS],
    "bare if single": lambda: [labels[0] if len(labels) == 1 else labels for labels in LISTS],
    "pandas": lambda: pd.Series(LISTS),
    "polars": lambda: pl.Series(LISTS),
}


@pytest.mark.parametrize("form", SEVERAL)
def test_lists_of_labels(tmp_path, expected_of_sets, form):
    model = reloaded(classifier().fit(SET_TEXTS, SEVERAL[form]()), tmp_path)
    assert model.classes_.tolist() == list("abcd")
    assert np.array_equal(model.predict_proba(SET_TEXTS), expected_of_sets)
    assert list(map(sorted, model.predict(SET_TEXTS))) == LISTS
    assert model.score(SET_TEXTS, SEVERAL[form]()) == 1


@pytest.mark.parametrize(
    ("convert", "names"),
    [
        *((convert, range(4)) for convert in (np.array, np.bool_, np.float32)),
        *(
            (convert, range(4))
            for convert in (sparse.csr_matrix, sparse.csc_array, sparse.coo_matrix)
        ),
        (lambda marks: pd.DataFrame(marks, columns=list("zyxw")), "zyxw"),
        (lambda marks: pd.DataFrame(marks, columns=list("zyxw")).astype({"y": bool}), "zyxw"),
        (lambda marks: pd.DataFrame(marks, columns=list("zyxw")).convert_dtypes(), "zyxw"),
        (lambda marks: pl.DataFrame(marks, schema=list("zyxw")), "zyxw"),
    ],
)
def test_a_matrix_of_zeros_and_ones(tmp_path, expected_of_sets, convert, names):
    model = reloaded(classifier().fit(SET_TEXTS, convert(MARKS)), tmp_path)
    assert model.classes_.tolist() == list(names)
    assert np.array_equal(model.predict_proba(SET_TEXTS), expected_of_sets)
    assert np.array_equal(model.predict(SET_TEXTS), MARKS)
    assert model.score(SET_TEXTS, convert(MARKS)) == 1


def test_a_matrix_without_names_has_the_columns_of_the_model():
    model = classifier().fit(SET_TEXTS, pd.DataFrame(MARKS, columns=list("zyxw")))
    assert model.score(SET_TEXTS, model.predict(SET_TEXTS)) == 1
    assert model.partial_fit(SET_TEXTS, MARKS).classes_.tolist() == list("zyxw")


def test_a_matrix_as_nested_lists_is_not_taken_for_the_labels_zero_and_one():
    assert np.array_equal(classifier().fit(SET_TEXTS, MARKS.tolist()).predict(SET_TEXTS), MARKS)


def test_a_column_that_marks_no_document_stays():
    marks = np.insert(MARKS, 1, 0, axis=1)
    assert np.array_equal(classifier().fit(SET_TEXTS, marks).predict(SET_TEXTS), marks)


def test_the_columns_of_a_table(tmp_path, expected):
    frame = pd.DataFrame({"kind": NAMES, "body": TEXTS})
    frame.to_csv(path := tmp_path / "table.csv", index=False)
    for table in (frame, pl.DataFrame({"kind": NAMES, "body": TEXTS}), path):
        model = classifier().fit(table, "kind", column="body")
        assert np.array_equal(model.predict_proba(table, column="body"), expected)
        assert model.score(table, "kind", column="body") == 1
    corpus = fe.Corpus(path, column="body", metadata=["kind"], tokenizer="words")
    assert np.array_equal(classifier().fit(corpus, "kind").predict_proba(TEXTS), expected)
    usual = classifier().fit(frame.rename(columns={"kind": "label"}), column="body")
    assert np.array_equal(usual.predict_proba(TEXTS), expected)


def marked(texts, lists):
    marks = ("".join(f"__label__{label} " for label in labels) for labels in lists)
    return [mark + text for mark, text in zip(marks, texts, strict=True)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_file_with_a_label_on_each_line(write, expected, line_end):
    path = write(line_end.join(marked(TEXTS, zip(NAMES))) + line_end)
    model = classifier().fit(path)
    assert np.array_equal(model.predict_proba(TEXTS), expected)
    assert model.predict(TEXTS).tolist() == NAMES
    assert model.score(str(path)) == 1


def test_blank_lines_need_no_label(write):
    path = write("\n" + "\n\n".join(marked(TEXTS, zip(NAMES))) + "\n  \n")
    model = classifier().fit(path)
    assert model.predict(TEXTS).tolist() == NAMES
    assert model.score(path) == 1


def test_a_file_with_several_labels_on_a_line(write):
    texts, lists = zip(
        *(pair for pair in zip(SET_TEXTS, LISTS, strict=True) if pair[1]), strict=True
    )
    path = write("\n\n".join(marked(texts, lists)))
    model = classifier().fit(path)
    assert tuple(map(sorted, model.predict(texts))) == lists
    assert model.score(path) == 1


def test_a_label_that_training_never_had_counts_as_a_mistake():
    assert classifier().fit(TEXTS, NAMES).score(TEXTS[:4], [*NAMES[:3], "new"]) == 0.75


@pytest.mark.parametrize("labels", [["tea"] * 90, [["tea"]] * 90, np.ones(90, int)])
def test_one_class(labels):
    with refused(ValueError, "two classes"):
        classifier().fit(TEXTS, labels)


@pytest.mark.parametrize(
    "labels",
    [
        [*NAMES[:7], None, *NAMES[8:]],
        [*NAMES[:7], "", *NAMES[8:]],
        [*NAMES[:7], ["tea", None], *NAMES[8:]],
        np.where(np.arange(90) == 7, np.nan, TOPICS),
        pd.Series(NAMES).mask(np.arange(90) == 7),
        pd.Series(NAMES, dtype="category").mask(np.arange(90) == 7),
        pd.Series(TOPICS, dtype="Int64").mask(np.arange(90) == 7),
        pl.Series([*NAMES[:7], None, *NAMES[8:]]),
    ],
)
def test_a_missing_label(labels):
    with refused(ValueError, "position 7", "missing"):
        classifier().fit(TEXTS, labels)


def test_a_line_without_a_label(write):
    lines = marked(TEXTS, zip(NAMES))
    with refused(ValueError, "position 7", "missing"):
        classifier().fit(write("\n".join([*lines[:7], TEXTS[7], *lines[8:]])))


@pytest.mark.parametrize("labels", [NAMES[:-1], TOPICS[:-1], MARKS[:89], [["tea"]] * 89])
def test_fewer_labels_than_texts(labels):
    with refused(ValueError, 89, 90):
        classifier().fit(TEXTS, labels)
    with refused(ValueError, 89, 90):
        classifier().fit(TEXTS, NAMES).score(TEXTS, labels)


@pytest.mark.parametrize(
    ("labels", "builtin", "mention"),
    [
        (None, ValueError, "needs labels"),
        ("kind", ValueError, "column="),
        ([1, *NAMES[1:]], TypeError, "all text or all numbers"),
        ([*NAMES[1:], {"a": 1}], TypeError, "position 89"),
        ([b"tea", b"cake"] * 45, TypeError, "text or a number"),
        (np.full((90, 3), 0.5), ValueError, "zeros and ones"),
        (pd.DataFrame({"a": NAMES, "b": NAMES}), ValueError, "one column of labels"),
    ],
)
def test_what_are_no_labels(labels, builtin, mention):
    with refused(builtin, mention):
        classifier().fit(TEXTS, labels)


def test_cells_that_are_the_same_number_are_different_labels(write):
    rows = [
        f"{['1.1', '1.10', '2'][topic]},{text}" for topic, text in zip(TOPICS, TEXTS, strict=True)
    ]
    path = write("\n".join(["label,text", *rows]), "t.csv")
    assert classifier().fit(path, column="text").classes_.tolist() == ["1.1", "1.10", "2"]
