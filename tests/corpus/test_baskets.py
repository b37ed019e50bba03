"""Baskets from matrices, tables and lists."""

import json

import numpy as np
import pytest
from scipy import sparse

import fastembed as fe
from tests.helpers import refused

ROWS = [(12, 7), (3, 30), (12, 5), (3, 7), (12, 7), (8, 7)]
BASKETS, IDS = [[7, 5], [30, 7], [7]], (12, 3, 8)
COLUMNS = {"order": [order for order, _ in ROWS], "product": [product for _, product in ROWS]}
RECORDS = [{"order": order, "product": product} for order, product in ROWS]


def baskets_of(source, basket=None, item=None, vocabulary=None):
    return fe.Corpus.from_baskets(source, basket=basket, item=item, vocabulary=vocabulary)


def assert_is_read(source, basket="order", item="product"):
    corpus = baskets_of(source, basket, item)
    assert (list(corpus), corpus.ids) == (BASKETS, IDS)
    assert (corpus.vocabulary[0], corpus.vocabulary.counts.tolist()) == (7, [3, 1, 1])


def lines(template, header=""):
    return header + "".join(template.format(*row) for row in ROWS)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("plain.csv", lines("{},{}\n", "order,product\n")),
        ("more.csv", lines('{1};"a;b";{0}\r\n', "\ufeffSales\r\n\r\nproduct;note;order\r\n")),
        ("tabs.tsv", lines("{}\t {}\n", "order\tproduct\n")),
        ("floats.csv", lines("{}.0,{}.0\n,\n", "order,product\n")),
        ("lines.jsonl", lines('{{"order": {}, "product": {}}}\n')),
        ("whole.json", json.dumps(RECORDS, indent=1)),
    ],
)
def test_rows_of_a_file_are_gathered_and_lose_their_repeats(write, name, text):
    assert_is_read(write(text, name))


def test_columns_without_names_go_by_position(write):
    for source in (write(lines("{},{}\n"), "bare.csv"), ROWS, iter(ROWS), np.array(ROWS)):
        assert_is_read(source, 0, 1)


def test_records_and_dicts_of_columns():
    assert_is_read(RECORDS)
    assert_is_read(COLUMNS)


@pytest.mark.parametrize(
    ("package", "maker"), [("pandas", "DataFrame"), ("polars", "DataFrame"), ("pyarrow", "table")]
)
def test_frames(package, maker):
    make = getattr(pytest.importorskip(package), maker)
    assert_is_read(make(COLUMNS))
    words = baskets_of(make({"a": ["x", "y", "x"], "b": ["green tea", "jam", "jam"]}), "a", "b")
    assert (list(words), words.ids) == ([["green tea", "jam"], ["jam"]], ("x", "y"))
    with refused(ValueError, "from_baskets", "basket="):
        baskets_of(make(COLUMNS))


def test_a_basket_may_go_on_in_another_parquet_file(tmp_path):
    pyarrow, parquet = map(pytest.importorskip, ["pyarrow", "pyarrow.parquet"])
    table, paths = pyarrow.table(COLUMNS), [tmp_path / "1.parquet", tmp_path / "2.parquet"]
    parquet.write_table(table[:2], paths[0])
    parquet.write_table(table[2:], paths[1], row_group_size=3)
    assert_is_read(paths)
    assert_is_read(tmp_path)


@pytest.mark.parametrize(
    "items", [["007", "7"], ["1.1", "1.10"], ["NA", "tea"], ["7", "A7"], [str(2**70), "1"]], ids=str
)
def test_codes_stay_as_they_are_spelt(write, items):
    path = write("order,product\n" + "".join(f"1,{item}\n" for item in items), "codes.csv")
    assert list(baskets_of(path, "order", "product")) == [items]


def test_barcodes_that_a_spreadsheet_rounded_get_a_warning(write):
    with pytest.warns(fe.FastembedWarning, match="rounded"):
        baskets_of(write("order,product\n1,4.00638E+12\n", "excel.csv"), "order", "product")


def test_several_columns_can_name_a_basket():
    rows = [("ann", 1, "tea"), ("bob", 1, "jam"), ("ann", 2, "jam"), ("ann", 1, "egg")]
    corpus = baskets_of(rows, [0, 1], 2)
    assert list(corpus) == [["tea", "egg"], ["jam"], ["jam"]]
    assert corpus.ids == (("ann", 1), ("bob", 1), ("ann", 2))


def test_a_matrix_holds_the_items_whose_entries_are_above_zero():
    matrix = sparse.coo_array(([3, 0.5, 0, 1, 1], ([0, 0, 0, 2, 2], [1, 3, 0, 3, 3])), (3, 5))
    corpus = baskets_of(matrix)
    assert (list(corpus), list(corpus.vocabulary)) == ([[1, 3], [], [3]], [3, 1])
    assert list(baskets_of(matrix, vocabulary=list("abcde"))) == [["b", "d"], [], ["d"]]


def test_lists_and_lines_lose_their_repeats(write):
    assert list(baskets_of([[7, 5, 7], [], [5, 5]])) == [[7, 5], [], [5]]
    assert list(baskets_of(write("b a b\nc\n", "baskets.txt"))) == [["b", "a"], ["c"]]


def test_baskets_are_saved_and_selected_like_any_corpus(tmp_path):
    baskets_of(ROWS, 0, 1)[1:].save(tmp_path / "baskets")
    loaded = fe.load(tmp_path / "baskets")
    assert (list(loaded), loaded.ids) == (BASKETS[1:], IDS[1:])


def test_a_table_without_rows_has_no_baskets(write):
    assert len(baskets_of(write("order,product\n", "none.csv"), "order", "product")) == 0


@pytest.mark.parametrize(
    ("source", "arguments", "mentions"),
    [
        (COLUMNS, ("order",), ["both basket= and item="]),
        (COLUMNS, ("order", "order"), ["different columns"]),
        (COLUMNS, ("order", "sku"), ["no column 'sku'", "'product'"]),
        (RECORDS, ("cart", "product"), ["no column 'cart'"]),
        ([(1, 7), (2, None)], (0, 1), ["column 1", "row 2"]),
        ({"a": [1, np.nan], "b": [7, 8]}, ("a", "b"), ["column 'a'", "row 2"]),
        ({"a": [1, 2], "b": [7]}, ("a", "b"), ["values"]),
        (ROWS, (0, 1, ["tea"]), ["vocabulary="]),
        (sparse.eye(2), (0, 1), ["no named columns"]),
        (-sparse.eye(2), (), ["row 0, column 0"]),
    ],
)
def test_mistakes_are_refused(source, arguments, mentions):
    with refused(ValueError, *mentions):
        baskets_of(source, *arguments)


def test_a_cell_must_hold_one_id():
    with refused(TypeError, "Corpus(table, column='b')"):
        baskets_of({"a": [1], "b": [[7, 8]]}, "a", "b")
